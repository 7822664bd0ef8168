// A command that prints and then hangs: the model must get what it printed before the host's timeout or yield.
import { expect, test } from "bun:test";
import { createHostSandbox, DRIVERS, shell } from "./harness/index.ts";

const HANGING_SCRIPT = `#!/bin/sh
seq 300 | awk '{ print "=== RUN   Test" $1; print "--- PASS: Test" $1 " (0.00s)" }'
echo "connecting to the ledger on port 5432"
sleep 0.4
seq 301 400 | awk '{ print "=== RUN   Test" $1; print "--- PASS: Test" $1 " (0.00s)" }'
echo "=== RUN   TestDeadlock"
exec sleep 20
`;

test.each([
  ["claude-code", { timeout: 3000 }, { env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1" } }],
  ["codex", { yield_time_ms: 2000 }, { direct: true }],
  ["droid", { timeout: 3 }, {}],
])("%s shows the output of a command that hangs", async (host, toolArguments, options) => {
  const sandbox = createHostSandbox(DRIVERS[host]);
  sandbox.write("project/suite", HANGING_SCRIPT, { mode: 0o755 });
  await sandbox.install();
  const [{ text }] = (await sandbox.drive([shell("./suite", toolArguments)], options)).results;

  expect(text).toContain("connecting to the ledger on port 5432\n");
  expect(text).toContain("[pith: 100 passing tests, lines 602-801]\n=== RUN   TestDeadlock");
  expect(text).toContain("[pith: full output is being saved in ");
});
