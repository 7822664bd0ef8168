import { basename, dirname } from "pathe";
import { fs } from "./fs.ts";
import { getTempDirectory } from "./paths.ts";

/**
 * Returns each path at which pith's temp directory may be. A host's sandbox keeps the system's temp directory, or uses
 * a direct subdirectory of that or of /tmp.
 */
export function listTempDirectoryCandidates(): string[] {
  const name = basename(getTempDirectory());
  return [...new Set([dirname(getTempDirectory()), "/tmp"])]
    .flatMap((root) => [root, ...listDirectory(root).map((entry) => `${root}/${entry}`)])
    .map((directory) => `${directory}/${name}`);
}

function listDirectory(directory: string): string[] {
  try {
    return fs.readdirSync(directory);
  } catch {
    return [];
  }
}
