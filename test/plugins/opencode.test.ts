import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseMcpResult, parseShellResult, splitShellResult } from "../../plugins/opencode/results.ts";
import opencode from "../../plugins/opencode.ts";
import { UnrecognizedFormatError } from "../../src/host/contract/index.ts";
import { VERSION_2_DRIVER } from "../hosts/drivers/opencode.ts";
import { getPropertyOptions } from "../support/properties.ts";

const toContent = (...texts) => texts.map((text) => ({ type: "text", text }));
const formatNotice = (path) => `\n\n[showing lines 2-3 of 3; full output saved to ${path}]`;
const outputs = fc
  .array(fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("\n", formatNotice("/data/shell/p/sh_2.out"))))
  .map((parts) => parts.join(""));

test("only the host's own notice in a version 2 result names a spill file", async () => {
  const check = (text, truncated) => {
    const notice = truncated ? formatNotice("/data/shell/p/sh_1.out") : "";
    const result = { content: toContent(text + notice, "Exited with code 3"), metadata: { truncated, exit: 3 } };
    expect(splitShellResult(result)).toMatchObject({ text, suffix: "\nExited with code 3" });
    expect(parseShellResult(result, "/data").output).toEqual(truncated ? { file: "/data/shell/p/sh_1.out" } : text);
  };
  await fc.assert(fc.property(outputs, fc.boolean(), check), getPropertyOptions(300));
});

test.each([
  [{ text: "moved" }, "neither `output` nor a text block"],
  [{ content: toContent("tail"), metadata: { truncated: true } }, "no known spill file"],
  [{ content: toContent(formatNotice("/data/shell/../sh_1.out")), metadata: { truncated: true } }, "no known spill"],
])("the shell result %j is reported as unrecognized", (result, message) => {
  expect(() => parseShellResult(result, "/data")).toThrow(UnrecognizedFormatError);
  expect(() => parseShellResult(result, "/data")).toThrow(message);
});

test("a command that continues in the background is left alone", () => {
  expect(parseShellResult({ content: toContent("started"), metadata: { status: "running" } }, "/data")).toBeUndefined();
});

test.each([
  ["1234567890", undefined],
  ["12345678901", 10],
  ["éééééé", 5],
  ["a\nb\nc\n", undefined],
  ["a\nb\nc\nd", 5],
])("at 10 bytes and 3 lines, the limit of the MCP result %j is %p", (text, expected) => {
  expect(parseMcpResult({ content: toContent(text) }, { maxBytes: 10, maxLines: 3 })?.limitChars).toBe(expected);
});

test("the adapter names the version 2 that the tests drive", () => {
  expect(opencode.alsoTested).toEqual([VERSION_2_DRIVER.version]);
});

test.each([
  ["apply_patch", { patchText: "+z\n*** End of File\n" }, { text: "+z\n" }],
  ["patch", { patchText: "+z\n*** End of File\n" }, { text: "+z\n*** End of File\n" }],
  ["edit", { filePath: "a", oldString: "x", newString: "$&", replaceAll: true }, { replacements: [{ to: "$&" }] }],
  ["edit", { path: "a", oldString: "x", newString: "$&", replaceAll: true }, { replacements: [{ to: "$$&" }] }],
  ["edit", { path: "a", oldString: "x", newString: "$&" }, { replacements: [{ to: "$&" }] }],
])("%s with %j is read as its major version applies it", (tool, args, expected) => {
  const call = { event: "tool.execute.before", features: ["preview"] };
  expect(opencode.read({ session: "s", input: { tool, args } }, call).edits).toMatchObject([expected]);
});
