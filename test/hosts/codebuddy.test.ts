import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { defineAdapterSuite } from "./adapter-suite.ts";
import driver from "./drivers/codebuddy.ts";
import { createHostSandbox, shell, write } from "./harness/index.ts";
import { defineHostSuite, expectCompacted, ORIGINAL } from "./harness/suite.ts";
import { defineMcpSpillSuite } from "./mcp-spill-suite.ts";

defineHostSuite(driver);
defineMcpSpillSuite(driver, 80_000);

const run = await defineAdapterSuite(driver, {
  notice: (path) => `<persisted-output>\nOutput too large (50KB). Full output saved to: ${path}\n\n`,
  options: {
    allow: ["Bash", "Write(a.txt)", "Edit(a.txt)"],
    denyRules: ["Write(guarded.allow)", "Edit(guarded.allow)"],
  },
  more: (sandbox) => ({
    bothStreams: shell("./job 300 0; ./job 301 0 >&2"),
    accepted: write(`${sandbox.cwd}/c.allow`, "yes\n"),
    unlisted: write(`${sandbox.cwd}/unlisted.txt`, "no\n"),
    guarded: write(`${sandbox.cwd}/guarded.allow`, "no\n"),
  }),
  except: { "session end": "the host sends none when headless" },
});

test("two streams that are too long only together are read from the spill file", () => {
  expectCompacted(run.results.bothStreams);
  expect(run.results.bothStreams.text).toContain("record 00301");
});

test("accepting an edit answers the host's question, but not a deny rule", () => {
  const exist = ["c.allow", "unlisted.txt", "guarded.allow"].map((name) => existsSync(run.file(name)));
  expect(exist).toEqual([true, false, false]);
});

test("the limit follows BASH_MAX_OUTPUT_LENGTH, and a refused or stopped call is not an unknown format", async () => {
  const sandbox = createHostSandbox(driver);
  sandbox.merge("home/.codebuddy/settings.json", { env: { BASH_MAX_OUTPUT_LENGTH: "3000" } });
  await sandbox.install();
  const steps = [shell("seq 5000"), shell("true", { run_in_background: true }), shell("sleep 9", { timeout: 1000 })];
  const { results } = await sandbox.drive(steps);
  expect(results[0].text).toMatch(ORIGINAL);
  expect(results[0].text.length).toBeLessThan(3100);
  expect((await sandbox.pith(["doctor", "codebuddy"])).exitCode).toBe(0);
});
