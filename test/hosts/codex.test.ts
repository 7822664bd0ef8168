import { beforeAll, describe, expect, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import driver from "./drivers/codex.ts";
import { createHostSandbox, shell, tool } from "./harness/index.ts";
import { CAUSE, defineHostSuite, expectCompacted, expectWhole, writeJob } from "./harness/suite.ts";

defineHostSuite(driver, { title: "codex, code mode" });
defineHostSuite(driver, { title: "codex, direct mode", options: { direct: true } });
// Elsewhere the user's shell cannot be changed for one process.
if (process.platform === "linux") defineHostSuite(driver, { title: "codex, zsh", options: { userShell: "/bin/zsh" } });

describe("codex: code mode", () => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  let results;

  beforeAll(async () => {
    await sandbox.install();
    const run = (command) => `await tools.exec_command({ cmd: "${command}", yield_time_ms: 30000 })`;
    const steps = {
      printed: tool("exec", `text(${run("./job 200 3")})`),
      parsed: tool(
        "exec",
        `const { output } = ${run("./job 200 0")}; text("lines: " + output.trim().split("\\n").length)`,
      ),
      terminal: shell("test -t 1 && ./job 100 0", { tty: true }),
      order: shell("for n in 1 2 3; do echo out $n; echo err $n >&2; done"),
      fromSh: shell("bash -c './job 200 0' | wc -l", { shell: "/bin/sh", login: false }),
      home: shell("touch ~/escaped"),
    };
    ({ results } = await sandbox.drive(steps));
  });

  test("output that a script prints is compacted", () => expectCompacted(results.printed));
  test("output that a script parses is exact", () => expect(results.parsed.text).toContain("lines: 200"));
  test("a command that asks for a terminal has one", () => expectWhole(results.terminal, 100));
  test("stdout and stderr keep their order", () =>
    expect(results.order.text).toContain("out 1\nerr 1\nout 2\nerr 2\n"));
  test("a bash under another shell is left alone", () => expect(results.fromSh.text).toEndWith("Output:\n200\n"));
  test("the sandbox holds", () => expect(results.home.text).toMatch(/Read-only file system|Operation not permitted/));
});

test("codex: in direct mode the post hook takes what the shell could not", async () => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  await sandbox.install();
  const { results } = await sandbox.drive([shell("./job 200 3", { shell: "/bin/sh", login: false })], { direct: true });

  expectCompacted(results[0]);
  expect(results[0].text).toContain(CAUSE);
  expect(driver.exitStatus(results[0])).toBe(3);
});

test("codex: a BASH_ENV from the config, or from the time of the install, still runs", async () => {
  for (const inConfig of [true, false]) {
    const sandbox = createHostSandbox(driver);
    const own = sandbox.write("home/own.sh", "export OWN=x$OWN\n");
    if (inConfig) sandbox.write("home/.codex/config.toml", `[shell_environment_policy.set]\nBASH_ENV = "${own}"\n`);
    await sandbox.pith(["install", "codex"], { env: inConfig ? {} : { BASH_ENV: own } });
    const { results } = await sandbox.drive([shell('echo "$OWN $BASH_ENV"', { shell: "/bin/bash", login: false })], {
      trusted: false,
    });
    expect(results[0].text).toEndWith(`Output:\nx ${own}\n`);
  }
});

test("codex: says that hooks await trust until the host runs them, and compacts meanwhile", async () => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  const launches = join(sandbox.home, ".codex/tmp/pith");
  expect(await sandbox.install("--with", "preview")).toContain("await your trust");
  expectCompacted((await sandbox.drive([shell("./job 200 3")], { trusted: false })).results[0]);
  expect(existsSync(launches)).toBe(false);

  // What the host writes when the user accepts its review.
  const { hooks } = JSON.parse(readFileSync(join(sandbox.home, ".codex/hooks.json"), "utf8"));
  for (const [event, [group]] of Object.entries(hooks)) {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    const [{ command, statusMessage, timeout, type }] = group.hooks;
    const entry = { async: false, command, statusMessage, timeout, type };
    const identity = { event_name: name, hooks: [entry], matcher: group.matcher };
    const table = `[hooks.state."${sandbox.home}/.codex/hooks.json:${name}:0:0"]`;
    const hash = Bun.SHA256.hash(JSON.stringify(identity), "hex");
    appendFileSync(join(sandbox.home, ".codex/config.toml"), `\n${table}\ntrusted_hash = "sha256:${hash}"\n`);
  }
  expect(await sandbox.install()).not.toContain("await your trust");
  const steps = [() => expect(readdirSync(launches)).toHaveLength(1), shell("true")];
  const { output } = await sandbox.drive(steps, { trusted: false });
  expect(output).toContain("hook: PreToolUse");
  expect(readdirSync(launches)).toEqual([]);
});

test.each([
  ["no SHLVL", {}],
  ["SHLVL=3", { SHLVL: "3" }],
])("codex: started with %s, the same start-up files run as without pith", async (_title, env) => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  sandbox.write("home/.bashrc", "from_bashrc() { echo defined; }; export BASHRC_RUNS=x$BASHRC_RUNS\n");
  const BASH_ENV = sandbox.write("home/own.sh", "export OWN_RUNS=x$OWN_RUNS\n");
  const probe = 'from_bashrc 2>/dev/null; echo "$SHLVL $BASHRC_RUNS $OWN_RUNS"';
  const steps = [
    shell(probe),
    shell(probe, { login: false }),
    shell(probe, { workdir: sandbox.tmp }),
    shell("./job 200 3"),
  ];
  const drive = async () => (await sandbox.drive(steps, { env: { ...env, BASH_ENV } })).results;
  const expected = await drive();
  await sandbox.install();
  const actual = await drive();

  expectCompacted(actual.at(-1));
  const getOutputs = (results) => results.slice(0, -1).map(({ text }) => text.split("Output:\n").at(-1));
  expect(getOutputs(actual)).toEqual(getOutputs(expected));
});

test.each([
  ["shell_environment_policy.include_only", '[shell_environment_policy]\ninclude_only = ["PATH", "HOME"]'],
  ["features.shell_snapshot_v2", "[features]\nshell_snapshot_v2 = true"],
])("codex: %s disables compaction, and doctor reports it", async (key, config) => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  sandbox.write("home/.codex/config.toml", `${config}\n`);
  await sandbox.install();

  expectWhole((await sandbox.drive([shell("./job 200 3")])).results[0], 200);
  expect((await sandbox.pith(["doctor", "codex"])).stdout).toContain(`"${key}"`);
});
