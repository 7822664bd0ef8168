import type { Scan } from "./scan.ts";
import { listParents, type RawPath } from "./work-tree.ts";

/** The permission bits, of which git keeps only one. */
export interface Modes {
  /** Those of most files. Executables and directories add `x` wherever it has `r`. */
  usual: number;
  /** A directory's path ends in a slash. */
  unusual: [path: RawPath, mode: number][];
}

export const PERMISSION_BITS = 0o7777;

export function updateModes(last: Modes | undefined, { files, gone, evicted, folders, lstat }: Scan): Modes {
  const usual = last?.usual ?? findMostCommonMode(files);
  const unusual = new Map(last?.unusual);
  const paths = [...files.keys(), ...gone, ...evicted];
  const recordMode = (key: RawPath, mode: number | undefined, isExecutable: boolean): void => {
    if (mode === undefined || (mode & PERMISSION_BITS) === getDefaultMode(usual, isExecutable)) unusual.delete(key);
    else unusual.set(key, mode & PERMISSION_BITS);
  };
  for (const path of paths) {
    const stats = files.get(path);
    recordMode(path, stats?.isFile() ? stats.mode : undefined, ((stats?.mode ?? 0) & 0o100) !== 0);
  }
  for (const directory of new Set([...folders, ...paths.flatMap(listParents)])) {
    const stats = lstat(directory);
    recordMode(`${directory}/`, stats?.isDirectory() ? stats.mode : undefined, true);
  }
  return { usual, unusual: [...unusual] };
}

export function getDefaultMode(usual: number, isExecutable: boolean): number {
  return isExecutable ? usual | ((usual & 0o444) >> 2) : usual;
}

/** The files, not directories, whose listed modes differ. */
export function findChangedModes(a: Modes, b: Modes): RawPath[] {
  const [first, second] = [new Map(a.unusual), new Map(b.unusual)];
  const paths = new Set([...first.keys(), ...second.keys()]);
  return [...paths].filter((path) => !path.endsWith("/") && first.get(path) !== second.get(path));
}

function findMostCommonMode(files: Scan["files"]): number {
  const plain = [...files.values()].filter((stats) => stats.isFile());
  const groups = [...Map.groupBy(plain, ({ mode }) => mode & 0o666)];
  return groups.sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? 0o644;
}
