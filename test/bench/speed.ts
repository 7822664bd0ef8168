// bun run bench:speed [calls|large|awkward|prune|preview|turns|stats|hosts…]: whole processes of the compiled binary, as ratios.
import { cpus } from "node:os";
import "./timing.ts";

const PARTS = {
  calls: "./speed-calls.ts",
  large: "./speed-large.ts",
  awkward: "./speed-awkward.ts",
  prune: "./speed-prune.ts",
  preview: "./preview.ts",
  turns: "./turns.ts",
  stats: "./stats.ts",
  hosts: "./hosts.ts",
};

console.log(`${cpus().length} x ${cpus()[0].model}, ${process.platform} ${process.arch}, Bun ${Bun.version}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  if (!PARTS[name]) throw new Error(`No part "${name}"; choose from ${Object.keys(PARTS).join(", ")}`);
  console.log();
  await import(PARTS[name]);
}
