import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import driver from "./drivers/droid.ts";
import { createHostSandbox, shell } from "./harness/index.ts";
import { defineHostSuite, expectCompacted, expectWhole, writeJob } from "./harness/suite.ts";

defineHostSuite(driver);

const ownHooks = { SessionStart: [{ hooks: [{ type: "command", command: "touch ~/own-hook-ran" }] }] };

test.each([
  ["settings.json", { hooks: ownHooks }],
  ["hooks/hooks.json", ownHooks],
])("droid: the user's hooks in %s go on running", async (file, content) => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  sandbox.merge(`home/.factory/${file}`, content);
  await sandbox.install();

  expectCompacted((await sandbox.drive([shell("./job 200 3")])).results[0]);
  expect(existsSync(join(sandbox.home, "own-hook-ran"))).toBe(true);
});

test("droid: a background command runs untouched, and a denylisted one still needs approval", async () => {
  const sandbox = createHostSandbox(driver);
  writeJob(sandbox);
  sandbox.merge("home/.factory/settings.json", { commandDenylist: ["touch"] });
  await sandbox.install();
  const { results } = await sandbox.drive([
    shell("./job 100 0; env > env; mkdir ended", { fireAndForget: true }),
    shell("until [ -d ended ]; do sleep 0.1; done"),
    shell("touch denied"),
  ]);

  expectWhole({ text: readFileSync(results[0].text.match(/^Output: (.*)/m)[1], "utf8") }, 100);
  expect(readFileSync(join(sandbox.cwd, "env"), "utf8")).not.toMatch(/^(PITH_|BASH_ENV)/m);
  expect(existsSync(join(sandbox.cwd, "denied"))).toBe(false);
});
