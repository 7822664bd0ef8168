import type { Stats } from "node:fs";
import { fs } from "../system/fs.ts";
import { getRemainingMs, runGit, runGitAsync, splitFields } from "./git.ts";
import type { IgnoreRules } from "./ignore.ts";
import { hasSecretName } from "./secrets.ts";
import type { State, Store } from "./store.ts";
import {
  createCachedLstat,
  getFileStamp,
  isPermitted,
  isStagingPath,
  type Lstat,
  listChildren,
  listParents,
  type RawPath,
  resolveRawPath,
} from "./work-tree.ts";

export type SkipReason =
  "too large" | "secret-looking name" | "nested repository" | "unreadable" | "special file" | "name that git refuses";

/** How the work tree differs from the store's index. */
export interface Scan {
  /** New or touched files, to be stored. */
  files: Map<RawPath, Stats>;
  /** In the index, and deleted from the work tree. */
  gone: RawPath[];
  /** To be removed from the index although the path exists, or so that git reads it again. */
  evicted: RawPath[];
  /** With these three, the index accounts for everything in the work tree. */
  skipped: [path: RawPath, reason: SkipReason, stamp: string][];
  ignored: RawPath[];
  folders: RawPath[];
  lstat: Lstat;
}

export interface ScanOptions {
  index: string;
  recent: State["recent"];
  rules: IgnoreRules;
  maxFileBytes: number;
  /** Stored regardless of ignore rules, names and sizes. */
  pinned: RawPath[];
}

export async function scanWorkTree(store: Store, options: ScanOptions): Promise<Scan> {
  const { index, recent, rules, maxFileBytes } = options;
  const pinned = new Set(options.pinned.flatMap((path) => [...listParents(path), path]));
  // Neither command applies ignore rules. A directory that holds nothing stored is one entry, and is not entered.
  const touchedPromise = runGitAsync(store, ["diff-files", "--name-only", "-z"], { index });
  const othersPromise = (async () => runGit(store, ["ls-files", "--others", "--directory", "-z"], { index }))();
  const [touchedList, othersList] = await Promise.all([touchedPromise, othersPromise]);
  const lstat = createCachedLstat(store.root);
  const touched = new Set(splitFields(touchedList));
  const racyPaths = recent.flatMap(([path, ctime]) =>
    touched.has(path) || lstat(path)?.ctimeMs === ctime ? [] : path,
  );
  const indexed = [...touched, ...racyPaths];
  const found: Scan = { files: new Map(), gone: [], evicted: racyPaths, skipped: [], ignored: [], folders: [], lstat };

  /** Records `path` in the scan, and returns its children if it is a directory to enter. */
  function visitPath(path: RawPath): RawPath[] {
    getRemainingMs(store);
    const stats = lstat(path);
    if (!stats) return [];
    const reason = getSkipReason(path, stats);
    if (reason) found.skipped.push([path, reason, stats.isDirectory() ? "" : getFileStamp(stats)]);
    else if (!stats.isDirectory()) found.files.set(path, stats);
    else found.folders.push(path);
    return stats.isDirectory() && !reason ? listChildren(store.root, path) : [];
  }

  function getSkipReason(path: RawPath, stats: Stats): SkipReason | undefined {
    // `update-index` would skip these without an error.
    const isRefused = /(^|\/)\.git$/i.test(path) || (stats.isSymbolicLink() && /(^|\/)\.gitmodules$/i.test(path));
    if (isRefused) return "name that git refuses";
    if (stats.isSymbolicLink()) return undefined;
    const file = resolveRawPath(store.root, path);
    if (stats.isDirectory()) {
      if (!isPermitted(file, fs.constants.R_OK | fs.constants.X_OK)) return "unreadable";
      return lstat(`${path}/.git`) ? "nested repository" : undefined;
    }
    if (!stats.isFile()) return "special file";
    if (hasSecretName(path) && !pinned.has(path)) return "secret-looking name";
    if (stats.size > maxFileBytes && !pinned.has(path)) return "too large";
    return isPermitted(file, fs.constants.R_OK) ? undefined : "unreadable";
  }

  const others = splitFields(othersList).map((path) => (path.endsWith("/") ? path.slice(0, -1) : path));
  // A file in a directory that cannot be entered has not been deleted.
  const existingParents = new Set(
    indexed.flatMap((path) => (lstat(path) ? [] : (listParents(path).findLast(lstat) ?? []))),
  );
  const locked = [...existingParents].filter(
    (path) => lstat(path)?.isDirectory() && !isPermitted(resolveRawPath(store.root, path), fs.constants.X_OK),
  );
  for (let level = [...new Set([...others, ...locked, ...indexed.filter(lstat)])]; level.length > 0;) {
    const ignored = (await rules.filterIgnored(level)).difference(pinned);
    for (const path of level.filter(isStagingPath)) ignored.add(path);
    found.ignored = found.ignored.concat([...ignored]);
    level = level.filter((path) => !ignored.has(path)).flatMap(visitPath);
  }

  for (const path of touched) {
    if (found.files.has(path)) continue;
    // git refuses to look for a file beyond a symlink, so it can be told of a removal only within a real directory.
    const slash = path.lastIndexOf("/");
    const isPlainlyGone = !lstat(path) && (slash < 0 || lstat(path.slice(0, slash))?.isDirectory());
    (isPlainlyGone ? found.gone : found.evicted).push(path);
  }
  return found;
}
