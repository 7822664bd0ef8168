import { fs } from "../system/fs.ts";
import { writeAll } from "../system/io.ts";
import { getTempDirectory } from "../system/paths.ts";
import { ensurePrivateDirectory } from "../system/private-directory.ts";
import { appendBackups, type Backup, getBackupPath, readBackups, removeExpiredBackups } from "./backups.ts";
import { logFault } from "./faults.ts";
import { getHourDirectory, getOriginalPath, HOUR_MS, INDEX_FILE } from "./layout.ts";
import { listOriginals } from "./list.ts";
import { createFile, createHourDirectory } from "./original.ts";

// The originals of pruned results. Each has a lease, which a conversation renews for as long as it names the original.

export type LeasedText = Pick<Backup, "command" | "exitCode" | "text">;

/** Saves all of `items` and returns their paths, or saves none and throws. */
export function saveLeasedOriginals(items: LeasedText[], leaseMs: number): string[] {
  const time = Date.now();
  const hour = Math.floor(time / HOUR_MS);
  const directory = getHourDirectory(hour);
  if (!fs.existsSync(directory)) removeExpiredLeases();
  createHourDirectory(directory);
  const expiry = new Date(time + leaseMs);
  const paths: string[] = [];
  let backups: Backup[];
  try {
    backups = items.map(({ text, command, exitCode }) => {
      const [id, fd] = createFile(hour, directory);
      paths.push(getOriginalPath(id));
      const bytes = writeLeasedFile(fd, text, expiry);
      return { version: 1, id, time, bytes, command, exitCode, leased: true, text };
    });
    appendIndexEntries(directory, backups);
  } catch (error) {
    for (const path of paths) fs.rmSync(path, { force: true });
    throw error;
  }
  try {
    appendBackups(String(hour), backups, expiry);
  } catch (error) {
    logFault("prune-json", error);
  }
  return paths;
}

/**
 * Extends the lease of each original to `leaseMs` from now, and restores any that the system has deleted. Returns the
 * size in bytes of those that exist.
 */
export function renewLeases(ids: string[], leaseMs: number): Map<string, number> {
  const sizes = new Map<string, number>();
  if (ids.length === 0) return sizes;
  ensurePrivateDirectory(getTempDirectory());
  const expiry = new Date(Date.now() + leaseMs);
  for (const [hour, hourIds] of Map.groupBy(ids, (id) => id.slice(0, id.indexOf("-")))) {
    const missingIds = new Set<string>();
    for (const id of hourIds) {
      const size = renewLease(getOriginalPath(id), expiry);
      if (size === undefined) missingIds.add(id);
      else sizes.set(id, size);
    }
    renewLease(getBackupPath(hour), expiry);
    if (missingIds.size === 0) continue;
    for (const { id, bytes } of restoreOriginals(hour, missingIds, expiry)) sizes.set(id, bytes);
  }
  return sizes;
}

/** Returns the file's size, or undefined if it does not exist. */
function renewLease(path: string, expiry: Date): number | undefined {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats && stats.mtimeMs < expiry.getTime() - HOUR_MS) fs.utimesSync(path, new Date(), expiry);
  return stats?.size;
}

function restoreOriginals(hour: string, ids: Set<string>, expiry: Date): Backup[] {
  const backups = readBackups(hour, ids);
  if (backups.length === 0) return [];
  const directory = getHourDirectory(Number(hour));
  createHourDirectory(directory);
  for (const { id, text } of backups) {
    // The rename is atomic, so a partial write never has the original's path.
    const temporaryPath = `${directory}/restoring-${process.pid}`;
    writeLeasedFile(fs.openSync(temporaryPath, "w", 0o600), text, expiry);
    fs.renameSync(temporaryPath, getOriginalPath(id));
  }
  appendIndexEntries(directory, backups);
  return backups;
}

/** Closes `fd`, and returns the number of bytes written. */
function writeLeasedFile(fd: number, text: string, expiry: Date): number {
  const bytes = Buffer.from(text);
  try {
    writeAll(fd, bytes);
    fs.futimesSync(fd, new Date(), expiry);
  } finally {
    fs.closeSync(fd);
  }
  return bytes.length;
}

function appendIndexEntries(directory: string, backups: Backup[]): void {
  const lines = backups.map((backup) => `${JSON.stringify({ ...backup, text: undefined })}\n`);
  fs.appendFileSync(`${directory}/${INDEX_FILE}`, lines.join(""), { mode: 0o600 });
}

/** Eviction removes them too, but it runs only when compaction saves an original. */
function removeExpiredLeases(): void {
  for (const { leased, path } of listOriginals()) {
    const stats = leased && fs.statSync(path, { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now()) fs.rmSync(path, { force: true });
  }
  removeExpiredBackups();
}
