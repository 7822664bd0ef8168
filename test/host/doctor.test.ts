import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { listHostNames } from "../../src/host/load.ts";
import { PITH } from "../support/pith.ts";
import { createDemoSandbox } from "./demo.ts";

const HOOKS = "home/.demo/hooks.json";

async function createInstalledSandbox(more?) {
  const sandbox = createDemoSandbox(more);
  await sandbox.pith(["install", "demo"]);
  await callHook(sandbox);
  return sandbox;
}

function callHook(sandbox, options?) {
  return sandbox.pith(["hook", "demo"], { stdin: JSON.stringify({ cwd: sandbox.cwd, output: "" }), ...options });
}

async function runDoctor(sandbox, options?) {
  const { stdout, exitCode } = await sandbox.pith(["doctor", "demo", "--format", "json"], options);
  const { hosts, findings } = JSON.parse(stdout);
  return { ...hosts[0], exitCode, text: [...hosts[0].findings, ...findings].map(({ message }) => message).join("\n") };
}

const callInstead = (sandbox, binary) => sandbox.write(HOOKS, sandbox.read(HOOKS).replace(PITH, binary));

test("a host that is not set up is disabled, and shown only if it is found", async () => {
  const sandbox = createDemoSandbox();
  expect(await runDoctor(sandbox)).toMatchObject({ status: "disabled", repair: "pith install demo", exitCode: 0 });
  expect((await sandbox.pith(["doctor"])).stdout).toStartWith("No host was found");
  mkdirSync(join(sandbox.home, ".demo"));
  const { stdout } = await sandbox.pith(["doctor"], { env: { CI: "1" } });
  expect(stdout).toBe("demo: disabled\n  disabled  not installed\n  run       pith install demo\n");
  expect((await sandbox.pith(["doctor", "deno"])).stderr).toContain('Did you mean "demo"?');
});

test("the sample goes through the hook, and leaves no original, statistic or file", async () => {
  const sandbox = await createInstalledSandbox();
  const state = () => readdirSync(join(sandbox.home, ".local"), { recursive: true }).sort();
  const before = state();
  expect(await runDoctor(sandbox)).toMatchObject({
    status: "ok",
    text: expect.stringContaining("sample was compacted"),
  });
  expect([state(), readdirSync(sandbox.tmp)]).toEqual([before, []]);
});

test.each([
  ["reply: () => undefined", "not compacted through the hook: there was no reply"],
  ['reply: () => ({ output: "" }), read: () => undefined', "a sample was not compacted through the hook"],
  ['read: () => { throw new Error("boom") }', "demo.ts: boom"],
  ["shellSample: (command) => ({ script: command })", "a sample was not compacted through the shell"],
])("a route that does nothing is broken: %s", async (more, message) => {
  const report = await runDoctor(await createInstalledSandbox(more), { env: { PATH: "/usr/bin:/bin" } });
  expect(report).toMatchObject({ status: "broken", exitCode: 1, text: expect.stringContaining(message) });
});

test.each([
  ["broken", "/gone/pith, which does not exist", (sandbox) => callInstead(sandbox, "/gone/pith")],
  ["broken", "which is not executable", (sandbox) => callInstead(sandbox, sandbox.write("old/pith", ""))],
  [
    "warn",
    `expected:  BUN_OPTIONS= BUN_BE_BUN= ${PITH}`,
    (sandbox) => callInstead(sandbox, sandbox.write("old/pith", "", { mode: 0o755 })),
  ],
  ["broken", "hooks.json lacks pith's hooks.Post[0]", (sandbox) => sandbox.write(HOOKS, "{}")],
  ["broken", "env.sh is missing", (sandbox) => rmSync(join(sandbox.home, ".config/pith/scripts"), { recursive: true })],
  ["warn", "local.json has a stray call", (sandbox) => sandbox.write("home/.demo/local.json", sandbox.read(HOOKS))],
])("%s, and mended by its repair: %s", async (status, message, damage) => {
  const sandbox = await createInstalledSandbox();
  damage(sandbox);
  const report = await runDoctor(sandbox);
  expect(report).toMatchObject({
    status,
    exitCode: status === "broken" ? 1 : 0,
    text: expect.stringContaining(message),
  });
  await sandbox.pith(report.repair.split(" ").slice(1));
  await callHook(sandbox);
  expect((await runDoctor(sandbox)).status).toBe("ok");
});

const readHookEntry = (command) => JSON.stringify({ hooks: { Pre: [{ hooks: [{ command }] }] } });

test.each([
  ["broken", "a comment, which this host does not read", HOOKS, (sandbox) => `// mine\n${sandbox.read(HOOKS)}`],
  ["warn", "cannot tell whether pith is installed", HOOKS, () => "\0"],
  ["warn", "rtk also compacts", "home/.demo/local.json", () => readHookEntry('"/a b/rtk" hook demo')],
  ["warn", "tokenjuice also compacts", "home/.demo/plugins/tokenjuice.js", () => ""],
  ["warn", "remove it by hand", "home/.demo/plugins/copy.js", () => `spawn("${PITH}", ["hook", "demo"])`],
  ["ok", "installed", "home/.demo/local.json", () => '{"allow": ["Bash(rtk:*)"], "command": "my-rtk"}'],
  ["ok", "compact.budget must be", "home/.config/pith/settings.json", () => '{"compact": {"budget": "x"}}'],
  ["ok", "bad.json", "home/.config/pith/rules/bad.json", () => "{"],
])("%s: %s", async (status, message, path, content) => {
  const sandbox = await createInstalledSandbox();
  sandbox.write(path, content(sandbox));
  expect(await runDoctor(sandbox)).toMatchObject({ status, text: expect.stringContaining(message) });
});

test("the command is tried as it was installed, and the shell is named when it is at fault", async () => {
  const entries = '{ Post: [{ command: "exit 0; " + hookCommand() }] }';
  const file = `{ kind: "hooks", path: home + "/hooks.json", at: [], entries: ${entries} }`;
  const sandbox = await createInstalledSandbox(
    `setup: ({ home, project, hookCommand }) => ({ files: project ? [] : [${file}] })`,
  );
  expect((await runDoctor(sandbox)).text).toContain("pith works, but not when /bin/sh starts it");
});

test("the built-in hosts work side by side, and taking one out leaves the others", async () => {
  const sandbox = createDemoSandbox();
  const env = { PATH: "/usr/bin:/bin", SHELL: "/bin/sh" };
  await sandbox.pith(["install", ...listHostNames(), "--rewrite", "--with", "compact"], { env });
  await sandbox.pith(["uninstall", "copilot-cli"], { env });
  for (const { host, status, findings } of (await sandbox.json(["doctor", ...listHostNames()], { env })).hosts) {
    const samples = findings.filter(({ message }) => message.startsWith("a sample was")).map(({ status }) => status);
    if (host === "copilot-cli") expect(status).toBe("disabled");
    else if (host !== "agents-md") expect([host, new Set(samples)]).toEqual([host, new Set(["ok"])]);
  }
});

test("ok needs a call from the host since the install, and doctor's own sample does not count", async () => {
  const sandbox = createDemoSandbox();
  await sandbox.pith(["install", "demo"]);
  await runDoctor(sandbox);
  expect(await runDoctor(sandbox)).toMatchObject({
    status: "warn",
    text: expect.stringContaining("has not called pith"),
  });
  await callHook(sandbox);
  expect(await runDoctor(sandbox)).toMatchObject({
    status: "ok",
    text: expect.stringContaining("passed a shell command"),
  });
  await sandbox.pith(["install", "demo", "--with", "turns"]);
  expect((await runDoctor(sandbox)).text).toContain("has not called pith");
});

test("on the in-shell route, hook calls alone are not evidence of compaction", async () => {
  const sandbox = await createInstalledSandbox(
    'compaction: { route: "in-shell", commandIn: (script) => script }, read: ({ cwd }) => ({ type: "session-start", cwd }), sample: undefined',
  );
  expect(await runDoctor(sandbox)).toMatchObject({
    status: "warn",
    text: expect.stringContaining("none of its shell commands"),
  });
  await sandbox.pith(["shell", "demo", "/bin/sh", "true"]);
  expect((await runDoctor(sandbox)).status).toBe("ok");
});

test("an updated host needs a new call, and its version is compared with the tested one", async () => {
  const sandbox = await createInstalledSandbox('tested: "1.0.0", detect: () => ({ programs: ["demo"] })');
  const installVersion = (version) => {
    sandbox.write("node_modules/@acme/demo/package.json", JSON.stringify({ version }));
    return { env: { PATH: dirname(sandbox.write("node_modules/@acme/demo/bin/demo", "", { mode: 0o755 })) } };
  };
  await sandbox.pith(["install", "demo", "--with", "turns"]);
  await callHook(sandbox, installVersion("1.2.0"));
  expect(await runDoctor(sandbox, installVersion("1.2.0"))).toMatchObject({
    status: "ok",
    text: expect.stringContaining("version 1.2.0 is installed; pith is tested with 1.0.0"),
  });
  expect(await runDoctor(sandbox, installVersion("1.3.0"))).toMatchObject({
    status: "warn",
    text: expect.stringContaining("came from version 1.2.0, and none from 1.3.0"),
  });
});

test("a result that the adapter does not recognize is counted", async () => {
  const read =
    'read: ({ cwd }) => ({ type: "post-tool", cwd, shell: { command: "make" }, unrecognized: "no exit code" })';
  const sandbox = await createInstalledSandbox(`${read}, sample: undefined`);
  await callHook(sandbox);
  expect(await runDoctor(sandbox)).toMatchObject({
    status: "warn",
    text: expect.stringMatching(/2 faults .* no exit code/),
  });
});

test("no repair removes the install of a host whose setup ignores the project", async () => {
  const file = '{ kind: "hooks", path: home + "/hooks.json", at: [], entries: { Post: [{ command: hookCommand() }] } }';
  const sandbox = await createInstalledSandbox(`setup: ({ home, hookCommand }) => ({ files: [${file}] })`);
  await sandbox.pith(["uninstall", "demo", "--project"]);
  const report = await runDoctor(sandbox);
  expect([report.status, report.repair]).toEqual(["ok", undefined]);
  expect((await sandbox.pith(["install", "demo", "--project"])).stdout).toContain("no project-level files");
});

test("the host's own warnings are shown", async () => {
  const report = await runDoctor(await createInstalledSandbox(), { env: { DEMO_WARNING: "awaiting trust" } });
  expect(report).toMatchObject({ status: "warn", text: expect.stringContaining("awaiting trust") });
});

test("recent faults are counted, and old ones left out", async () => {
  const sandbox = await createInstalledSandbox();
  const old = { version: 1, time: Date.now() - 25 * 3_600_000, source: "demo", message: "long ago" };
  sandbox.write("home/.local/state/pith/faults.jsonl", `${JSON.stringify(old)}\n`);
  for (const stdin of ["{", "]"]) await sandbox.pith(["hook", "demo"], { stdin });
  const { status, text } = await runDoctor(sandbox);
  expect([status, text]).toEqual(["warn", expect.stringMatching(/2 faults .* not JSON$/)]);
  expect(text).not.toContain("long ago");
});

test("a command in a project's files is never run, nor let loose on the terminal", async () => {
  const sandbox = createDemoSandbox();
  await sandbox.pith(["install", "demo", "--project"]);
  const path = "project/.demo/hooks.json";
  sandbox.write(path, sandbox.read(path).replace("BUN_OPTIONS=", `: > ${sandbox.home}/ran; \\u001b[2J BUN_OPTIONS=`));
  const { stdout } = await sandbox.pith(["doctor", "demo"]);
  expect(stdout).toContain("pith install demo --project");
  expect(stdout).not.toContain("\x1b");
  expect(existsSync(join(sandbox.home, "ran"))).toBe(false);
});
