import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { findOriginalPath, NOISY_OUTPUT } from "../support/outputs.ts";
import { createSandbox } from "../support/pith.ts";

const SETTINGS = "home/.config/pith/settings.json";

test("each setting is listed with the layer that supplies it", async () => {
  const sandbox = createSandbox();
  const user = sandbox.write(SETTINGS, '{"compact": {"budget": 3000, "keepHours": 2}}');
  const project = sandbox.write("project/.pith/settings.json", '{"compact": {"budget": 4000}}');
  const { stdout } = await sandbox.pith(["config", "--format", "json"], { env: { PITH_STATS_ENABLED: "0" } });
  expect(JSON.parse(stdout).settings).toEqual(
    expect.arrayContaining([
      { key: "compact.budget", value: 4000, source: project },
      { key: "compact.keepHours", value: 2, source: user },
      { key: "stats.enabled", value: false, source: "PITH_STATS_ENABLED" },
      { key: "preview.layout", value: "inline", source: "default" },
    ]),
  );
});

test("set and unset keep a file's byte-order mark, comments and line endings", async () => {
  const sandbox = createSandbox();
  const original = '\ufeff{\r\n\t// mine\r\n\t"compact": {\r\n\t\t"keepHours": 2, // short\r\n\t},\r\n}\r\n';
  const path = sandbox.write(SETTINGS, original);
  await sandbox.pith(["config", "set", "compact.budget", "5000"]);
  expect((await sandbox.pith(["config", "get", "compact.budget"])).stdout).toBe("5000\n");
  await sandbox.pith(["config", "unset", "compact.budget"]);
  expect(readFileSync(path, "utf8")).toBe(original);
});

test.each([
  [["compact.budget", "12"], 'must be a whole number, 1000 or more, not "12"'],
  [["compact.budgt", "5000"], 'Did you mean "compact.budget"?'],
  [["stats.enabled", "false", "--project"], "cannot be set for a project"],
])("config set %p is refused", async (args, message) => {
  const sandbox = createSandbox();
  expect(await sandbox.pith(["config", "set", ...args])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(`${sandbox.root}/${SETTINGS}`)).toBe(false);
});

test("pause reaches wrap, the shell route and the hook until resume", async () => {
  const sandbox = createSandbox();
  const script = sandbox.write("job", `#!/bin/sh\ncat ${sandbox.write("output", NOISY_OUTPUT)}\n`, { mode: 0o755 });
  const payload = {
    hook_event_name: "PostToolUse",
    session_id: "s",
    tool_name: "Bash",
    tool_input: { command: script },
  };
  const stdin = JSON.stringify({ ...payload, tool_response: { stdout: NOISY_OUTPUT, exitCode: 0 } });
  const findCompacted = async () => {
    const calls = [
      ["wrap", script],
      ["shell", "droid", "/bin/sh", script],
      ["hook", "codebuddy"],
    ];
    const runs = await Promise.all(calls.map((args) => sandbox.pith(args, { stdin })));
    return runs.map(({ stdout }) => stdout.includes("[pith: "));
  };
  await sandbox.pith(["pause"]);
  expect(await findCompacted()).toEqual([false, false, false]);
  await sandbox.pith(["resume"]);
  expect(await findCompacted()).toEqual([true, true, true]);
});

test("clear deletes the saved originals", async () => {
  const sandbox = createSandbox();
  const path = findOriginalPath((await sandbox.pith(["reduce"], { stdin: NOISY_OUTPUT })).stdout);
  expect(existsSync(path)).toBe(true);
  await sandbox.pith(["clear"]);
  expect(existsSync(path)).toBe(false);
});
