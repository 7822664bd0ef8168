import { basename, dirname, isAbsolute, resolve } from "pathe";

/**
 * Returns the host's spill file if `path` is directly in `directory` and matches `namePattern`. A command can print a
 * notice that names any file, so no path is read without this check.
 */
export function resolveSpillFile(path: unknown, directory: string, namePattern: RegExp): { file: string } | undefined {
  if (typeof path !== "string" || !isAbsolute(path) || !isAbsolute(directory)) return undefined;
  // The resolved path is also the one that is read: `link/..` would lead elsewhere on disk.
  const file = resolve(path);
  return dirname(file) === resolve(directory) && namePattern.test(basename(file)) ? { file } : undefined;
}

/** Returns the temp directory of a host that runs on Node. */
export function getSystemTempDirectory(): string {
  return process.getBuiltinModule("node:os").tmpdir();
}
