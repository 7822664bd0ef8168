import type { Stats } from "node:fs";
import { getErrorCode } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { basename, dirname, join, resolve } from "../system/native-path.ts";

/** A path from the work tree's root, with one character for each byte, because a name need not be UTF-8. */
export type RawPath = string;

export function toRawBytes(raw: string): Buffer {
  return Buffer.from(raw, "latin1");
}

export function resolveRawPath(root: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), toRawBytes(path)]);
}

/** Returns the absolute `file`, which need not exist, relative to `root`. Undefined if it is outside. */
export function toRawPath(root: string, file: string): RawPath | undefined {
  const realPath = resolveSymlinks(file);
  if (!`${realPath}/`.startsWith(`${root}/`)) return undefined;
  return Buffer.from(realPath.slice(root.length + 1)).toString("latin1");
}

function resolveSymlinks(file: string): string {
  if (fs.existsSync(file)) return resolve(fs.realpathSync(file));
  return dirname(file) === file ? file : join(resolveSymlinks(dirname(file)), basename(file));
}

/** Returns whether `path` is one of `paths` or under one. The root is the empty path. Default: every path. */
export function isWithinPaths(path: RawPath, paths: RawPath[] = [""]): boolean {
  return paths.some((prefix) => prefix === "" || path === prefix || path.startsWith(`${prefix}/`));
}

/** Returns `path` for display: unchanged if it is safe to print, and otherwise quoted as git does. */
export function formatRawPath(path: RawPath): string {
  const text = toRawBytes(path).toString();
  if (!/[\p{C}"\\\uFFFD]/u.test(text)) return text;
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  return `"${path.replace(/["\\]/g, "\\$&").replace(/[^ -~]/g, octal)}"`;
}

/** Outermost first. */
export function listParents(path: RawPath): RawPath[] {
  const parents: RawPath[] = [];
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) parents.push(path.slice(0, end));
  return parents;
}

export function listChildren(root: string, directory: RawPath): RawPath[] {
  return fs.readdirSync(resolveRawPath(root, directory), "latin1").map((name) => `${directory}/${name}`);
}

export function isPermitted(file: Buffer, access: number): boolean {
  try {
    fs.accessSync(file, access);
    return true;
  } catch {
    return false;
  }
}

export type Lstat = (path: RawPath) => Stats | undefined;

/** Returns a caching `lstat` that follows no symlink in a parent, which could leave the work tree. */
export function createCachedLstat(root: string): Lstat {
  const seen = new Map<RawPath, Stats | undefined>();
  return function lstat(path) {
    if (!seen.has(path)) {
      const slash = path.lastIndexOf("/");
      const isReachable = slash < 0 || lstat(path.slice(0, slash))?.isDirectory();
      seen.set(path, isReachable ? tryLstat(resolveRawPath(root, path)) : undefined);
    }
    return seen.get(path);
  };
}

function tryLstat(file: Buffer): Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (["EACCES", "ENOTDIR", "ENAMETOOLONG"].includes(getErrorCode(error) ?? "")) return undefined;
    throw error;
  }
}

/** Differs once a file is written or replaced. */
export function getFileStamp(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : "";
}

export function getStampSize(stamp: string): number {
  return Number(stamp.split(":")[1] ?? 0);
}

/** The temporary file that undo renames to `path`. It is in the same directory, since a rename cannot cross file systems. */
export function getStagingPath(path: RawPath): RawPath {
  return `${path.slice(0, path.lastIndexOf("/") + 1)}.pith-undo.tmp`;
}

export function isStagingPath(path: RawPath): boolean {
  return path === getStagingPath(path);
}
