import { join } from "pathe";
import { fs } from "../system/fs.ts";
import { getStateDirectory } from "../system/paths.ts";
import { ensurePrivateDirectory } from "../system/private-directory.ts";
import type { IndexEntry } from "./layout.ts";

// A stub names a file in the temp directory, which hosts' sandboxes can read, but which many systems empty at a restart.
// So each pruned result is also appended to <state>/pruned/<hour>.jsonl. The file's modification time is its lease.

export interface Backup extends IndexEntry {
  text: string;
}

export function getBackupDirectory(): string {
  return join(getStateDirectory(), "pruned");
}

export function getBackupPath(hour: string): string {
  return `${getBackupDirectory()}/${hour}.jsonl`;
}

export function appendBackups(hour: string, backups: Backup[], expiry: Date): void {
  ensurePrivateDirectory(getStateDirectory());
  ensurePrivateDirectory(getBackupDirectory());
  // The leading newline ends a line that a full disk left incomplete.
  const text = backups.map((backup) => `\n${JSON.stringify(backup)}`).join("");
  fs.appendFileSync(getBackupPath(hour), `${text}\n`, { mode: 0o600 });
  fs.utimesSync(getBackupPath(hour), new Date(), expiry);
}

/** Returns the backups of those `ids` that have one. All of them are of `hour`. */
export function readBackups(hour: string, ids: Set<string>): Backup[] {
  if (!fs.existsSync(getBackupPath(hour))) return [];
  return fs
    .readFileSync(getBackupPath(hour), "utf8")
    .split("\n")
    .flatMap((line) => Bun.JSONL.parseChunk(`${line}\n`).values as Backup[])
    .filter(({ id }) => ids.has(id));
}

export function removeExpiredBackups(): void {
  if (!fs.existsSync(getBackupDirectory())) return;
  for (const name of fs.readdirSync(getBackupDirectory())) {
    const path = join(getBackupDirectory(), name);
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    // Another process may be between its append and its lease.
    if (stats && stats.mtimeMs < Date.now() - 60_000) fs.rmSync(path, { force: true });
  }
}
