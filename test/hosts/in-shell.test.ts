import { beforeAll, describe, expect, test } from "bun:test";
import { chmodSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createHostSandbox, DRIVERS, shell } from "./harness/index.ts";
import { CAUSE, expectCompacted, expectWhole, writeJob } from "./harness/suite.ts";

const SIGNAL_PROBE = "grep -s ^SigBlk /proc/self/status;";
/** All that a command can learn about its shell. It goes to files, where pith cannot shorten it. */
const PROBE = `{
  echo "$0 $- $# $SHLVL"; env | sort; umask; ulimit -a; ${SIGNAL_PROBE} ls /dev/fd
  if [ -n "$ZSH_VERSION" ]; then setopt; else shopt; set -o; fi
  from_profile; from_startup; _helper; echo "\${startup_list[@]}"; echo "$unexported"; cat
} > state 2>&1; bash -c './job 200 0' > bash; zsh -c './job 200 0' > zsh; ./job 200 3`;

const ZSH = { SHELL: "/bin/zsh" };
const IS_LINUX = process.platform === "linux";
/** Codex uses the shell of the user's account, which only a Linux mount namespace can change. */
const VARIANTS = [
  { host: "claude-code", title: "bash" },
  { host: "claude-code", title: "zsh", env: ZSH },
  { host: "claude-code", title: "sandbox", options: { settings: { sandbox: { enabled: true } } } },
  { host: "codex", title: "bash", needsLinux: true },
  { host: "codex", title: "bash without login", extra: { login: false }, needsLinux: true },
  { host: "codex", title: "bash in another directory", elsewhere: true, needsLinux: true },
  { host: "codex", title: "zsh", options: { userShell: "/bin/zsh" }, needsLinux: true },
  { host: "codex", title: "zsh for one command", extra: { shell: "/bin/zsh" } },
  { host: "codex", title: "zsh without login", extra: { shell: "/bin/zsh", login: false } },
  { host: "codex", title: "zsh in another directory", extra: { shell: "/bin/zsh" }, elsewhere: true },
  { host: "codex", title: "no sandbox", options: { sandbox: "danger-full-access", direct: true }, needsLinux: true },
  { host: "droid", title: "bash" },
].filter(({ needsLinux }) => IS_LINUX || !needsLinux);

describe.each(VARIANTS)("$host, $title: with and without pith", ({ host, title, env, options, extra, elsewhere }) => {
  const sandbox = createHostSandbox(DRIVERS[host]);
  const runsOf = writeJob(sandbox);
  const cwd = elsewhere ? join(sandbox.cwd, "elsewhere") : sandbox.cwd;
  let plain;
  let installed;

  async function probe() {
    // Claude Code's sandbox gives a command that reads /proc a prologue that pith does not delegate.
    const command = title === "sandbox" ? PROBE.replace(SIGNAL_PROBE, "") : PROBE;
    const step = shell(command.replaceAll("./job", `${sandbox.cwd}/job`), {
      ...extra,
      ...(elsewhere && { workdir: cwd }),
    });
    const own = { BASH_ENV: "$HOME/my env", ZDOTDIR: join(sandbox.home, "zsh"), SHLVL: "1", ...env };
    const { results } = await sandbox.drive([step], { ...options, env: own });
    const [state, bash, zsh] = ["state", "bash", "zsh"].map((name) => readFileSync(join(cwd, name), "utf8"));
    return { result: results[0], state: withoutIds(state), bash, zsh };
  }

  beforeAll(async () => {
    sandbox.write("project/elsewhere/.keep", "");
    const profile = 'from_profile() { echo profile; }; unexported="a b"; export PROFILE_RUNS=x$PROFILE_RUNS\n';
    const counter = 'export STARTUP_RUNS=x$STARTUP_RUNS; startup_list=(a "b c"); _helper() { echo helper; }';
    for (const name of [".bash_profile", "zsh/.zprofile"]) sandbox.write(`home/${name}`, profile);
    for (const name of ["my env", "zsh/.zshenv"])
      sandbox.write(`home/${name}`, `from_startup() { echo startup; }; ${counter}\n`);
    plain = await probe();
    await sandbox.install();
    installed = await probe();
  });

  test("the output is compacted", () => {
    expectCompacted(installed.result);
    expect(installed.result.text).toContain(CAUSE);
  });

  test("the command runs once", () => {
    expectWhole({ text: plain.bash }, 200);
    expect(DRIVERS[host].exitStatus(installed.result)).toBe(3);
    expect(runsOf("200 3")).toBe(2);
  });

  test("the command's shell and environment are the same, the user's start-up files included", () => {
    expect(plain.state.split(" ")[0]).toEndWith(title.startsWith("zsh") ? "zsh" : "bash");
    expect(plain.state).toContain("\nstartup\n");
    expect(installed.state).toBe(plain.state);
  });

  test("shells that the command starts are left alone", () => {
    expect([installed.bash, installed.zsh]).toEqual([plain.bash, plain.zsh]);
  });
});

test("claude-code: a sandboxed command with another prologue runs once", async () => {
  const sandbox = createHostSandbox(DRIVERS["claude-code"]);
  const runsOf = writeJob(sandbox);
  await sandbox.install();
  const options = { settings: { sandbox: { enabled: true } } };
  const [result] = (await sandbox.drive([shell(`${SIGNAL_PROBE} ./job 100 3`)], options)).results;
  expect([DRIVERS["claude-code"].exitStatus(result), runsOf("100 3")]).toEqual([3, 1]);
});

test.each(["claude-code", "codex", "droid"])(
  "%s: a binary that breaks mid-session costs only the saving",
  async (host) => {
    const sandbox = createHostSandbox(DRIVERS[host], { binary: "bin/pith" });
    const runsOf = writeJob(sandbox);
    await sandbox.install();
    const replace = (content) => {
      rmSync(sandbox.binary);
      writeFileSync(sandbox.binary, content, { mode: 0o755 });
    };
    const faults = [
      () => truncateSync(sandbox.binary, 1 << 20),
      () => replace("\x7fELF for another machine\0"),
      () => replace(""),
      () => chmodSync(sandbox.binary, 0o644),
      () => rmSync(sandbox.binary),
    ];
    const steps = faults.map((fault, index) => () => {
      fault();
      return shell(`./job 100 ${index + 1}`);
    });
    const [working, ...broken] = (await sandbox.drive([shell("./job 100 0"), ...steps])).results;

    expectCompacted(working);
    for (const [index, result] of broken.entries()) {
      expectWhole(result, 100);
      expect(result.text).not.toContain("pith");
      expect([DRIVERS[host].exitStatus(result), runsOf(`100 ${index + 1}`)]).toEqual([index + 1, 1]);
    }
  },
);

/** Drops what differs between any two sessions, and the line of the host's script that a command is on. */
function withoutIds(state) {
  return state
    .replace(
      /[0-9a-f]{8}-[0-9a-f-]{27}|call_\w+|127\.0\.0\.1:\d+|codex-arg0\w+|srt\.[\w:]+|line \d+|Basic [\w+/=]+/g,
      "ID",
    )
    .replace(/^(\w+_(?:PID|PORT|SOCKET|TOKEN|PASSWORD))=.*/gm, "$1");
}
