import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "pathe";

export const ROOT = join(import.meta.dir, "..");
export const BINARY = join(ROOT, "dist", process.platform === "win32" ? "pith.exe" : "pith");

const FLAGS = [
  "--compile",
  "--format=esm",
  // Each lazy import becomes its own chunk, so a call loads only the code that it runs.
  "--splitting",
  "--minify",
  // Leaves out Bun's own tools, which are nearly half of it. Every API stays, since plugins load at run time.
  "--trim",
  "--trim-locales=en",
  // pith starts inside other people's repositories: their bunfig.toml would run code, and their .env change settings.
  "--no-compile-autoload-bunfig",
  "--no-compile-autoload-dotenv",
];

/** Machine code. A call is too short for a JIT to warm up, so this halves it. Bun makes it only for its own system. */
const AHEAD_OF_TIME = ["--aot", "--aot-allow-code-from-disk", "--min-chunk-size=16384"];

/** Most calls end before JIT compilation pays off, so its thresholds are raised. */
const BYTECODE = ["--bytecode", "--compile-jit-policy=8", "--min-chunk-size=65536"];

/** Compiles pith for this machine, or onto another system's Bun. `BUILD_BYTECODE=1` builds here as for another system. */
export async function compileBinary(outfile: string, cross?: { target: string; runtime: string }): Promise<void> {
  const crossFlags = cross ? [`--target=${cross.target}`, `--compile-executable-path=${cross.runtime}`] : [];
  const flags = [...FLAGS, ...crossFlags, ...(cross || process.env.BUILD_BYTECODE ? BYTECODE : AHEAD_OF_TIME)];
  await Bun.$`${process.execPath} build ${flags} src/main.ts --outfile ${outfile}`.cwd(ROOT).quiet();
  rewriteFile(outfile);
}

/** Linux caches a file that was written in one go in larger pages, as it does a download. That saves 1 ms a start. */
export function rewriteFile(binary: string): void {
  writeFileSync(`${binary}.new`, readFileSync(binary), { mode: 0o755 });
  renameSync(`${binary}.new`, binary);
}
