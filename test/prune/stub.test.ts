import { expect, test } from "bun:test";
import { buildOutline } from "../../src/prune/outline.ts";
import { createExchange, createReads, createSource, planStubs } from "./support.ts";

const SOURCE = createSource("a");
const PASSING = "test_error_handling.py::test_fails_cleanly PASSED\n".repeat(200);

function getStubLines(call, text, exitCode = 0) {
  return planStubs([...createExchange("it", call, text, { exitCode }), ...createReads(3)], {
    compacting: true,
  }).it.split("\n");
}

test("a read keeps its outline, numbered as in the file", () => {
  const getStart = (...args) => getStubLines(...args).slice(0, 4);
  expect(getStart({ toolName: "read", args: { path: "a.ts", offset: 100 } }, SOURCE)).toEqual([
    "[pith: pruned 200-line read, saved in /tmp/pith-0/1/2]",
    "Outline:",
    "100 function step0",
    "120 function step1",
  ]);
  const numbered = SOURCE.split("\n").map((line, index) => `${index + 7}\t${line}`);
  expect(getStart({ toolName: "read", args: {} }, `<content>\n${numbered.join("\n")}`)[3]).toBe("27 function step1");
  expect(getStart({ toolName: "exec", command: "tail -n 200 a.ts" }, SOURCE)[1]).toBe("Outline, by saved line:");
});

test.each([
  ["func (s *Server) Start(port int) error {", "func Server.Start"],
  ["type Config struct {", "type Config struct"],
  ["    async def fetch(self, url):", "def fetch"],
  ["class Parser:", "class Parser"],
  ["pub(crate) fn parse(text: &str) -> Tree {", "fn parse"],
  ["export const LIMIT: number = 3;", "const LIMIT"],
  ["  private render(width: number): string[] {", "render"],
  ["static int main(int argc, char **argv) {", "int main"],
  ["  if (ready) {", undefined],
  ["  const local = 1;", undefined],
])("the outline of `%s` is %p, with LF or CRLF", (line, expected) => {
  for (const newline of ["\n", "\r\n"]) {
    expect(buildOutline(["", "", line, ""].join(newline), false, 1).entries).toEqual(expected ? [`3 ${expected}`] : []);
  }
});

test("a run keeps its failures and its summary, however many passing tests precede them", () => {
  const text = `${PASSING}E   assert 1 == 2\n${PASSING}=== 1 failed, 400 passed in 2s ===\n`;
  expect(getStubLines({ toolName: "exec", command: "pytest" }, text, 1)).toEqual([
    "[pith: pruned 402-line output (exit code 1), saved in /tmp/pith-0/1/2]",
    "Errors include:",
    "E   assert 1 == 2",
    "=== 1 failed, 400 passed in 2s ===",
  ]);
});

test("a failure behind a pipe, and one with no known wording, are kept", () => {
  const call = { toolName: "exec", command: "go test ./... | tail -500" };
  expect(getStubLines(call, `--- FAIL: TestA (0s)\n    a_test.go:9: got 1\n${PASSING}`)).toContain(
    "a_test.go:9: got 1",
  );
  expect(getStubLines(call, `${SOURCE}the disk is gone\n`, 2).at(-1)).toBe("the disk is gone");
});

test("a search keeps the names of its files", () => {
  const text = "src/a.ts:1:some matching line\n".repeat(50) + "src/b.ts:9:some matching line\n".repeat(50);
  expect(getStubLines({ toolName: "grep" }, text).slice(1)).toEqual(["Files:", "src/a.ts", "src/b.ts"]);
});

test("instructions that the host appended to a result stay whole", () => {
  const reminder = "<system-reminder>\nInstructions from src/AGENTS.md:\nUse tabs.\n</system-reminder>";
  expect(getStubLines({ toolName: "read" }, `${SOURCE}\n${reminder}\n`).join("\n")).toEndWith(`\n${reminder}`);
});
