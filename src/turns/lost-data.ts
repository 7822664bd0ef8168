// A file that a turn added may be the last copy of something that was never stored, as after `gzip data.csv`.

import { fs } from "../system/fs.ts";
import { readSnapshot } from "./snapshot.ts";
import type { Store } from "./store.ts";
import type { Turn } from "./transition.ts";
import {
  createCachedLstat,
  formatRawPath,
  getStampSize,
  isPermitted,
  isStagingPath,
  type RawPath,
  resolveRawPath,
} from "./work-tree.ts";

const CACHE_PATH =
  /(^|\/)(node_modules|__pycache__|\.?venv|\.(tox|gradle|next|nuxt|turbo|git|idea|DS_Store)|\.[\w-]*cache|[^/]*(\.(py[co]|sw[a-p])|~))$/;
/** Every build modifies these, so only the removal of a whole one counts. */
const BUILD_DIRECTORY = /(^|\/)(dist|build|target|out|obj|coverage)$/;

/** Returns a clause that names something unstored that has been, or may have been, removed since one of `turns` began. */
export function findLostData(store: Store, turns: Turn[]): string | undefined {
  const lstat = createCachedLstat(store.root);
  const startTimeByDirectory = new Map<RawPath, number>();
  for (const { spans, started } of turns) {
    for (const { from } of spans) {
      const { skipped, ignored } = readSnapshot(store, from);
      for (const [path, reason = "ignored", stamp = ""] of [...skipped, ...ignored.map((path) => [path] as const)]) {
        if (reason === "special file" || isStagingPath(path) || CACHE_PATH.test(path)) continue;
        const stats = lstat(path);
        const subject = `${formatRawPath(path)} (${reason})`;
        if (!stats) return `${subject} was removed and cannot be restored`;
        const isEmptied = !stamp && stats.size === 0 && stats.mtimeMs >= started;
        if (stats.isFile() && (isEmptied || stats.size < getStampSize(stamp)))
          return `${subject} was truncated and cannot be restored`;
        if (stats.isDirectory() && !startTimeByDirectory.has(path)) startTimeByDirectory.set(path, started);
      }
    }
  }
  for (const [directory, startTime] of startTimeByDirectory) {
    const modified = findModifiedDirectory(store.root, directory, startTime);
    if (modified) return `a file may have been removed from ${formatRawPath(modified)}, which is not stored`;
  }
  return undefined;
}

/** No snapshot lists the files of an unstored directory, but removing one sets the modification time of its parent. */
function findModifiedDirectory(root: string, directory: RawPath, startTime: number): RawPath | undefined {
  const file = resolveRawPath(root, directory);
  if (CACHE_PATH.test(directory) || BUILD_DIRECTORY.test(directory)) return undefined;
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isDirectory() || !isPermitted(file, fs.constants.R_OK | fs.constants.X_OK)) return undefined;
  if (stats.mtimeMs >= startTime) return directory;
  for (const name of fs.readdirSync(file, "latin1")) {
    const modified = findModifiedDirectory(root, `${directory}/${name}`, startTime);
    if (modified) return modified;
  }
  return undefined;
}
