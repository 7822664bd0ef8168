import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import codex from "../../plugins/codex.ts";
import droid from "../../plugins/droid.ts";
import { buildCommandLine, buildHookArgs } from "../../src/host/command.ts";
import { createDemoSandbox } from "../host/demo.ts";
import { PITH } from "../support/pith.ts";
import { installCondaProgram } from "../support/tools.ts";

const pwsh = installCondaProgram("powershell", "pwsh");
const QUIET = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off", DOTNET_CLI_TELEMETRY_OPTOUT: "1" };
const args = buildHookArgs("demo", ["compact", "turns"], "post");

function run(sandbox, binary, options = {}) {
  const argv = [pwsh, "-NoProfile", "-Command", buildCommandLine(binary, args, "powershell")];
  return sandbox.run(argv, { ...options, env: { ...QUIET, ...options.env } });
}

test("PowerShell passes the arguments, the payload and the reply unchanged, from an awkward path", async () => {
  const sandbox = createDemoSandbox(
    "read: () => undefined, reply: (_, payload, { event, features }) => ({ payload, event, features })",
  );
  const binary = join(dirname(sandbox.write("O'Neil’s $x & (é) `t/keep", "")), "pith");
  symlinkSync(PITH, binary);
  const payload = { text: "café ✓ 日本語 😀\r\n".repeat(10_000) };
  const { stdout, exitCode } = await run(sandbox, binary, { stdin: JSON.stringify(payload), env: { BUN_BE_BUN: "1" } });
  expect([JSON.parse(stdout), exitCode]).toEqual([{ payload, event: "post", features: ["compact", "turns"] }, 0]);
});

test.each([
  ["is gone", () => "/gone/pith"],
  ["fails", (sandbox) => sandbox.write("pith", "#!/bin/sh\necho no >&2; exit 2", { mode: 0o755 })],
])("PowerShell is silent and succeeds when the binary %s", async (_, binary) => {
  const sandbox = createDemoSandbox();
  expect(await run(sandbox, binary(sandbox), { stdin: "{}" })).toMatchObject({ stdout: "", stderr: "", exitCode: 0 });
});

/** Returns the command of the first hook that `host` installs on Windows. */
function buildWindowsCommand(host, sandbox) {
  const hookCommand = (_event, shell) => buildCommandLine(PITH, ["--version"], shell ?? "posix");
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  try {
    const { files } = host.setup({ home: sandbox.home, env: {}, features: ["turns"], hookCommand });
    return files[0].entries.SessionStart[0].hooks[0].command;
  } finally {
    Object.defineProperty(process, "platform", { value: platform });
  }
}

test("on Windows, Codex gets a line that PowerShell runs, and Droid a line for cmd.exe", async () => {
  const sandbox = createDemoSandbox();
  const argv = [pwsh, "-NoProfile", "-Command", buildWindowsCommand(codex, sandbox)];
  const { stdout } = await sandbox.pith(["--version"]);
  expect(await sandbox.run(argv, { env: QUIET })).toMatchObject({ stdout, stderr: "", exitCode: 0 });
  expect(buildWindowsCommand(droid, sandbox)).toBe(buildCommandLine(PITH, ["--version"], "cmd"));
});
