import { dirname } from "pathe";
import { fs } from "../system/fs.ts";
import { readText } from "../system/io.ts";
import { getStateDirectory, getTempDirectory } from "../system/paths.ts";
import { isOwnedDirectory } from "../system/private-directory.ts";
import { listTempDirectoryCandidates } from "../system/sandbox-directories.ts";
import { type Activity, type ActivityKind, getActivityFileName } from "./activity.ts";

export function readLatestActivity(hostName: string, kind: ActivityKind): Activity | undefined {
  return listActivityFiles(hostName, kind)
    .flatMap((path): Activity[] => {
      try {
        return fs.lstatSync(path).isFile() ? [JSON.parse(readText(path))] : [];
      } catch {
        // A hook is replacing the file.
        return [];
      }
    })
    .sort((a, b) => b.time - a.time)[0];
}

/** Calls made before a change to the host's set-up say nothing about the new one. */
export function clearActivity(hostName: string): void {
  for (const kind of ["event", "output"] as const) {
    for (const path of listActivityFiles(hostName, kind)) fs.rmSync(path, { force: true });
  }
}

/** A host's sandbox may use a subdirectory of the temp directory as its own. */
function listActivityFiles(hostName: string, kind: ActivityKind): string[] {
  // Only the directories under this TMPDIR: the files are not named after the state directory, as spools are.
  const tempRoot = dirname(getTempDirectory());
  return [getStateDirectory(), ...listTempDirectoryCandidates().filter((path) => path.startsWith(`${tempRoot}/`))]
    .map((directory) => `${directory}/${getActivityFileName(hostName, kind)}`)
    .filter((path) => fs.existsSync(path) && isOwnedDirectory(dirname(path)));
}
