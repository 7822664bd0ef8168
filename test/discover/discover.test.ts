import { expect, test } from "bun:test";
import { readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { getCommandLabel } from "../../src/discover/label.ts";
import { parseCommand } from "../../src/source/command.ts";
import { estimateSize } from "../../src/stats/tokens.ts";
import { createStatsSandbox, findByName } from "../stats/support.ts";
import { NOISY_OUTPUT } from "../support/outputs.ts";
import { createSandbox, PITH } from "../support/pith.ts";

const SESSIONS = "home/.pi/agent/sessions/project";
const NOISE = NOISY_OUTPUT.split("\n").slice(0, 900).join("\n");
const readCorpusOutput = (name) => readFileSync(join(import.meta.dir, "../corpus", name, "output.txt"), "utf8");
/** Varied enough that nothing in it can be cut. */
const PROSE = readFileSync(join(import.meta.dir, "../../LICENSE"), "utf8");

/** The two rows that pi writes for a shell call. */
function call(id, command, text) {
  const rows = [
    { role: "assistant", content: [{ type: "toolCall", id, name: "bash", arguments: { command } }] },
    { role: "toolResult", toolCallId: id, toolName: "bash", content: [{ type: "text", text }], timestamp: 1 },
  ];
  return rows.map((message) => `${JSON.stringify({ type: "message", message })}\n`).join("");
}

async function runDiscover(sandbox, ...args) {
  const { stdout, stderr } = await sandbox.pith(["discover", "--format", "json", ...args]);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

function readTree({ root }) {
  const paths = [...new Bun.Glob("**").scanSync({ cwd: root, dot: true, onlyFiles: false })].sort();
  return paths.map((path) => [path, statSync(join(root, path)).mtimeMs]);
}

test("every output falls in one share, the shares make the total, and nothing is written", async () => {
  const sandbox = createSandbox();
  const calls = [
    call("1", "./import.sh", NOISE),
    call("2", "cat big.log", NOISE),
    call("3", "./deploy.sh", PROSE),
    call("4", "true", ""),
  ];
  sandbox.write(`${SESSIONS}/a.jsonl`, calls.join(""));
  const before = readTree(sandbox);
  const { total, fates, reasons, candidates } = await runDiscover(sandbox);
  expect(readTree(sandbox)).toEqual(before);

  const [noise, prose] = [estimateSize(NOISE).tokens, estimateSize(PROSE).tokens];
  expect(total).toMatchObject({ outputs: 3, tokensIn: 2 * noise + prose, saved: fates.shortened.saved });
  expect(fates.shortened.saved).toBeGreaterThan(noise * 0.9);
  expect(fates.unrecognised).toEqual({ outputs: 1, tokensIn: prose, tokensOut: prose, saved: 0 });
  expect(findByName(reasons, "tokensIn")).toEqual({ "a file read": noise });
  expect(candidates.map(({ name }) => name)).toEqual(["deploy.sh", "import.sh"]);

  const { stdout } = await sandbox.pith(["discover"]);
  expect(stdout).toMatch(/^pith would have removed 4\d% of shell output/);
  expect(stdout).toMatch(/^Left alone on purpose .* 49% +█+$/m);
});

test.each(["pytest-3-failures", "git-log-25", "cargo-check-clean", "cat-test-file", "python-train-tqdm"])(
  "%s: the replay counts what pith really prints, closing line included",
  async (name) => {
    const sandbox = createSandbox();
    const directory = join(import.meta.dir, "../corpus", name);
    const { command, exitCode } = await Bun.file(join(directory, "case.json")).json();
    const args = [join(directory, "output.txt"), "--command", command, "--exit-code", String(exitCode)];
    const account = await runDiscover(sandbox, ...args, "--host", "pi");
    const { stdout } = await sandbox.pith(["reduce", ...args]);
    expect(account.fate === "shortened").toBe(stdout !== readCorpusOutput(name));
    expect(account.tokensOut).toBe(estimateSize(stdout).tokens);
  },
);

test("discover foretells what stats records", async () => {
  const sandbox = createStatsSandbox();
  const file = sandbox.write("project/out.txt", NOISY_OUTPUT);
  const program = sandbox.write("project/job", `#!/bin/sh\ncat ${file}\n`, { mode: 0o755 });
  const { printed, tokensIn, tokensOut } = await runDiscover(sandbox, file, "--command", program, "--exit-code", "0");
  await sandbox.pith(["wrap", "--", program]);
  expect((await sandbox.stats()).total).toMatchObject({ printed, tokensIn, tokensOut });
  expect(tokensIn).toBeLessThan(printed / 5);
});

test("pith's own output, repeats and truncated rows are left out and counted", async () => {
  const sandbox = createSandbox();
  const first = call("1", "./import.sh", NOISE);
  const own = call("2", "make", `${NOISE}\n[pith: full output in /tmp/pith-1/500000/111111]`);
  const reread = call("3", "grep 12 /tmp/pith-1/500000/111111", NOISE);
  sandbox.write(`${SESSIONS}/a.jsonl`, `${first}{"type":"mess\n{"type":"new"}\n${own}${reread}`);
  sandbox.write(`${SESSIONS}/fork.jsonl`, `${first}${call("1", "./other.sh", NOISE)}${first.slice(0, 30)}`);
  const { total, skipped } = await runDiscover(sandbox);
  expect(total.outputs).toBe(2);
  expect(skipped).toEqual({ rows: 2, files: 0, repeated: 1, compacted: 2 });
});

test("no saving is claimed on the part of an output that the host left", async () => {
  const sandbox = createSandbox();
  const cut = `${NOISE}\n\n[Showing lines 2101-3000 of 3000. Full output: /tmp/pi-bash-00.log]`;
  sandbox.write(`${SESSIONS}/a.jsonl`, call("1", "./import.sh", cut) + call("2", "./import.sh", cut.slice(-200)));
  expect((await runDiscover(sandbox)).fates.partial).toMatchObject({ outputs: 2, saved: 0 });
});

test("a file that cannot be read costs only itself", async () => {
  const sandbox = createSandbox();
  sandbox.write("home/.local/share/opencode/opencode.db", "not a database");
  sandbox.write(`${SESSIONS}/a.jsonl`, call("1", "./import.sh", NOISE));
  const { stdout, stderr, exitCode } = await sandbox.pith(["discover", "--format", "json"]);
  expect(JSON.parse(stdout)).toMatchObject({ total: { outputs: 1 }, skipped: { files: 1 } });
  expect([stderr.includes("opencode.db"), exitCode]).toEqual([true, 0]);
});

test("the user's rules take part", async () => {
  const sandbox = createSandbox();
  sandbox.write(
    "home/.config/pith/rules/importer.json",
    JSON.stringify({
      id: "importer",
      match: { argv0: ["importer"] },
      fold: [{ label: "records", lines: "^processed " }],
    }),
  );
  sandbox.write(`${SESSIONS}/a.jsonl`, call("1", "importer --all", NOISE));
  expect(await runDiscover(sandbox)).toMatchObject({ rules: [{ name: "importer" }], candidates: [] });
});

test("a file that is not UTF-8 is explained as pith would treat it", async () => {
  const sandbox = createSandbox();
  const file = sandbox.write("out.bin", Buffer.from("\xff\xfe\x80 record\n".repeat(500), "latin1"));
  expect(await runDiscover(sandbox, file, "--command", "./job")).toMatchObject({ fate: "deliberate", saved: 0 });
});

test("--since and --host pick the transcripts", async () => {
  const sandbox = createSandbox();
  utimesSync(sandbox.write(`${SESSIONS}/old.jsonl`, call("1", "./a.sh", NOISE)), 1, 1);
  sandbox.write(`${SESSIONS}/new.jsonl`, call("2", "./b.sh", NOISE));
  expect((await runDiscover(sandbox, "--since", "7d")).total.outputs).toBe(1);
  expect((await sandbox.pith(["discover", "--host", "codebuddy"])).stdout).toStartWith("Found no transcripts");
});

test("progress shows on a terminal, and is erased", async () => {
  const sandbox = createSandbox();
  sandbox.write(`${SESSIONS}/a.jsonl`, call("1", "./import.sh", NOISE));
  let screen = "";
  const report = Promise.withResolvers();
  const data = (_, bytes) => {
    screen += Buffer.from(bytes);
    if (screen.includes("estimates")) report.resolve();
  };
  const child = Bun.spawn([PITH, "discover"], { cwd: sandbox.cwd, env: sandbox.env, terminal: { data } });
  await Promise.all([child.exited, report.promise]);
  child.terminal.close();
  expect(screen).toContain("Replaying transcripts: 100%\r\u001b[K");
});

test.each([
  ["cd /srv/acme && API_KEY=s3cret npm run build -- --token s3cret", "npm run build"],
  ["npm run deploy-acme", "npm run"],
  ["mysql -ps3cret", "mysql"],
  ["git clone https://me:s3cret@example.com/x", "git clone"],
  ["/home/me/acme/migrate.sh test s3cret", "migrate.sh"],
  ["python3.12 secret_plan.py", "python3.12"],
  ["ghp_16C7e42F292c6912E7710c838347Ae178B4a", "(other)"],
  ["$'\\e[2J' x", "(other)"],
])("%s is listed as %s", (command, label) => {
  expect(getCommandLabel(parseCommand(command))).toBe(label);
});

test.each([
  [["--command", "ls"], "name the file"],
  [["missing.txt"], "no such file"],
  [["--host", "nope"], 'host "nope"'],
  [["--host", "agents-md"], "cannot read the transcripts"],
])("%j is refused", async (args, message) => {
  expect(await createSandbox().pith(["discover", ...args])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(message),
  });
});

test("hosts are operands, and a misspelt one is an error", async () => {
  const sandbox = createSandbox();
  sandbox.write(`${SESSIONS}/a.jsonl`, call("1", "./import.sh", NOISE));
  expect((await runDiscover(sandbox, "codex", "pi")).total.outputs).toBe(1);
  expect((await runDiscover(sandbox, "codex")).total.outputs).toBe(0);
  expect((await sandbox.pith(["discover", "codx"])).stderr).toContain("codex");
  const file = sandbox.write("project/pi", NOISE);
  expect(await runDiscover(sandbox, file, "--source-command", "cat a")).toEqual(
    await runDiscover(sandbox, "pi", "--command", "cat a"),
  );
});
