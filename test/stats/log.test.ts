import { expect, test } from "bun:test";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { createStatsSandbox, encodeRecords, LOG } from "./support.ts";

const ECHO = ["wrap", "--", "echo", "hello"];

/** Runs pith as a host's sandbox would: home cannot be written, and the temp directory is the host's choice. */
async function runSandboxed(sandbox, work) {
  const blocker = sandbox.write("home/.local", "");
  const env = { TMPDIR: join(sandbox.tmp, "host-chosen") };
  mkdirSync(env.TMPDIR, { recursive: true });
  const result = await work(env);
  rmSync(blocker);
  return result;
}

function findSpool(sandbox) {
  return join(sandbox.tmp, [...new Bun.Glob("**/stats-*.jsonl").scanSync(sandbox.tmp)][0]);
}

test("the log is private, and holds no argument, path, output or unknown program's name", async () => {
  const sandbox = createStatsSandbox();
  const script = sandbox.write("project/deploy-acme", "#!/bin/sh\necho s3cret-output\n", { mode: 0o755 });
  await sandbox.pith(["wrap", "--", script, "--password=s3cret"]);
  await sandbox.pith(["wrap", "--", "bash", "-c", "TOKEN=s3cret git --version"]);
  const log = join(sandbox.root, LOG);
  const words = readFileSync(log, "utf8").match(/[^\d\s",[\]]+/g);
  expect(words.filter((word) => !["kept", "git"].includes(word))).toEqual([]);
  expect(words).toContain("git");
  expect([statSync(dirname(log)).mode & 0o777, statSync(log).mode & 0o777]).toEqual([0o700, 0o600]);
});

test("the user can turn it off, and a project cannot", async () => {
  const sandbox = createStatsSandbox();
  const off = '{"stats": {"enabled": false}}';
  await sandbox.pith(ECHO, { env: { PITH_STATS_ENABLED: "0" } });
  const settings = sandbox.write("home/.config/pith/settings.json", off);
  await sandbox.pith(ECHO);
  expect(existsSync(join(sandbox.root, LOG))).toBe(false);
  expect((await sandbox.pith(["stats"])).stderr).toContain("stats.enabled is off");

  rmSync(settings);
  sandbox.write("project/.pith/settings.json", off);
  await sandbox.pith(ECHO);
  expect((await sandbox.stats()).total.outputs).toBe(1);
});

test("fifty writers at once lose no record", async () => {
  const sandbox = createStatsSandbox();
  await Promise.all(Array.from({ length: 50 }, () => sandbox.sh("for i in 1 2 3; do pith wrap -- echo hello; done")));
  expect(await sandbox.stats()).toMatchObject({ total: { outputs: 150 }, skipped: 0 });
});

test("a record truncated at any byte costs only itself", async () => {
  const sandbox = createStatsSandbox();
  const whole = encodeRecords({ rule: "é", ids: [500000111111] });
  const bytes = Buffer.from(whole);
  const torn = Array.from({ length: bytes.length - 2 }, (_, index) => bytes.subarray(0, index + 2));
  sandbox.write(LOG, Buffer.concat([...torn.flatMap((part) => [part, bytes]), torn[5]]));
  await sandbox.pith(ECHO);
  expect(await sandbox.stats()).toMatchObject({ total: { outputs: torn.length + 1 }, skipped: torn.length + 1 });
});

test("when the log cannot grow, the command is unharmed and the call still counts", async () => {
  const sandbox = createStatsSandbox();
  sandbox.write(LOG, encodeRecords({}).padEnd(1010));
  const { stdout, stderr, exitCode } = await sandbox.sh("ulimit -f 1; pith wrap -- echo one; pith wrap -- echo two");
  expect({ stdout, stderr, exitCode }).toEqual({ stdout: "one\ntwo\n", stderr: "", exitCode: 0 });
  await sandbox.pith(ECHO);
  expect(await sandbox.stats()).toMatchObject({ total: { outputs: 4 }, skipped: 1 });
});

test("sandboxed calls count once, and outlive the temp directory", async () => {
  const sandbox = createStatsSandbox();
  await runSandboxed(sandbox, async (env) => {
    await Promise.all(Array.from({ length: 10 }, () => sandbox.pith(ECHO, { env })));
    expect((await sandbox.stats()).total.outputs).toBe(10);
  });
  const reports = await Promise.all(Array.from({ length: 5 }, () => sandbox.stats()));
  expect(reports.map(({ total }) => total.outputs)).toEqual([10, 10, 10, 10, 10]);

  appendFileSync(findSpool(sandbox), encodeRecords({}));
  expect((await sandbox.stats()).total.outputs).toBe(11);
  const spool = findSpool(sandbox);
  rmSync(spool);
  expect((await sandbox.stats()).total.outputs).toBe(11);
  appendFileSync(spool, encodeRecords({ rule: "after a restart" }));
  expect(await sandbox.stats()).toMatchObject({ total: { outputs: 12 }, skipped: 0 });
});

test("a hook at a session's end rescues sandboxed calls", async () => {
  const sandbox = createStatsSandbox();
  await runSandboxed(sandbox, (env) => sandbox.pith(ECHO, { env }));
  const stdin = readFileSync(join(import.meta.dir, "../fixtures/payloads/claude-code/SessionEnd.json"));
  await sandbox.pith(["hook", "claude-code"], { stdin });
  rmSync(findSpool(sandbox));
  expect((await sandbox.stats()).total.outputs).toBe(1);
});

test("a copy that was killed half way is finished later", async () => {
  const sandbox = createStatsSandbox();
  await runSandboxed(sandbox, (env) => sandbox.sh("pith wrap -- echo one; pith wrap -- echo two", { env }));
  await sandbox.stats();
  const [copy] = readdirSync(dirname(join(sandbox.root, LOG)));
  sandbox.write(join(dirname(LOG), copy), readFileSync(findSpool(sandbox)).subarray(0, 20));
  await sandbox.stats();
  rmSync(findSpool(sandbox));
  expect(await sandbox.stats()).toMatchObject({ total: { outputs: 2 }, skipped: 0 });
});

test("a spool is not taken by another home, nor followed when it is a link", async () => {
  const sandbox = createStatsSandbox();
  await runSandboxed(sandbox, (env) => sandbox.pith(ECHO, { env }));
  const other = await sandbox.pith(["stats"], { env: { HOME: sandbox.cwd } });
  expect(other.stdout).toStartWith("Nothing is recorded yet");

  const spool = findSpool(sandbox);
  rmSync(spool);
  symlinkSync(sandbox.write("elsewhere", encodeRecords({})), spool);
  expect((await sandbox.stats()).total.outputs).toBe(0);
});

test("--clear deletes the log and the spools", async () => {
  const sandbox = createStatsSandbox();
  await runSandboxed(sandbox, (env) => sandbox.pith(ECHO, { env }));
  await sandbox.pith(ECHO);
  expect((await sandbox.stats()).total.outputs).toBe(2);
  await sandbox.pith(["stats", "--clear"]);
  expect((await sandbox.stats()).total.outputs).toBe(0);
});
