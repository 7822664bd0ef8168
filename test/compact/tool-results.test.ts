import { expect, test } from "bun:test";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compactChunks } from "../../src/compact/compaction.ts";
import { createJob } from "../../src/compact/job.ts";
import { handleEvent } from "../../src/hook/compact.ts";
import { buildLines, buildPassingTests, createWord } from "../reduce/support.ts";

const cwd = mkdtempSync(join(tmpdir(), "tool-results-"));
const host = { name: "example", compaction: { route: "after" } };
const createTestJob = (options) => createJob({ command: "bun test", cwd, onProblem: console.error, ...options });
const isChanged = (toolName, output) => compactChunks(createTestJob({ toolName }), [Buffer.from(output)], 0).isChanged;
const handleMcpResult = (output, limitChars) =>
  handleEvent({ type: "post-tool", cwd, mcp: { toolName: "mcp__db__query", output, limitChars } }, host);

test.each([
  ["exec", true, true],
  ["Bash", true, true],
  ["run_shell_command", true, true],
  ["read", false, false],
  ["read_file", false, false],
  ["web_fetch", false, true],
])("the result of %s: changed within the budget %p, past it %p", (toolName, withinBudget, pastBudget) => {
  expect(isChanged(toolName, buildPassingTests(100))).toBe(withinBudget);
  expect(isChanged(toolName, buildPassingTests(2000))).toBe(pastBudget);
});

test("an MCP result within the host's limit is unchanged, even past the budget", async () => {
  const output = buildLines(2000, (index) => `(pass) größe ${createWord(index)}`);
  const file = join(cwd, "spill.txt");
  writeFileSync(file, output);
  expect(await handleMcpResult(output, output.length)).toEqual({});
  expect(await handleMcpResult({ file }, output.length)).toEqual({});
  expect((await handleMcpResult({ file }, output.length - 1)).output).toContain("[pith: full output in ");
});

test.each([
  ["JSON", JSON.stringify({ rows: Array.from({ length: 3000 }, (_, id) => ({ id, name: createWord(id) })) }), "rows"],
  ["text", buildLines(3000, (index) => (index === 1700 ? "error: disk full" : createWord(index))), "error: disk full"],
])("%s past the host's limit fits it and names the original", async (_, original, expected) => {
  const { output } = await handleMcpResult(original, 8000);
  expect(output.length).toBeLessThanOrEqual(8000);
  expect(output).toContain(expected);
  expect(readFileSync(/full output in (.+)\]$/.exec(output)[1], "utf8")).toBe(original);
});

test("the host's limit is computed once for each exit code", () => {
  const exitCodes = [];
  const limit = (exitCode) => exitCodes.push(exitCode) * 1000;
  const job = createTestJob({ host: { ...host, compaction: { limit } } });
  expect([undefined, undefined, 1, 1].map(job.getBudget)).toEqual([1000, 1000, 2000, 2000]);
  expect(exitCodes).toEqual([undefined, 1]);
});
