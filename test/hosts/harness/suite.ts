import { beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createHostSandbox, shell } from "./index.ts";

export const CAUSE = "error: connection refused by the ledger database";
/** The closing line of a compacted output, and in it the path of the original. */
export const ORIGINAL = /\[pith: full output in (.+?)\]/g;
/** Runs what a driver gives to wait until its host has read a script's output. `$1` is the last record's number. */
export const AFTER_JOB = `eval "\${AFTER_JOB-}"`;

/**
 * Writes `./job LINES STATUS`, which prints a passing test of 50 bytes on each line, with the cause in the middle if it fails.
 * It ends by running `$AFTER_JOB`.
 */
export function writeJob(sandbox) {
  const script = `#!/bin/sh
echo "$*" >> '${sandbox.cwd}/runs'
awk -v lines="$1" -v status="$2" 'BEGIN { for (i = 1; i <= lines; i++) {
  printf "test worker: copied record %05d to archive ... ok\\n", i
  if (status != 0 && i == int(lines / 2)) print "${CAUSE}"
} }'
${AFTER_JOB}
exit "$2"
`;
  sandbox.write("project/job", script, { mode: 0o755 });
  /** How often the job ran with these arguments. */
  return (args) =>
    readFileSync(join(sandbox.cwd, "runs"), "utf8")
      .split("\n")
      .filter((line) => line === args).length;
}

export function expectCompacted({ text }) {
  expect(text.match(ORIGINAL) ?? text).toHaveLength(1);
  expect(text.length).toBeLessThan(2500);
}

export function expectWhole({ text }, lines) {
  expect(text).not.toContain("[pith");
  expect(text.match(/copied record/g)).toHaveLength(lines);
}

/**
 * What must hold inside every host. `options` go to the driver, `install` to `pith install`, and `except` gives, by the
 * name of a case, why this host cannot pass it.
 */
export function defineHostSuite(driver, { title = driver.name, options = {}, install = [], except = {} } = {}) {
  const sandbox = createHostSandbox(driver, { binary: `it's a "tool"/pith` });
  const runsOf = writeJob(sandbox);
  const source = Array.from({ length: 100 }, (_, index) => `const value${index} = ${index};`).join("\n");
  let results;

  const cases = {
    passing() {
      expectCompacted(results.passing);
      expect(driver.exitStatus(results.passing)).toBe(0);
      expect(runsOf("120 0")).toBe(1);
    },
    failing() {
      expectCompacted(results.failing);
      expect(results.failing.text).toContain(CAUSE);
      expect(driver.exitStatus(results.failing)).toBe(3);
      expect(runsOf("120 3")).toBe(1);
    },
    "long passing"() {
      expectCompacted(results.longPassing);
      expect(results.longPassing.text).toContain("record 02400");
    },
    "error in the middle"() {
      expectCompacted(results.longFailing);
      expect(results.longFailing.text).toContain(CAUSE);
      expect(driver.exitStatus(results.longFailing)).toBe(4);
    },
    "saved original"() {
      const [[, path]] = results.longFailing.text.matchAll(ORIGINAL);
      expect(readFileSync(path, "utf8").match(/copied record/g)).toHaveLength(2400);
    },
    "exact read"() {
      expect(results.read.text).toContain(source);
    },
    "deny rule"() {
      expect(existsSync(join(sandbox.cwd, "allowed"))).toBe(true);
      expect(existsSync(join(sandbox.cwd, "denied"))).toBe(false);
    },
    "deleted binary"() {
      expectWhole(results.deletedPassing, 100);
      expectWhole(results.deletedFailing, 100);
      expect([results.deletedPassing, results.deletedFailing].map(driver.exitStatus)).toEqual([0, 5]);
      expect([runsOf("100 0"), runsOf("100 5")]).toEqual([1, 1]);
    },
  };

  describe(`${title}: what the model receives`, () => {
    beforeAll(async () => {
      sandbox.write("project/source.js", `${source}\n`);
      await sandbox.install(...install);
      const steps = {
        passing: shell("./job 120 0"),
        failing: shell("./job 120 3"),
        longPassing: shell("./job 2400 0"),
        longFailing: shell("./job 2400 4"),
        read: shell("cat source.js"),
        allowed: shell("mkdir allowed"),
        // Last, since a refusal ends the run in some hosts.
        denied: shell("touch denied"),
      };
      results = (await sandbox.drive(steps, { deny: ["touch"], ...options })).results;
      rmSync(sandbox.binary);
      const after = { deletedPassing: shell("./job 100 0"), deletedFailing: shell("./job 100 5") };
      Object.assign(results, (await sandbox.drive(after, options)).results);
    });

    for (const name of Object.keys(except)) if (!cases[name]) throw new Error(`There is no case "${name}"`);
    for (const [name, check] of Object.entries(cases)) {
      if (except[name]) test.skip(`${name} (${except[name]})`, check);
      else test(name, check);
    }
  });
}
