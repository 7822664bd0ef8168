// Times `pith prune-json` on 1 MB of history, and on ten times that, against an empty program.
import { applyStubs, createExchange, createRead } from "../prune/support.ts";
import { NOISY_OUTPUT } from "../support/outputs.ts";
import { createSandbox, PITH } from "../support/pith.ts";
import { printRows } from "./speed-inputs.ts";
import { buildEmptyProgram, compareTimings, createProcessTimer } from "./timing.ts";

const sandbox = createSandbox();

const createResults = (count) =>
  Array.from({ length: count }, (_, index) =>
    index % 4 === 0
      ? createExchange(`run${index}`, { toolName: "exec", command: `./job ${index}` }, NOISY_OUTPUT.slice(0, 6000))
      : createRead(`read${index}`),
  ).flat();

/** Stands for the text that a long conversation accumulates and pruning never touches. */
const createPrompts = (count) =>
  Array.from({ length: count }, () => ({ role: "user", text: NOISY_OUTPUT.slice(0, 9000) }));

function createCase(messages) {
  const path = sandbox.write(`${crypto.randomUUID()}.json`, JSON.stringify({ host: "pi", messages }));
  const run = createProcessTimer([PITH, "prune-json", path], { cwd: sandbox.cwd, env: sandbox.env });
  const { replacements } = JSON.parse(run().stdout.toString());
  const megabytes = Math.round(Bun.file(path).size / 1e6);
  return { name: `${megabytes} MB of history, ${replacements.length} results pruned`, run, replacements };
}

const all = createCase(createResults(160));
const pruned = applyStubs(createResults(160), Object.fromEntries(all.replacements.map(({ id, text }) => [id, text])));
const cases = [
  createCase([...createPrompts(100), ...pruned]),
  createCase([...createPrompts(90), ...createResults(36), ...createPrompts(1)]),
  all,
  createCase([...createPrompts(1100), ...pruned]),
];
const { empty, ...timings } = await compareTimings({
  empty: createProcessTimer([await buildEmptyProgram()]),
  ...Object.fromEntries(cases.map(({ name, run }) => [name, run])),
});
printRows([["prune-json", "ms", "x empty"], ...Object.entries(timings).map(([name, ms]) => [name, ms, ms / empty])]);
