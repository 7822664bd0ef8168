import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { bindsThinkingToHistory } from "../../src/prune/models.ts";
import { getPropertyOptions } from "../support/properties.ts";
import { applyStubs, countChars, createExchange, createRead, createReads, createSource, planStubs } from "./support.ts";

const PROMPT = { role: "user", text: "Go on." };
const TEXT = createSource("text");
const createEdit = (id, path) => createExchange(id, { toolName: "edit", args: { file_path: path } }, "ok");

test("a long run of reads stays at half its size or less, with at most 6 batches in 60 requests", () => {
  let [messages, fullChars, batchCount] = [[PROMPT], 0, 0];
  for (let index = 1; index <= 60; index++) {
    const read = createRead(`read${index}`);
    fullChars += countChars(read);
    const stubs = planStubs([...messages, ...read]);
    expect(stubs).not.toHaveProperty(`read${index}`);
    messages = applyStubs([...messages, ...read], stubs);
    batchCount += Math.sign(Object.keys(stubs).length);
    if (index >= 55) expect(countChars(messages)).toBeLessThan(fullChars / 2);
  }
  expect(batchCount).toBeLessThanOrEqual(6);
});

test("a short history is not pruned, even after the cache has expired", () => {
  const messages = [...createReads(5), PROMPT];
  expect(planStubs(messages, { idleSeconds: 9999 })).toEqual({});
  expect(planStubs(messages, { idleSeconds: 9999 }, { minHistoryChars: 0 })).toHaveProperty("read0");
});

test.each([{ idleSeconds: 3600 }, { compacting: true }])(
  "a batch that cannot repay its rewrite waits for %j",
  (request) => {
    const messages = [...createReads(20), { role: "user", text: "x".repeat(500_000) }, ...createReads(1, "last")];
    expect(planStubs(messages, { idleSeconds: 3599 })).toEqual({});
    expect(planStubs(messages, request)).toHaveProperty("read0");
  },
);

test.each([
  ["a protected result", { toolName: "mcp" }, { protected: true }],
  ["another tool's result", { toolName: "other" }],
  ["a call without a tool name", {}],
  ["a project's instructions", { toolName: "read", args: { path: "/p/AGENTS.md" } }],
  ["instructions read in the shell", { toolName: "exec", command: "cat CLAUDE.md" }],
  ["a skill's file", { toolName: "read", args: { filePath: "/home/a/.claude/skills/pdf/forms.md" } }],
])("%s is never pruned", (_, call, resultFields = {}) => {
  const stubs = planStubs([...createExchange("kept", call, TEXT, resultFields), ...createReads(30)], {
    compacting: true,
  });
  expect(stubs).toHaveProperty("read0");
  expect(stubs).not.toHaveProperty("kept");
});

test("results that share an id are never pruned", () => {
  const stubs = planStubs([...createRead("same"), ...createReads(30), ...createRead("same", "b.ts")], {
    compacting: true,
  });
  expect(stubs).toHaveProperty("read0");
  expect(stubs).not.toHaveProperty("same");
});

test.each([
  ["a file tool", { toolName: "read", args: { path: "src/work.ts" } }],
  ["the shell", { toolName: "exec", command: "cd /p && sed -n '1,200p' ./src/work.ts" }],
])("a file read with %s stays while it is being edited, and then its stub says that it changed", (_, call) => {
  const messages = [
    ...createExchange("work", call, TEXT),
    ...createRead("other", "lib/homework.ts"),
    ...createReads(30),
  ];
  messages.push(...createEdit("edit", "/p/src/work.ts"), ...createReads(2, "next"), PROMPT);
  expect(planStubs(messages)).toHaveProperty("other");
  expect(planStubs(messages)).not.toHaveProperty("work");
  expect(planStubs([...messages, ...createReads(20, "later"), PROMPT]).work).toContain("(file edited since)");
});

test("a repeated run goes before its time, and the latest one stays", () => {
  const createRun = (id) => createExchange(id, { toolName: "exec", command: "npm test" }, TEXT);
  const stubs = planStubs([...createReads(30), ...createRun("first"), ...createRun("second")]);
  expect(stubs.first).toBe("[pith: pruned 200-line output (repeated later), saved in /tmp/pith-0/1/2]");
  expect(stubs).not.toHaveProperty("read29");
  expect(stubs).not.toHaveProperty("second");
});

test("a read is not superseded by a notice that the file is unchanged", () => {
  const notice = createExchange("again", { toolName: "read", args: { path: "src/first.ts" } }, "File unchanged.");
  const stubs = planStubs([...createReads(30), ...createRead("first"), ...notice]);
  expect(stubs).toHaveProperty("read0");
  expect(stubs).not.toHaveProperty("first");
});

test("a model that binds its thinking is pruned only instead of a summary, or by a setting", () => {
  const [messages, model] = [createReads(40), "claude-opus-5-5"];
  expect(planStubs(messages, { model, idleSeconds: 9999 })).toEqual({});
  expect(planStubs(messages, { model, compacting: true })).toHaveProperty("read0");
  expect(planStubs(messages, { model }, { discardThinking: true })).toHaveProperty("read0");
});

test.each([
  ["claude-fable-5-1", true],
  ["claude-mythos-5-2", true],
  ["anthropic/claude-sonnet-5.5", true],
  ["us.anthropic.claude-haiku-5-5-20261201-v1:0", true],
  ["claude-opus-6[1m]", true],
  ["opus", true],
  ["claude-fable-5", false],
  ["claude-opus-5-20260901", false],
  ["claude-sonnet-4-5@20250929", false],
  ["claude-3-5-sonnet-latest", false],
  ["gpt-5.5", false],
])("%s binds its thinking: %p", (model, expected) => {
  expect(bindsThinkingToHistory(model)).toBe(expected);
});

test("in any history, a stub is shorter than its result, well formed, not for the latest request, and final", async () => {
  const line = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("error: x", "1\tclass A {", "2 passed", "# T", "<system-reminder>"),
  );
  const exchange = fc.record({
    toolName: fc.constantFrom("exec", "read", "grep", "glob", "edit", "fetch", "mcp"),
    command: fc.option(fc.constantFrom("cat a.ts", "rg x", "make", "git diff")),
    args: fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.record({ path: fc.constantFrom("a.ts", "b.md"), offset: fc.integer() }),
    ),
    lines: fc.array(line, { minLength: 1 }),
    exitCode: fc.constantFrom(0, 1, null),
  });
  let stubCount = 0;
  const property = fc.property(fc.array(exchange, { maxLength: 12, size: "max" }), (exchanges) => {
    const messages = exchanges.flatMap(({ lines, exitCode, ...call }, index) =>
      createExchange(`c${index}`, call, `${lines.join("\n")}\n`.repeat(40), { exitCode }),
    );
    const stubs = planStubs(messages, { compacting: true });
    for (const [id, text] of Object.entries(stubs)) {
      stubCount++;
      expect(text.length).toBeLessThan(messages.find((message) => message.id === id).text.length);
      expect(text.isWellFormed()).toBe(true);
      expect(id).not.toBe(messages.at(-1).id);
      expect(planStubs(applyStubs(messages, stubs), { compacting: true })).not.toHaveProperty(id);
    }
  });
  await fc.assert(property, getPropertyOptions());
  expect(stubCount).toBeGreaterThan(50);
});
