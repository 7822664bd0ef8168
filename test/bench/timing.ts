import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rewriteFile } from "../../release/compile.ts";

// Benchmarks run outside `bun test`, so they make their own temp directory for test/support/pith.ts.
const scratch = mkdtempSync(join(tmpdir(), "pb-"));
process.env.TMPDIR = scratch;
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A compiled Bun program that does nothing: the least that any call can cost. */
export async function buildEmptyProgram() {
  const directory = join(scratch, "empty");
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "empty.ts"), "");
  await Bun.build({
    entrypoints: [join(directory, "empty.ts")],
    bytecode: true,
    compile: { outfile: join(directory, "empty"), autoloadDotenv: false, autoloadBunfig: false },
  });
  // As pith is, or the page cache would favour pith.
  rewriteFile(join(directory, "empty"));
  return join(directory, "empty");
}

/** A case for `compare` that runs a whole process, which must end with `exitCode`. */
export function createProcessTimer(argv, { exitCode = 0, ...options } = {}) {
  return () => {
    const run = Bun.spawnSync(argv, { stdin: "ignore", stdout: "pipe", stderr: "pipe", ...options });
    if (run.exitCode !== exitCode) throw new Error(`${argv.join(" ")} exited with ${run.exitCode}: ${run.stderr}`);
    return run;
  };
}

/**
 * Times the cases in turn, round after round, so that all meet the same machine. Returns each one's median in
 * milliseconds. A case is a function, or `{ before, run }` where `before` is not timed.
 */
export async function compareTimings(cases, { rounds = 60, warmup = 3 } = {}) {
  const times = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = -warmup; round < rounds; round++) {
    for (const [name, timed] of Object.entries(cases)) {
      await timed.before?.();
      const start = performance.now();
      await (timed.run ?? timed)();
      if (round >= 0) times[name].push(performance.now() - start);
    }
  }
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}
