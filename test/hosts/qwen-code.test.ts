import { expect, test } from "bun:test";
import { defineAdapterSuite } from "./adapter-suite.ts";
import driver from "./drivers/qwen-code.ts";
import { createHostSandbox, shell } from "./harness/index.ts";
import { defineHostSuite, expectCompacted, writeJob } from "./harness/suite.ts";

defineHostSuite(driver);

await defineAdapterSuite(driver, {
  notice: (path) => `Tool output was too large and has been truncated.\nThe full output has been saved to: ${path}\n`,
  except: { "session end": "the host sends none when headless" },
});

test("a compacted passing command is recorded as a success, and each call is counted once", async () => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  await sandbox.install("--with", "preview");
  const { results } = await sandbox.drive([shell("./job 120 0"), shell("./job 120 3")]);
  results.forEach(expectCompacted);

  const { stdout } = await sandbox.sh("cat ~/.qwen/projects/*/chats/*.jsonl");
  const statuses = Bun.JSONL.parse(stdout).flatMap((row) => row.toolCallResult?.status ?? []);
  expect(statuses).toEqual(["success", "error"]);
  expect((await sandbox.pith(["stats", "--format", "json"])).stdout).toMatch(/"outputs": ?2\b/);
});
