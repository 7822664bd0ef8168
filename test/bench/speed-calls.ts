import { join } from "node:path";
import { createSandbox, PITH, ROOT } from "../support/pith.ts";
import { TOKENJUICE } from "../support/tools.ts";
import { buildHookCall, buildPithCall, printRows, TEST_RUNS } from "./speed-inputs.ts";
import { buildEmptyProgram, compareTimings, createProcessTimer } from "./timing.ts";

const sandbox = createSandbox();
const inSandbox = { cwd: sandbox.cwd, env: sandbox.env };
const payload = (name) => Bun.file(join(ROOT, "test/fixtures/payloads", name));
await sandbox.pith(["install", "claude-code", "codebuddy"]);

// The script that Claude Code gives its shell, with and without what pith's session hook adds to it.
const envFile = sandbox.write("env.sh", "");
await sandbox.run([PITH, "hook", "claude-code"], {
  env: { CLAUDE_ENV_FILE: envFile },
  stdin: await payload("claude-code/SessionStart.json").text(),
});
const hostScript = (added, command) =>
  `${added}\n: && shopt -u extglob 2>/dev/null || true && eval '${command}' < /dev/null && pwd -P >| ${sandbox.tmp}/claude-0-cwd`;
const delegationScript = await Bun.file(envFile).text();
if (!(await sandbox.sh(hostScript(delegationScript, 'seq -f "line %g" 9000'))).stdout.includes("[pith: full output")) {
  throw new Error("The in-shell route did not take the benchmark's script");
}

const request = Bun.file(
  sandbox.write(
    "request.json",
    JSON.stringify({ toolName: "exec", ...TEST_RUNS[0], combinedText: TEST_RUNS[0].output }),
  ),
);
const empty = createProcessTimer([await buildEmptyProgram()], inSandbox);
const ms = await compareTimings(
  {
    empty,
    idle: buildPithCall(sandbox, ["hook", "claude-code"], { stdin: payload("claude-code/PreToolUse.edit.json") }),
    small: buildHookCall(sandbox, { command: "git status", output: "nothing to commit\n" }, { compacts: false }),
    wrap: buildPithCall(sandbox, ["wrap", "--", "true"]),
    shell: createProcessTimer(["bash", "-c", hostScript("", "true")], inSandbox),
    inShell: createProcessTimer(["bash", "-c", hostScript(delegationScript, "true")], inSandbox),
    ...Object.fromEntries(TEST_RUNS.map((call, index) => [index, buildHookCall(sandbox, call, { compacts: true })])),
    reduceJson: buildPithCall(sandbox, ["reduce-json"], { stdin: request }),
    ...Object.fromEntries(["--help", "doctor", "hosts", "ls"].map((name) => [name, buildPithCall(sandbox, [name])])),
  },
  { rounds: 100 },
);
const versus = await compareTimings(
  {
    wrap: buildPithCall(sandbox, ["wrap", "--", "true"]),
    theirWrap: createProcessTimer([...TOKENJUICE, "wrap", "--", "true"], inSandbox),
    reduceJson: buildPithCall(sandbox, ["reduce-json"], { stdin: request }),
    theirReduceJson: createProcessTimer([...TOKENJUICE, "reduce-json"], { ...inSandbox, stdin: request }),
  },
  { rounds: 20 },
);

const compacting = TEST_RUNS.map((_, index) => ms[index]);
const formatRow = (name, time) => [name, time, time / ms.empty];
printRows([
  ["Call", "ms", "x empty"],
  formatRow("an empty Bun program", ms.empty),
  formatRow("a hook with nothing to do", ms.idle),
  formatRow("a hook on a short output, which it counts and leaves", ms.small),
  formatRow("wrap -- true", ms.wrap),
  formatRow("the in-shell route around true, less the shell alone", ms.inShell - ms.shell),
  formatRow(
    `a hook compacting 30 KB of test output, mean of ${compacting.length}`,
    compacting.reduce((a, b) => a + b) / compacting.length,
  ),
  formatRow("the slowest of those", Math.max(...compacting)),
  formatRow("reduce-json on one of those", ms.reduceJson),
  ...["--help", "doctor", "hosts", "ls"].map((name) => formatRow(name, ms[name])),
]);
console.log();
printRows([
  ["Beside tokenjuice", "pith ms", "tokenjuice ms", "x faster"],
  ["wrap -- true", versus.wrap, versus.theirWrap, versus.theirWrap / versus.wrap],
  ["reduce-json", versus.reduceJson, versus.theirReduceJson, versus.theirReduceJson / versus.reduceJson],
]);
