import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { findOriginalPath, NOISY, NOISY_OUTPUT, waitFor, watchOutput } from "../support/outputs.ts";
import { createSandbox, PITH } from "../support/pith.ts";

const canMountTmpfs = !!Bun.which("unshare") && Bun.spawnSync(["unshare", "--mount", "true"]).success;

function startWrapped(sandbox, script) {
  const child = Bun.spawn([PITH, "wrap", "--", "bash", "-c", script], {
    cwd: sandbox.cwd,
    env: sandbox.env,
    stdin: "pipe",
  });
  return { child, output: watchOutput(child.stdout) };
}

describe("the end of the command", () => {
  test.each([0, 1, 2, 42, 255])("exit status %d", async (status) => {
    expect((await createSandbox().pith(["wrap", "--", "sh", "-c", `exit ${status}`])).exitCode).toBe(status);
  });

  test.each(["SIGTERM", "SIGKILL", "SIGSEGV", "SIGPIPE", "SIGINT", "SIGABRT"])("death by %s", async (signal) => {
    const run = await createSandbox().pith([
      "wrap",
      "--",
      "sh",
      "-c",
      `ulimit -c 0; echo last; kill -${signal.slice(3)} $$`,
    ]);
    expect(run).toMatchObject({ signal, stdout: "last\n", stderr: "" });
  });

  test("127 for a missing program, and 126 for one that may not be run", async () => {
    const sandbox = createSandbox();
    const missing = await sandbox.pith(["wrap", "--", "no-such-program"]);
    expect(missing.exitCode).toBe(127);
    expect(missing.stderr).toBe("pith: no-such-program: command not found\n");
    expect((await sandbox.pith(["wrap", "--", sandbox.write("project/plain", "echo")])).exitCode).toBe(126);
  });

  test("a script without a #! line runs", async () => {
    const sandbox = createSandbox();
    const script = sandbox.write("project/bare", 'echo "ran $1"', { mode: 0o755 });
    expect((await sandbox.pith(["wrap", "--", script, "a b"])).stdout).toBe("ran a b\n");
  });

  test("pith's own usage error is 125, and runs nothing", async () => {
    const sandbox = createSandbox();
    const run = await sandbox.pith(["wrap", "--nope", "--", "touch", "ran"]);
    expect(run.exitCode).toBe(125);
    expect(run.stderr).toContain("unknown option --nope");
    expect(existsSync(join(sandbox.cwd, "ran"))).toBe(false);
  });
});

describe("what the command is given", () => {
  test("its arguments, also those that look like pith's or Bun's", async () => {
    const args = ["--", "--raw", "--help", "", "a b", "$HOME", "--version", "é"];
    expect((await createSandbox().pith(["wrap", "--", "printf", "<%s>", ...args])).stdout).toBe(`<${args.join("><")}>`);
  });

  test("stdin, of which pith reads nothing", async () => {
    const run = await createSandbox().sh("pith wrap -- bash -c 'read a; echo $a'; cat", { stdin: "one\ntwo\n" });
    expect(run.stdout).toBe("one\ntwo\n");
  });

  test("the environment, byte for byte, with nothing from the directory's .env or bunfig.toml", async () => {
    const sandbox = createSandbox();
    sandbox.write("project/.env", "PLANTED=1\n");
    sandbox.write("project/bunfig.toml", 'preload = ["./planted.ts"]\n');
    sandbox.write("project/planted.ts", 'console.log("planted")');
    const script = (prefix) => `export ODD=$'\\xff' EMPTY=; ${prefix} env | grep -av '^_=' | sort`;
    expect((await sandbox.sh(script("pith wrap --"))).bytes).toEqual((await sandbox.sh(script(""))).bytes);
  });

  test("open descriptors, as in process substitution", async () => {
    expect((await createSandbox().sh("pith wrap -- paste <(echo a) <(echo b)")).stdout).toBe("a\tb\n");
  });

  test("ignored signals, as under nohup", async () => {
    const run = await createSandbox().sh("trap '' HUP; pith wrap -- sh -c 'kill -HUP $$ $PPID; echo alive'");
    expect(run).toMatchObject({ stdout: "alive\n", exitCode: 0 });
  });
});

describe("streams", () => {
  const ALTERNATING = "for i in 1 2 3; do echo out$i; echo err$i >&2; done";

  test("keep their order when they lead to one place", async () => {
    const run = await createSandbox().sh(`pith wrap -- sh -c '${ALTERNATING}' 2>&1`);
    expect(run.stdout).toBe("out1\nerr1\nout2\nerr2\nout3\nerr3\n");
  });

  test("stay apart otherwise", async () => {
    const run = await createSandbox().pith(["wrap", "--", "sh", "-c", ALTERNATING]);
    expect(run).toMatchObject({ stdout: "out1\nout2\nout3\n", stderr: "err1\nerr2\nerr3\n" });
  });

  test("can be opened by name, whether pith writes to a socket or to a file", async () => {
    const script = "echo first; echo x > /dev/stderr; echo y | tee /dev/stdout";
    const sandbox = createSandbox();
    expect(await sandbox.pith(["wrap", "--", "sh", "-c", script])).toMatchObject({
      stdout: "first\ny\ny\n",
      stderr: "x\n",
    });
    const toFile = `pith wrap --store -- sh -c '${script}' > log 2>&1; grep -v '^pith: saved' log`;
    expect((await sandbox.sh(toFile)).stdout).toBe("first\nx\ny\ny\n");
  });

  test.concurrent("a closed reader ends the command with SIGPIPE", async () => {
    const run = await createSandbox().sh(
      "pith wrap --max-capture-bytes 100000 -- yes | head -n 1; echo ${PIPESTATUS[0]}",
    );
    expect(run).toMatchObject({ stdout: "y\n141\n", stderr: "" });
  });

  test("a reader that leaves is noticed while there is nothing to show", async () => {
    const run = await createSandbox().sh(
      "pith wrap --format json --max-capture-bytes 1 -- yes | true; echo ${PIPESTATUS[0]}",
    );
    expect(run.stdout).toBe("141\n");
  });

  test.each(["--raw", "--full", "--raw --store"])("%s passes any bytes unchanged", async (flags) => {
    const sandbox = createSandbox();
    const bytes = Buffer.concat([Buffer.from(NOISY_OUTPUT), crypto.getRandomValues(new Uint8Array(5_000_000))]);
    sandbox.write("project/data", bytes);
    expect(
      Buffer.from((await sandbox.sh(`pith wrap ${flags} -- sh -c 'dd if=data 2>/dev/null'`)).bytes).equals(bytes),
    ).toBe(true);
  });

  test("binary output passes unchanged without being asked", async () => {
    const sandbox = createSandbox();
    const bytes = Buffer.from(crypto.getRandomValues(new Uint8Array(3_000_000)));
    sandbox.write("project/data", bytes);
    sandbox.write("project/emit", "#!/bin/sh\ncat data", { mode: 0o755 });
    expect(Buffer.from((await sandbox.pith(["wrap", "--", "./emit"])).bytes).equals(bytes)).toBe(true);
  });

  test("PITH_RAW turns compaction off, in the environment or in front of the command", async () => {
    const sandbox = createSandbox();
    expect((await sandbox.pith(["wrap", "--", "bash", "-c", NOISY], { env: { PITH_RAW: "1" } })).stdout).toBe(
      NOISY_OUTPUT,
    );
    sandbox.write("project/noisy", `#!/bin/bash\n${NOISY}`, { mode: 0o755 });
    expect((await sandbox.pith(["wrap", "--", "bash", "-c", "PITH_RAW=1 ./noisy"])).stdout).toBe(NOISY_OUTPUT);
  });
});

describe("a running command", () => {
  test.each(["SIGTERM", "SIGINT"])("gets %s, and what was held is printed", async (signal) => {
    const sandbox = createSandbox();
    const trap = `trap 'echo cleaned up; exit 7' ${signal.slice(3)}`;
    const { child, output } = startWrapped(sandbox, `${trap}; echo held; touch ready; while :; do sleep 0.05; done`);
    await waitFor(() => existsSync(join(sandbox.cwd, "ready")));
    child.kill(signal);
    expect(await output.all).toBe("held\ncleaned up\n");
    expect(await child.exited).toBe(7);
  });

  test.concurrent("shows a prompt with no line end, and takes the answer", async () => {
    const { child, output } = startWrapped(createSandbox(), "printf 'Name? '; read name; echo \"hello $name\"");
    await output.until("Name? ");
    child.stdin.write("Ada\n");
    await child.stdin.end();
    expect(await output.all).toBe("Name? hello Ada\n");
  });

  test.concurrent("is compacted while it runs, and says where the original is", async () => {
    const { child, output } = startWrapped(createSandbox(), `${NOISY}; read; ${NOISY}; echo finished`);
    expect(await output.until("is being saved in")).toContain("error: record 1500 has no owner");
    await child.stdin.end();
    const text = await output.all;
    expect(text).toContain("finished\n");
    expect(text.length).toBeLessThan(5000);
    expect(readFileSync(findOriginalPath(text), "utf8")).toBe(`${NOISY_OUTPUT}${NOISY_OUTPUT}finished\n`);
  });

  test.concurrent("is still compacted if it pauses between tests", async () => {
    const passes = (range) => `for i in $(seq ${range}); do echo "tests/test_a.py::test_case_number_$i PASSED"; done`;
    const slowPasses = `for i in $(seq 12); do printf "tests/test_a.py::test_slow_$i "; sleep 0.3; echo PASSED; done`;
    const { child, output } = startWrapped(createSandbox(), `${passes(100)}; ${slowPasses}; echo "112 passed"`);
    await child.stdin.end();
    const text = await output.all;
    expect(text.match(/PASSED/g)?.length ?? 0).toBeLessThan(6);
    expect(text).toContain("112 passed\n");
  });

  test("`server &` neither keeps pith waiting nor dies with it", async () => {
    const sandbox = createSandbox();
    const server = "(until [ -e go ]; do sleep 0.05; done; echo late; echo later >&2; touch survived) &";
    const { child, output } = startWrapped(sandbox, `${server} echo started`);
    expect(await child.exited).toBe(0);
    sandbox.write("project/go", "");
    expect(await output.all).toBe("started\nlate\n");
    expect(existsSync(join(sandbox.cwd, "survived"))).toBe(true);
  });
});

describe("the original", () => {
  test("is exact, private, and named by the closing line", async () => {
    const { stdout } = await createSandbox().pith(["wrap", "--", "bash", "-c", NOISY]);
    expect(stdout).toContain("error: record 1500 has no owner\n");
    expect(stdout.length).toBeLessThan(2000);
    const path = findOriginalPath(stdout);
    expect(readFileSync(path, "utf8")).toBe(NOISY_OUTPUT);
    expect([path, dirname(path), dirname(dirname(path))].map((p) => statSync(p).mode & 0o777)).toEqual([
      0o600, 0o700, 0o700,
    ]);
  });

  test("is capped by --max-capture-bytes, while the end is still reduced and shown", async () => {
    const script = `for n in $(seq 20); do ${NOISY}; done; echo 'fatal: the very end'`;
    const { stdout } = await createSandbox().pith(["wrap", "--max-capture-bytes", "1000", "--", "bash", "-c", script]);
    expect(stdout).toContain("fatal: the very end\n");
    expect(stdout.length).toBeLessThan(20_000);
    const [, total, path] = /\[pith: capture limit reached, only the first 1000 of (\d+) bytes are in (.+)\]\n$/.exec(
      stdout,
    );
    expect(Number(total)).toBe(NOISY_OUTPUT.length * 20 + 20);
    expect(readFileSync(path, "utf8")).toBe(NOISY_OUTPUT.slice(0, 1000));
  });

  test("exists at the end even if the command has cleaned the temp directory", async () => {
    const sandbox = createSandbox();
    const { child, output } = startWrapped(sandbox, `${NOISY}; read; rm -rf "$TMPDIR"/pith-*; echo finished`);
    await output.until("is being saved in");
    await child.stdin.end();
    expect(readFileSync(findOriginalPath(await output.all), "utf8") === `${NOISY_OUTPUT}finished\n`).toBe(true);
  });

  test.skipIf(!canMountTmpfs)("leaves a small disk to the command, and then nothing is cut", async () => {
    const sandbox = createSandbox();
    sandbox.write("project/job", 'yes "the same line" | head -c 6000000; head -c 7000000 /dev/zero > "$TMPDIR/data"');
    const script = 'mount -t tmpfs -o size=8m none "$TMPDIR" && pith wrap -- sh job';
    const { bytes, exitCode } = await sandbox.run(["unshare", "--mount", "sh", "-c", script]);
    expect([exitCode, bytes.length]).toEqual([0, 6_000_000]);
  });

  test("a cap does not touch an output that is left alone", async () => {
    expect((await createSandbox().pith(["wrap", "--max-capture-bytes=3", "--", "echo", "abcdef"])).stdout).toBe(
      "abcdef\n",
    );
  });

  test("with an unwritable temp directory, nothing is cut", async () => {
    const sandbox = createSandbox();
    const run = await sandbox.pith(["wrap", "--", "bash", "-c", NOISY], {
      env: { TMPDIR: sandbox.write("a-file", "") },
    });
    expect(run).toMatchObject({ stdout: NOISY_OUTPUT, stderr: "", exitCode: 0 });
  });

  test("with a temp directory that is someone's link, nothing is cut or written there", async () => {
    const sandbox = createSandbox();
    const run = await sandbox.sh(
      `mkdir trap; ln -s "$PWD/trap" "$TMPDIR/pith-$UID"; pith wrap -- bash -c '${NOISY}'; ls trap`,
    );
    expect(run.stdout).toBe(NOISY_OUTPUT);
  });

  test.each([
    ["at once", 8],
    ["part of the way through", 1500],
  ])("with a disk that fills %s, nothing is cut", async (_, kilobytes) => {
    const sandbox = createSandbox();
    // The output arrives at once, so that no timed flush precedes the full disk.
    const output = sandbox.write("output", NOISY_OUTPUT.repeat(25));
    sandbox.write("project/job", `#!/bin/sh\nexec cat ${output}\n`, { mode: 0o755 });
    const run = await sandbox.sh(`ulimit -f ${kilobytes}; pith wrap -- ./job`);
    expect(run.stdout === NOISY_OUTPUT.repeat(25)).toBe(true);
    expect(run.exitCode).toBe(0);
  });
});

describe("reporting", () => {
  test("--trace names the inner command, and why output was left alone", async () => {
    const sandbox = createSandbox();
    sandbox.write("project/a.txt", NOISY_OUTPUT);
    const run = await sandbox.pith(["wrap", "--trace", "--", "bash", "-c", "cat a.txt"]);
    expect(run.stdout).toBe(NOISY_OUTPUT);
    expect(run.stderr).toMatch(/command: cat a\.txt\n.*rules: none.*\n.*left alone: .*read/);
  });

  test("--trace names the pass behind each cut", async () => {
    const { stderr } = await createSandbox().pith(["wrap", "--trace", "--", "bash", "-c", NOISY]);
    expect(stderr).toContain("pith: cut lines 3-1500: summarize-similar\n");
  });

  test("--format json gives one report and keeps the exit status", async () => {
    const run = await createSandbox().pith(["wrap", "--format", "json", "--", "bash", "-c", `${NOISY}; exit 3`]);
    const report = JSON.parse(run.stdout);
    expect([run.exitCode, report.exitCode, report.stats.rawChars]).toEqual([3, 3, NOISY_OUTPUT.length]);
    expect(findOriginalPath(report.inlineText)).toBe(report.rawRef.path);
  });

  test("a wrong setting is named with its file, and the command runs", async () => {
    const sandbox = createSandbox();
    const file = sandbox.write("home/.config/pith/settings.json", '{"compact": {"budget": "lots"}}');
    const run = await sandbox.pith(["wrap", "--", "echo", "ran"]);
    expect(run).toMatchObject({ stdout: "ran\n", exitCode: 0 });
    expect(run.stderr).toContain(`${file}: compact.budget must be a whole number`);
  });
});
