import { fs } from "./fs.ts";

/** Creates a directory with mode 0700. Throws if `path` exists and is not a directory that this user owns. */
export function ensurePrivateDirectory(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) fs.mkdirSync(path, { recursive: true, mode: 0o700 });
  // The temp directory is shared: another user can create `path` first, as a directory or a symlink.
  if (!isOwnedDirectory(path)) throw new Error(`${path} is not a directory that the current user owns`);
  if (process.getuid && fs.lstatSync(path).mode & 0o077) fs.chmodSync(path, 0o700);
  return path;
}

export function isOwnedDirectory(path: string): boolean {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && (!process.getuid || stats.uid === process.getuid());
}
