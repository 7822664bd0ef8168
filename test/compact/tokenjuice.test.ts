// tokenjuice's command lines and requests, run through both programs.
import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createSandbox, PITH, ROOT } from "../support/pith.ts";

const OUTPUT = readFileSync(join(ROOT, "test/corpus/go-test-verbose-failures-panic/output.txt"), "utf8");
const REQUEST = { toolName: "exec", command: "cd app && go test -v ./...", combinedText: OUTPUT, exitCode: 1 };

describe.each([
  ["pith", [PITH]],
  ["tokenjuice", [process.execPath, join(ROOT, "node_modules/tokenjuice/dist/cli/main.js")]],
])("%s", (_name, program) => {
  const sandbox = createSandbox();
  const go = sandbox.write("go", `#!/bin/sh\ncat ${sandbox.write("output", OUTPUT)}\nexit $STATUS\n`, { mode: 0o755 });
  const runProgram = (args, options?) => sandbox.run([...program, ...args], options);
  const runWrap = (flags, status = 0) =>
    runProgram(["wrap", ...flags, "--", go, "test", "-v"], { env: { STATUS: `${status}` } });

  test("wrap --source and --no-stats run the command and shorten its output", async () => {
    const { stdout, exitCode } = await runWrap(["--source", "ci", "--no-stats"], 3);
    expect(exitCode).toBe(3);
    expect(stdout.length).toBeWithin(1, OUTPUT.length / 2);
  });

  test("wrap --keep-failures shortens only a success", async () => {
    expect(await runWrap(["--keep-failures"], 3)).toMatchObject({ stdout: OUTPUT, exitCode: 3 });
    expect((await runWrap(["--keep-failures"])).stdout.length).toBeWithin(1, OUTPUT.length / 2);
  });

  test("wrap --tee prints the output and then its shortened form", async () => {
    const { stdout } = await runWrap(["--tee"]);
    expect(stdout).toStartWith(OUTPUT);
    expect(stdout.length).toBeWithin(OUTPUT.length + 1, OUTPUT.length * 1.5);
    expect((await runWrap(["--tee", "--keep-failures"], 1)).stdout).toBe(OUTPUT);
  });

  test("wrap --max-inline-chars sets the budget", async () => {
    expect((await runWrap(["--max-inline-chars", "600"])).stdout.length).toBeWithin(1, 800);
  });

  test("reduce takes --raw, --no-omit, --classifier and --source-command", async () => {
    expect((await runProgram(["reduce", "--raw"], { stdin: OUTPUT })).stdout).toBe(OUTPUT);
    const { stdout } = await runProgram(["reduce", "--no-omit", "--source-command", "make"], { stdin: OUTPUT });
    expect(stdout).toContain("=== RUN   TestRotate/unicode");
    const flags = ["--classifier", "tests/go-test", "--format", "json"];
    const report = JSON.parse((await runProgram(["reduce", ...flags], { stdin: OUTPUT })).stdout);
    expect(report.classification.matchedReducer).toBe("tests/go-test");
  });

  test("reduce-json takes storeDir and cwd, and answers with every field", async () => {
    const storeDir = join(sandbox.root, "store");
    const options = { store: true, storeDir, cwd: sandbox.cwd, recordStats: false };
    const report = JSON.parse(
      (await runProgram(["reduce-json"], { stdin: JSON.stringify({ input: REQUEST, options }) })).stdout,
    );
    expect(report).toMatchObject({
      previewText: expect.stringContaining("FAIL"),
      facts: {},
      compaction: { authoritative: true },
      rawRef: { storage: "file" },
      classification: { matchedVia: "effective" },
    });
    expect(report.rawRef.path).toStartWith(storeDir);
    expect(readFileSync(report.rawRef.path, "utf8")).toBe(OUTPUT);
  });

  test("doctor hooks and verify --fixtures are accepted", async () => {
    for (const args of [
      ["doctor", "hooks"],
      ["verify", "--fixtures"],
    ]) {
      expect(await runProgram(args, { env: { PATH: "/usr/bin:/bin" } })).toMatchObject({ stderr: "" });
    }
  });
});

test("reduce-json returns a file tool's result exactly", async () => {
  const stdin = JSON.stringify({ toolName: "read", combinedText: OUTPUT });
  expect(JSON.parse((await createSandbox().pith(["reduce-json"], { stdin })).stdout).inlineText).toBe(OUTPUT);
});

test("--source names the caller in the statistics", async () => {
  const sandbox = createSandbox();
  await sandbox.pith(["wrap", "--source", "nightly", "echo", "x"]);
  expect((await sandbox.pith(["stats", "--by-source"])).stdout).toContain("nightly");
});

test("--no-stats records nothing, and recordStats records a request", async () => {
  const sandbox = createSandbox();
  const log = join(sandbox.home, ".local/state/pith/stats/log.jsonl");
  await sandbox.pith(["wrap", "--no-stats", "echo", "x"]);
  expect(existsSync(log)).toBe(false);
  await sandbox.pith(["reduce-json"], { stdin: JSON.stringify({ input: REQUEST, options: { recordStats: true } }) });
  expect(existsSync(log)).toBe(true);
});
