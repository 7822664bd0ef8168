import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { defineAdapterSuite } from "./adapter-suite.ts";
import driver from "./drivers/copilot-cli.ts";
import { createHostSandbox, shell, tool } from "./harness/index.ts";
import { CAUSE, defineHostSuite, expectCompacted, writeJob } from "./harness/suite.ts";

defineHostSuite(driver);

const whenTold = (command) => `until [ -e go ]; do sleep 0.1; done; ${command}`;

const run = await defineAdapterSuite(driver, {
  notice: (path) => `Output too large to read at once (50 KB). Saved to: ${path}\n`,
  more: (sandbox) => ({
    slowJob: shell(whenTold("./job 2400 7"), { mode: "async", shellId: "job" }),
    slowRead: shell(whenTold("head -100 secret.txt"), { mode: "async", shellId: "read" }),
    tell: shell("touch go"),
    // The command is looked up in the transcript, which the host writes with a short delay.
    async recorded() {
      while ((await sandbox.sh('grep -qs "touch go" ~/.copilot/session-state/*/events.jsonl')).exitCode)
        await Bun.sleep(100);
    },
    job: tool("read_bash", { shellId: "job", delay: 60 }),
    read: tool("read_bash", { shellId: "read", delay: 60 }),
  }),
});

test("output that is fetched later is compacted, unless it is a file read", () => {
  expectCompacted(run.results.job);
  expect(run.results.job.text).toContain(CAUSE);
  expect(driver.exitStatus(run.results.job)).toBe(7);
  expect(run.results.read.text).toContain("INFO all is well\n".repeat(99));
});

test("with VS Code's hooks beside its own, a command is not rewritten and a turn is recorded once", async () => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  await sandbox.install("--with", "turns");
  await sandbox.pith(["install", "vscode-copilot", "--rewrite", "--with", "preview,turns"]);
  expect(readFileSync(`${sandbox.home}/.copilot/hooks/pith-vscode.json`, "utf8")).toContain("PreToolUse");
  await sandbox.sh("git init -q && pith turns on");
  const { results } = await sandbox.drive([shell("./job 120 3"), shell("touch denied")], { deny: ["touch"] });
  expectCompacted(results[0]);
  expect(existsSync(`${sandbox.cwd}/denied`)).toBe(false);
  const { stdout } = await sandbox.pith(["turns", "--format", "json"]);
  expect(stdout.match(/"host": ?"[^"]*"/g)).toEqual([expect.stringContaining("copilot-cli")]);
});
