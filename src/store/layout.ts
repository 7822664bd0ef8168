import { join } from "pathe";
import { fs } from "../system/fs.ts";
import { getTempDirectory } from "../system/paths.ts";
import { isOwnedDirectory } from "../system/private-directory.ts";

// An original is <temp>/<hour since the epoch>/<six digits>. A directory for each hour lets originals expire without a
// scan, and digits cost the model the fewest tokens.

/** An id of the usual length, for estimating the size of a closing line. */
export const PLACEHOLDER_ID = "000000-000000";
export const HOUR_MS = 3_600_000;
/** In each hour's directory: one `IndexEntry` per line, oldest first. */
export const INDEX_FILE = "index.jsonl";
/** In each hour's directory: one byte for every `USAGE_UNIT_BYTES` saved, so that appending adds and `stat` sums. */
export const USAGE_FILE = "gauge";
export const USAGE_UNIT_BYTES = 4096;

export interface IndexEntry {
  version: 1;
  id: string;
  /** Milliseconds since the epoch. */
  time: number;
  bytes: number;
  /** Its first 200 characters, with secrets masked. */
  command: string;
  exitCode?: number;
  /** The statistics count its saving, and no host's hook will see a read of it. */
  unwatched?: boolean;
  /** It is a pruned result, which stays until its lease ends. */
  leased?: boolean;
}

export function getOriginalPath(id: string): string {
  return join(getTempDirectory(), id.replace("-", "/"));
}

/** Returns the hours that have a directory, oldest first. */
export function listSavedHours(): number[] {
  if (!isOwnedDirectory(getTempDirectory())) return [];
  return fs
    .readdirSync(getTempDirectory())
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .sort((a, b) => a - b);
}

export function getHourDirectory(hour: number): string {
  return join(getTempDirectory(), String(hour));
}

/** A lease is a modification time in the future, which temp directory cleaners respect too. The margin is for clock skew. */
export function isLeased(modifiedMs: number): boolean {
  return modifiedMs > Date.now() + 60_000;
}
