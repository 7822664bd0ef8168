import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";

/** Programs that tests and benchmarks install for themselves. Ignored by git. */
export const CACHE = join(import.meta.dir, "../../.cache");

/** A program from conda-forge, installed on first use: `installCondaProgram("nvim", "nvim")`. */
export function installCondaProgram(spec, program) {
  const prefix = join(CACHE, "conda", spec.replace(/\W+/g, "-"));
  const path = join(prefix, "bin", program);
  if (existsSync(path)) return path;
  if (!Bun.which("micromamba")) throw new Error(`${program} comes from conda-forge: install micromamba first`);
  const install = Bun.spawnSync(
    ["micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", spec],
    { env: { ...process.env, HOME: join(CACHE, "conda"), MAMBA_ROOT_PREFIX: join(CACHE, "conda", "root") } },
  );
  if (!install.success) throw new Error(`Could not install ${spec}:\n${install.stderr}`);
  return path;
}

/** Puts this machine's Node and npm in a directory for a `PATH`, without the programs that lie beside them. */
export function linkNode(directory) {
  mkdirSync(directory, { recursive: true });
  for (const name of ["node", "npm", "npx"]) symlinkSync(Bun.which(name), join(directory, name));
  return directory;
}

/** The command that the benchmarks compare pith with. */
export const TOKENJUICE = [Bun.which("node"), join(import.meta.dir, "../../node_modules/.bin/tokenjuice")];
