import { afterEach, beforeEach, describe, expect, setSystemTime, test } from "bun:test";
import { appendFileSync, existsSync, mkdtempSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { logFault, readFaults } from "../../src/store/faults.ts";
import { listOriginals } from "../../src/store/list.ts";
import { OriginalFile } from "../../src/store/original.ts";
import { selectLines } from "../../src/store/select.ts";
import { findOriginalPath, NOISY, NOISY_OUTPUT } from "../support/outputs.ts";
import { createSandbox } from "../support/pith.ts";
import { getPropertyOptions } from "../support/properties.ts";

describe("the store", () => {
  const { TMPDIR } = process.env;
  beforeEach(() => {
    process.env.TMPDIR = mkdtempSync(join(TMPDIR, "store"));
    process.env.XDG_STATE_HOME = process.env.TMPDIR;
  });
  afterEach(() => {
    process.env.TMPDIR = TMPDIR;
    delete process.env.XDG_STATE_HOME;
    setSystemTime();
  });

  function startOriginal(byteCount, limits) {
    const original = new OriginalFile({ maxCaptureBytes: 1e9, keepHours: 48, keepBytes: 1e9, ...limits });
    original.append(Buffer.alloc(byteCount, "x"));
    return original;
  }

  function saveOriginal(byteCount, limits, command = "make") {
    const original = startOriginal(byteCount, limits);
    original.commit({ command, exitCode: 0 });
    return original;
  }

  test("the largest originals are evicted first, and never that of a running command", () => {
    const limits = { keepBytes: 20_000_000 };
    const small = saveOriginal(10_000, limits);
    const running = startOriginal(9_000_000, limits);
    const large = saveOriginal(8_000_000, limits);
    const newest = saveOriginal(5_000_000, limits);
    expect([small, running, large, newest].map(({ path }) => existsSync(path))).toEqual([true, true, false, true]);
  });

  test("the original of a killed command is evicted like any other", () => {
    const limits = { keepBytes: 10_000_000 };
    const killed = startOriginal(9_000_000, limits);
    utimesSync(killed.path, 0, Date.now() / 1000 - 3600);
    saveOriginal(2_000_000, limits);
    expect(existsSync(killed.path)).toBe(false);
  });

  test.each([
    ["mysql -u app -pswordfish shop", "mysql -u app -p*** shop"],
    ["API_TOKEN=swordfish npm test", "API_TOKEN=*** npm test"],
    ["psql postgres://app:swordfish@db/shop", "psql postgres://app:***@db/shop"],
    ["curl -H 'Authorization: swordfish' x", "curl -H 'Authorization: ***' x"],
    ["mkdir -p build && make", "mkdir -p build && make"],
  ])("the index stores `%s` as `%s`", (command, expected) => {
    saveOriginal(1, {}, command);
    expect([...listOriginals()][0].command).toBe(expected);
  });
  test("a save removes what is past its age, and nothing younger", () => {
    const saveAt = (time) => {
      setSystemTime(new Date(time));
      return saveOriginal(10).path;
    };
    const paths = ["2030-01-01T09:59Z", "2030-01-01T10:59Z", "2030-01-03T10:58Z"].map(saveAt);
    expect(paths.map(existsSync)).toEqual([false, true, true]);
  });

  test("the total stays near its limit, and the newest survives even if it is larger", () => {
    const limits = { keepBytes: 1_000_000 };
    for (let count = 0; count < 300; count++) saveOriginal(10_000, limits);
    const total = [...listOriginals()].reduce((sum, { bytes }) => sum + bytes, 0);
    expect(total).toBeGreaterThan(500_000);
    expect(total).toBeLessThan(1_070_000);
    const large = saveOriginal(2_000_000, limits);
    expect([...listOriginals()].map(({ id }) => id)).toEqual([large.id]);
  });

  test("a truncated line in the index hides nothing else", () => {
    const first = saveOriginal(1);
    appendFileSync(join(dirname(first.path), "index.jsonl"), '{"version":1,"i\n');
    const second = saveOriginal(1);
    expect([...listOriginals()].map(({ id }) => id)).toEqual([second.id, first.id]);
  });

  test("the fault log is bounded and keeps the latest", () => {
    for (let count = 0; count < 1000; count++) logFault("host", new Error(`${count} ${"x".repeat(400)}`));
    const faults = readFaults();
    expect(faults.length).toBeLessThan(400);
    expect(faults.at(-1).message).toStartWith("999 ");
  });
});

test("a range of lines is exact, however the file is read", async () => {
  const bytes = fc.uint8Array({ min: 9, max: 13, maxLength: 60 });
  await fc.assert(
    fc.property(fc.array(bytes), fc.integer({ min: 1, max: 9 }), fc.nat(9), (chunks, first, more) => {
      const lines = Buffer.concat(chunks)
        .toString()
        .split(/(?<=\n)/);
      const selected = Buffer.concat([...selectLines(chunks, [first, first + more])]).toString();
      expect(selected).toBe(lines.slice(first - 1, first + more).join(""));
    }),
    getPropertyOptions(),
  );
});

test("ls lists an original, and cat gives it back by id or by path", async () => {
  const sandbox = createSandbox();
  const path = findOriginalPath((await sandbox.pith(["wrap", "--", "bash", "-c", `${NOISY}; exit 4`])).stdout);
  const [entry] = JSON.parse((await sandbox.pith(["ls", "--format", "json"])).stdout);
  expect(entry).toMatchObject({ path, bytes: NOISY_OUTPUT.length, exitCode: 4 });
  expect((await sandbox.pith(["ls"])).stdout).toContain(entry.id);
  expect((await sandbox.pith(["cat", entry.id])).stdout).toBe(NOISY_OUTPUT);
  expect((await sandbox.pith(["cat", path, "--lines", "2-3"])).stdout).toBe(
    (await sandbox.run(["sed", "-n", "2,3p", path])).stdout,
  );
  expect((await sandbox.pith(["cat", entry.id, "--grep", "^error"])).stdout).toBe(
    "1501:error: record 1500 has no owner\n",
  );
  expect((await sandbox.pith(["wrap", "--", "grep", "record", path])).stdout).toBe(NOISY_OUTPUT);
});

test.each([
  [["../../etc/passwd"], "is not the id of an original"],
  [["1-2"], "it may have expired"],
])("cat %p says what is wrong", async (args, message) => {
  const run = await createSandbox().pith(["cat", ...args]);
  expect(run).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining(message) });
});

test("pith cat counts against what wrap saved, and leaves other originals to the hook that made them", async () => {
  const sandbox = createSandbox();
  const wrapped = findOriginalPath((await sandbox.pith(["wrap", "--", "bash", "-c", NOISY])).stdout);
  const reduced = findOriginalPath((await sandbox.pith(["reduce"], { stdin: NOISY_OUTPUT })).stdout);
  for (const path of [wrapped, reduced]) await sandbox.pith(["cat", path, "--lines", "1-50"]);
  const { total } = JSON.parse((await sandbox.pith(["stats", "--format", "json"])).stdout);
  expect(total).toMatchObject({ shortened: 1, wentBack: 1, reads: 1 });
  expect(total.readTokens).toBeGreaterThan(300);
});
