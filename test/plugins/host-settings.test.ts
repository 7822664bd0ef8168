import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseMaxOutputTokens } from "../../plugins/codex/rollout.ts";
import { extractCommand } from "../../plugins/codex/shell.ts";
import { findShellWarnings } from "../../plugins/codex/warnings.ts";
import copilot from "../../plugins/copilot-cli.ts";
import gemini from "../../plugins/gemini-cli.ts";
import qwen from "../../plugins/qwen-code.ts";
import { findSetting, UnrecognizedFormatError } from "../../src/host/api.ts";
import { createSandbox } from "../support/pith.ts";
import { getPropertyOptions } from "../support/properties.ts";

test("a setting comes from the last file that has it, with a BOM, CRLF or comments", () => {
  const sandbox = createSandbox();
  const json = sandbox.write("a.json", '\ufeff{ // mine\r\n"tools": { "limit": 1 } }');
  const toml = sandbox.write("b.toml", "\ufeff# mine\r\n[tools]\r\nlimit = 2\r\n");
  const ignored = [
    sandbox.write("invalid.json", "{"),
    sandbox.write("other.json", "{}"),
    `${sandbox.root}/missing.json`,
  ];
  expect(findSetting([json, toml, ...ignored], "tools.limit")).toBe(2);
  expect(findSetting([toml, json], "tools.limit")).toBe(1);
  expect(findSetting(ignored, "tools.limit")).toBeUndefined();
});

test.each([
  ["codex", ".codex/config.toml", "[features]\nhooks = false\n", "features.hooks"],
  ["copilot-cli", ".copilot/settings.json", '{"disableAllHooks": true}', "disableAllHooks"],
  ["droid", ".factory/hooks.json", '{"hooksDisabled": true}', "hooksDisabled"],
  ["gemini-cli", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "hooksConfig.enabled"],
  ["qwen-code", ".qwen/settings.json", '{"disableAllHooks": true}', "disableAllHooks"],
])("%s: doctor names the setting that disables hooks", async (host, path, content, key) => {
  const sandbox = createSandbox();
  sandbox.write(`home/${path}`, content);
  await sandbox.pith(["install", host]);
  expect((await sandbox.pith(["doctor", host])).stdout).toContain(`${key}" is `);
});

test("codex: include_only patterns ignore case, and the warning names the missing variables", () => {
  const findWarnings = (patterns) =>
    findShellWarnings([createSandbox().write("config.toml", `shell_environment_policy.include_only = ${patterns}`)]);
  expect(findWarnings('["bash_*", "ZDOTDIR", "SH?VL"]')).toEqual([]);
  expect(findWarnings("[]")).toEqual([]);
  expect(findWarnings('["BASH_ENV"]')).toEqual([expect.stringContaining("lacks ZDOTDIR, SHLVL,")]);
});

test("codex: the lowest max_output_tokens applies, in JSON or in JavaScript", async () => {
  const formats = [
    (count) => JSON.stringify({ cmd: "make", max_output_tokens: count }),
    (count) => `// @exec: {"max_output_tokens": ${count}}`,
    (count) => `tools.exec_command({ max_output_tokens: ${count.toLocaleString("en").replaceAll(",", "_")} })`,
  ];
  const property = fc.property(fc.array(fc.tuple(fc.constantFrom(...formats), fc.nat())), (calls) => {
    const sources = calls.map(([format, count]) => format(count));
    expect(parseMaxOutputTokens(sources)).toBe(Math.min(...calls.map(([, count]) => count)));
  });
  await fc.assert(property, getPropertyOptions(200));
});

test("codex: a snapshot script with another ending is unrecognized", () => {
  expect(() => extractCommand("__CODEX_SNAPSHOT_X=\neval 'make'")).toThrow(UnrecognizedFormatError);
});

test.each([
  ["qwen-code", qwen, "Execution Error:", "Spawn failure:"],
  ["gemini-cli", gemini, "<untrusted_context>\\nOutput: make", "<tool_output>\\nmake\\nProcess Group PGID: 1"],
  ["copilot-cli", copilot, "completed with exit code", "ended, exit code"],
])("%s: a result with changed labels is unrecognized", (_name, host, label, changedLabel) => {
  const { event, payload } = host.sample("make", "/project");
  const readEvent = (json) => host.read(JSON.parse(json), { event, features: ["compact"] });
  expect(readEvent(JSON.stringify(payload)).unrecognized).toBeUndefined();
  expect(readEvent(JSON.stringify(payload).replace(label, changedLabel)).unrecognized).toBeString();
});

test("qwen-code: a call from a code-mode script is not replaced", () => {
  const { payload } = qwen.sample("make", "/project");
  const readResult = (tool_call_id) => qwen.read({ ...payload, tool_call_id }, { features: ["compact"] }).shell.result;
  expect(readResult("call_1")).toMatchObject({ output: "make", exitCode: 0 });
  expect(readResult("call_1:code:1")).toBeUndefined();
});
