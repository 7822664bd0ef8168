import { expect, test } from "bun:test";
import pi from "../../plugins/pi.ts";

function readResult(fields) {
  const payload = { type: "tool_result", session: "s", toolName: "bash", input: { command: "make" }, ...fields };
  return pi.read(payload, { event: payload.type, features: ["compact"] });
}

test.each([
  [{ text: "moved" }, "the shell result has no `content` array"],
  [{ content: [], structuredContent: { stdout: "moved" } }, "the shell result has no `structuredContent.output`"],
  [{ content: [{ type: "text", text: "from another extension" }] }, undefined],
  [{ type: "tool_execution_end" }, undefined],
])("the shell result %j is reported as %p", (fields, expected) => {
  expect(readResult(fields).unrecognized).toBe(expected);
});

test("the limit of an MCP result counts bytes, and a script's call has none", () => {
  const fields = {
    toolName: "mcp__demo__log",
    structuredContent: { content: [{ type: "text", text: "é".repeat(15_000) }] },
  };
  expect(readResult(fields).mcp.limitChars).toBe(10_240);
  expect(readResult({ ...fields, parentToolCallId: "script" })).toBeUndefined();
});
