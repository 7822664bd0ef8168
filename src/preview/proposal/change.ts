import { fs } from "../../system/fs.ts";
import { basename, dirname, join, resolve } from "../../system/native-path.ts";

/** A file, or for a shell command perhaps a directory, that a call will change. */
export interface Mark {
  path: string;
  status: "modified" | "created" | "deleted";
}

/** A mark, with the file's current and proposed content. The content of a missing file is "". */
export interface Change extends Mark {
  before: string;
  after: string;
  movedFrom?: string;
  /** Why there is no diff. */
  notice?: string;
  /** The edit does not match the file, so `before` and `after` are only the edit's own text. */
  excerpt?: boolean;
}

/** Returns `path` as Neovim reports it: absolute, with symbolic links in its directories resolved. */
export function resolveEditPath(cwd: string, path: string): string {
  const absolute = resolve(cwd, path);
  return join(resolveRealDirectory(dirname(absolute)), basename(absolute));
}

/** The directory need not exist yet. */
export function resolveRealDirectory(path: string): string {
  try {
    return resolve(fs.realpathSync.native(path));
  } catch {
    return dirname(path) === path ? path : join(resolveRealDirectory(dirname(path)), basename(path));
  }
}

export function isWithinDirectory(directory: string, path: string): boolean {
  return path === directory || path.startsWith(directory.endsWith("/") ? directory : `${directory}/`);
}

/** True for a dangling link too. */
export function pathExists(path: string): boolean {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}
