import { expect, test } from "bun:test";
import { join } from "node:path";
import { createSandbox } from "../support/pith.ts";

/** Installs, and gives a bash as Codex would start it with the config that was written. */
async function createInstalledSandbox(sandbox, env) {
  await sandbox.pith(["install", "codex"], { env });
  const config = Bun.TOML.parse(await Bun.file(join(sandbox.home, ".codex/config.toml")).text());
  const { set } = config.shell_environment_policy;
  return { set, sh: (script, more) => sandbox.sh(script, { env: { ...set, ...more } }) };
}

test("a shell that is no tool call gets the user's own variables back, and nothing of pith's", async () => {
  const sandbox = createSandbox();
  sandbox.write("home/own.sh", "echo own");
  const { sh } = await createInstalledSandbox(sandbox, { BASH_ENV: "~/own.sh" });
  const { stdout } = await sh("env | grep -E '^(BASH_ENV|ZDOTDIR|PITH_)'; compgen -v | grep -i pith");
  expect(stdout).toBe("own\nBASH_ENV=~/own.sh\n");
});

test("an install from under pith's own variables does not make its file run itself", async () => {
  const sandbox = createSandbox();
  const { sh } = await createInstalledSandbox(sandbox, (await createInstalledSandbox(sandbox)).set);
  expect(await sh('echo "[$BASH_ENV]"')).toMatchObject({ stdout: "[]\n", exitCode: 0 });
});

test("in code mode, output is exact unless the transcript shows a running script that only prints", async () => {
  const sandbox = createSandbox();
  const { sh } = await createInstalledSandbox(sandbox);
  const thread = "01a2d78f-aa11-7ad1-95fa-b7ab20c54a96";
  const row = (type, input) => `${JSON.stringify({ payload: { type, name: "exec", call_id: "1", input } })}\n`;

  async function isCompacted(rows) {
    // The day before the thread's, as in a time zone far to the west.
    if (rows) sandbox.write(`home/.codex/sessions/2027/01/01/rollout-${thread}.jsonl`, rows.join(""));
    const script = `__CODEX_SNAPSHOT_X=\nexec 'bash' -c 'seq -f "test copied record %g ... ok" 400'`;
    const { stdout } = await sh(script, { CODEX_THREAD_ID: thread, CODEX_TOOL_CALL_ID: "exec-1" });
    expect(stdout).toContain("record 400");
    return stdout.includes("[pith");
  }
  const printing = row("custom_tool_call", "text(await tools.exec_command({}))");
  expect(await isCompacted()).toBe(false);
  expect(await isCompacted([printing])).toBe(true);
  expect(await isCompacted([printing, row("custom_tool_call_output")])).toBe(false);
  expect(await isCompacted([row("custom_tool_call", "JSON.parse((await tools.exec_command({})).output)")])).toBe(false);
});
