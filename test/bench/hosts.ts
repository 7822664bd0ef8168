// What a user feels: a hundred short commands in a real host, with pith and without.
import { createHostSandbox, DRIVERS, shell } from "../hosts/harness/index.ts";
import { printRows } from "./speed-inputs.ts";

const COMMAND_COUNT = 100;
const ROUND_COUNT = 3;

/** Returns the milliseconds for each command, from the model's first request to its last. */
async function timeCommands(sandbox) {
  const times = [];
  const steps = Array.from({ length: COMMAND_COUNT + 1 }, (_, index) => () => {
    times.push(performance.now());
    return shell(`echo ${index}`);
  });
  await sandbox.drive(steps);
  if (times.length <= COMMAND_COUNT) throw new Error(`the host stopped after ${times.length} commands`);
  return (times.at(-1) - times[0]) / COMMAND_COUNT;
}

const rows = [];
for (const name of ["claude-code", "codex", "opencode"]) {
  const [bare, withPith] = [createHostSandbox(DRIVERS[name]), createHostSandbox(DRIVERS[name])];
  await withPith.install();
  const rounds = [];
  for (let round = 0; round < ROUND_COUNT; round++)
    rounds.push([await timeCommands(bare), await timeCommands(withPith)]);
  const [bareMs, pithMs] = [0, 1].map(
    (side) => rounds.map((round) => round[side]).sort((a, b) => a - b)[ROUND_COUNT >> 1],
  );
  rows.push([name, bareMs, pithMs, pithMs / bareMs]);
}
printRows([["A short command in", "ms without pith", "ms with pith", "ratio"], ...rows]);
