// The in-shell route under /bin/bash. On macOS that is bash 3.2, which reads BASH_ENV before it binds `$0` and `$@`.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildDelegationScript } from "../../src/host/delivery/shell-scripts.ts";
import { createSandbox, PITH } from "../support/pith.ts";

const BASH = "/bin/bash";
const COMMAND = 'seq -f "test copied record %g ... ok" 400';

test("droid: the supervisor is recognised without its name or its arguments", async () => {
  const sandbox = createSandbox();
  const envFile = sandbox.write("home/env/session", "");
  const payload = { hook_event_name: "SessionStart", session_id: "s", cwd: sandbox.cwd, CLAUDE_ENV_FILE: envFile };
  await sandbox.pith(["hook", "droid"], { stdin: JSON.stringify(payload) });
  const [, BASH_ENV] = readFileSync(envFile, "utf8").match(/^export BASH_ENV='(.*)'$/m);
  const runScript = (script) => sandbox.run([BASH, "-c", script], { env: { BASH_ENV, command_shell: BASH, COMMAND } });

  const runChild = '"$command_shell" -c "$COMMAND"; exit $?';
  expect((await runScript(`watcher_pid=$!; ${runChild}`)).stdout).toContain("[pith: full output in ");
  expect((await runScript(runChild)).stdout).not.toContain("[pith");
});

test("codex: a shell with positional parameters keeps them", async () => {
  const sandbox = createSandbox();
  await sandbox.pith(["install", "codex"]);
  const config = Bun.TOML.parse(readFileSync(join(sandbox.home, ".codex/config.toml"), "utf8"));
  const env = { ...config.shell_environment_policy.set, CODEX_TOOL_CALL_ID: "call_1", HOME: sandbox.home };
  // The parent has the host's process name, and does not change SHLVL.
  const parent = sandbox.write(
    "codex",
    `#!/usr/bin/perl\nexit system("${BASH}", "-c", 'echo "$0 $# $1"', "name", "first") >> 8`,
    { mode: 0o755 },
  );
  expect((await sandbox.run([parent], { env })).stdout).toBe("name 1 first\n");
});

test("a command in a deleted working directory runs once", async () => {
  const sandbox = createSandbox();
  const timestampFile = sandbox.write("timestamp", "");
  const script = `${buildDelegationScript({ binary: PITH, host: "droid", condition: ":", timestampFile })}\necho ran`;
  const { stdout, exitCode } = await sandbox.sh(`mkdir deleted; cd deleted; rmdir ../deleted; ${BASH} -c "$SCRIPT"`, {
    env: { SCRIPT: script },
  });
  expect([stdout, exitCode]).toEqual(["ran\n", 0]);
});
