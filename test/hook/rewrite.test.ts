import { expect, test } from "bun:test";
import { copyFileSync } from "node:fs";
import * as fc from "fast-check";
import { quoteShell } from "../../src/system/quote.ts";
import { createSandbox, PITH } from "../support/pith.ts";
import { getPropertyOptions } from "../support/properties.ts";

const sandbox = createSandbox();
sandbox.write("project/job", '#!/bin/sh\nyes "the same line again" | head -500\nexit "$1"\n', { mode: 0o755 });
sandbox.write("project/say", '#!/bin/sh\nprintf %s "$1"\n', { mode: 0o755 });

/** The input that VS Code would get back for a command, if it is rewritten. */
async function rewriteCommand(command, { env, binary = PITH, input } = {}) {
  const tool_input = { command, explanation: "Run it", ...input };
  const payload = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    cwd: sandbox.cwd,
    tool_name: "run_in_terminal",
    tool_input,
  };
  const options = { stdin: JSON.stringify(payload), env: { SHELL: Bun.which("bash"), ...env } };
  const { stdout } = await sandbox.run([binary, "hook", "vscode-copilot"], options);
  return stdout ? JSON.parse(stdout).hookSpecificOutput.updatedInput : undefined;
}

test("a wrapped command is compacted, and keeps its exit status and the input's other fields", async () => {
  const { command, explanation } = await rewriteCommand("A=1 ./job 0 2>&1 | sort && ./job 3");
  const { stdout, exitCode } = await sandbox.sh(command);
  expect(stdout).toContain("[pith: full output in ");
  expect({ exitCode, explanation }).toEqual({ exitCode: 3, explanation: "Run it" });
});

test("the path of the binary stays text", async () => {
  const binary = sandbox.write(`it's $(a) "tool"/pith`, "", { mode: 0o755 });
  copyFileSync(PITH, binary);
  expect((await sandbox.sh((await rewriteCommand("./job 4", { binary })).command)).exitCode).toBe(4);
});

test("the command stays text", async () => {
  const word = fc.string({ unit: fc.constantFrom(..."'\"`$\\!;&|<>(){}*#~ \n\taé") });
  const check = async (text) => {
    const { command } = await rewriteCommand(`./say ${quoteShell(text)}`);
    expect((await sandbox.sh(command)).stdout).toBe(text);
  };
  await fc.assert(fc.asyncProperty(word, check), getPropertyOptions(20));
});

test("a command is wrapped once", async () => {
  expect(await rewriteCommand((await rewriteCommand("./job 0")).command)).toBeUndefined();
});

test.each([
  "pith wrap -- ./job 0",
  "PITH_RAW=1 ./job 0",
  "cat job",
  "sed -n 1,2p job | sort",
  "cd sub",
  "cd sub && ./job 0",
  "./job 0; pushd sub",
  "export A=1; ./job 0",
  "A=1; ./job 0",
  "source env && ./job 0",
  ". ./env; ./job 0",
  "conda activate base",
  "an-alias-or-function --flag",
  "f() { ./job 0; }; f",
  "for f in *; do ./job 0; done",
  "./job $unexported",
  './job "$?"',
  "./job 0 &",
  "./job 'unclosed",
  "",
])("%j is left alone", async (command) => {
  expect(await rewriteCommand(command)).toBeUndefined();
});

test("nothing is wrapped in the background, in another kind of shell, with compaction off, or past the size limit", async () => {
  expect(await rewriteCommand("./job 0", { input: { isBackground: true } })).toBeUndefined();
  expect(await rewriteCommand("./job 0", { env: { SHELL: "/usr/bin/fish" } })).toBeUndefined();
  expect(await rewriteCommand("./job 0", { env: { PITH_RAW: "1" } })).toBeUndefined();
  expect(await rewriteCommand(`./say ${"a".repeat(20_000)}`)).toBeUndefined();
});
