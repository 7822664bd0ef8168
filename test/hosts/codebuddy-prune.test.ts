import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import driver from "./drivers/codebuddy.ts";
import { buildTerminalCommand } from "./harness/claude-code-terminal.ts";
import { createHostSandbox, say, shell } from "./harness/index.ts";
import { createReadSteps, defineModSuite, listResults, listStubs } from "./mod-suite.ts";

const options = {
  env: {
    CODEBUDDY_AUTO_COMPACT_WINDOW: "100000",
    CODEBUDDY_AUTOCOMPACT_PCT_OVERRIDE: "80",
    // The mod is a plugin in a local marketplace.
    CODEBUDDY_DISABLE_PLUGIN_INSTALLS: "",
  },
  modelOptions: { countsTokens: true },
};

// See the limits in docs/hosts/codebuddy.md.
defineModSuite(driver, options, { keepsStubsInFork: false, cooldownMs: 35_000 });

const interactiveDriver = {
  ...driver,
  start(context) {
    const { argv, env } = driver.start(context);
    context.merge("home/.codebuddy/settings.json", { trustedDirectories: [context.cwd] });
    return { argv: buildTerminalCommand(argv.toSpliced(argv.indexOf("-p"), 2), "for agents", context), env };
  },
};

test("codebuddy: the terminal interface loads the mod", async () => {
  const sandbox = createHostSandbox(interactiveDriver);
  await sandbox.install("--with", "prune");
  const steps = [...createReadSteps(sandbox, 24), say("the answer")];
  const { requests } = await sandbox.drive(steps, {
    ...options,
    pauseSeconds: 8,
    inputs: [["read the files", "the answer"]],
  });
  expect(listStubs(requests.at(-1)).length).toBeGreaterThan(0);
});

test("codebuddy: the call that the host discards at a compaction has not run", async () => {
  const sandbox = createHostSandbox(driver);
  await sandbox.install("--with", "prune", "--without", "compact");
  const steps = Array.from({ length: 26 }, (_, index) =>
    shell(`echo ${index} >> runs; seq -f 'row %g of ${index}' 800`),
  );
  const { requests } = await sandbox.drive(steps, options);
  const runCount = readFileSync(join(sandbox.cwd, "runs"), "utf8").trim().split("\n").length;
  expect(listStubs(requests.at(-1)).length).toBeGreaterThan(0);
  expect(listResults(requests.at(-1))).toHaveLength(runCount);
});
