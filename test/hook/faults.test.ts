import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { NOISY_OUTPUT } from "../support/outputs.ts";
import { createSandbox, ROOT } from "../support/pith.ts";

const captured = await Bun.file(join(ROOT, "test/fixtures/payloads/codebuddy/PostToolUse.shell-ok.json")).json();
const payloadWith = (stdout) => JSON.stringify({ ...captured, tool_response: { ...captured.tool_response, stdout } });
const SILENT = { exitCode: 0, stdout: "", stderr: "" };

test.each([
  ["no host", [], "{}", "unknown host"],
  ["an unknown host", ["nobody"], "{}", "unknown host"],
  ["a payload that is not JSON", ["codebuddy"], '{"password": hunter2', "is not JSON"],
  ["an empty payload", ["codebuddy"], "", "is not JSON"],
])("with %s, a hook says nothing, exits 0 and logs the cause", async (_, args, stdin, cause) => {
  const sandbox = createSandbox();
  expect(await sandbox.pith(["hook", ...args], { stdin })).toMatchObject(SILENT);
  const log = readFileSync(join(sandbox.home, ".local/state/pith/faults.jsonl"), "utf8");
  expect(log).toContain(cause);
  expect(log).not.toContain("hunter2");
});

test("a payload past the limit is read to its end and left alone", async () => {
  const run = await createSandbox().sh(
    "head -c 140000000 /dev/zero | pith hook codebuddy; echo ${PIPESTATUS[@]}; cat ~/.local/state/pith/faults.jsonl",
  );
  expect(run.stdout).toMatch(/^0 0\n.*larger than 128 MB/);
});

test("with nowhere to save the original, a hook leaves the output alone", async () => {
  const sandbox = createSandbox();
  const env = { TMPDIR: sandbox.write("a-file", "") };
  expect(await sandbox.pith(["hook", "codebuddy"], { stdin: payloadWith(NOISY_OUTPUT), env })).toMatchObject(SILENT);
});

test("with nowhere to keep its state, and a wrong setting, a hook still compacts", async () => {
  const sandbox = createSandbox();
  const env = { XDG_STATE_HOME: sandbox.write("a-file", ""), PITH_COMPACT_BUDGET: "lots" };
  const run = await sandbox.pith(["hook", "codebuddy"], { stdin: payloadWith(NOISY_OUTPUT), env });
  expect(run).toMatchObject({ ...SILENT, stdout: expect.stringContaining("[pith: full output in") });
});

test("what pith has compacted is not compacted again", async () => {
  const stdin = payloadWith(`${NOISY_OUTPUT}[pith: full output in /tmp/pith-1/1/2]\n`);
  expect(await createSandbox().pith(["hook", "codebuddy"], { stdin })).toMatchObject(SILENT);
});
