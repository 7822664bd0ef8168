import { join } from "pathe";
import { incrementCount } from "../system/collections.ts";
import { fs } from "../system/fs.ts";
import { readText } from "../system/io.ts";
import { removeExpiredBackups } from "./backups.ts";
import {
  getHourDirectory,
  HOUR_MS,
  INDEX_FILE,
  isLeased,
  listSavedHours,
  USAGE_FILE,
  USAGE_UNIT_BYTES,
} from "./layout.ts";

export interface Retention {
  keepHours: number;
  keepBytes: number;
}

/** A running command touches its original every minute. One that is not indexed and is older than this was killed. */
const ACTIVE_TIMEOUT_MS = 10 * 60_000;
/** Evicting down to this share of `keepBytes` makes the next eviction distant. */
const TARGET_USAGE_SHARE = 0.75;

interface StoredFile {
  path: string;
  directory: string;
  units: number;
  modifiedMs: number;
  /** Its command is still running, or a conversation holds a lease on it. */
  isInUse: boolean;
}

/**
 * Removes the originals older than `keepHours`, and then the largest ones while the total exceeds `keepBytes`.
 * `currentPath`, leased originals and the originals of running commands stay.
 */
export function evictOriginals({ keepHours, keepBytes }: Retention, currentPath?: string): void {
  removeExpiredBackups();
  const oldestKeptHour = Math.floor(Date.now() / HOUR_MS) - keepHours;
  const directories: string[] = [];
  for (const hour of listSavedHours()) {
    const directory = getHourDirectory(hour);
    if (hour >= oldestKeptHour || !removeExpiredDirectory(directory, currentPath)) directories.push(directory);
  }
  const countUnits = (directory: string): number =>
    fs.statSync(join(directory, USAGE_FILE), { throwIfNoEntry: false })?.size ?? 0;
  if (directories.reduce((sum, directory) => sum + countUnits(directory), 0) * USAGE_UNIT_BYTES <= keepBytes) return;

  // Leased originals cannot be evicted, so counting them would evict all the others.
  const files = directories
    .flatMap((directory) => listStoredFiles(directory, currentPath))
    .filter(({ modifiedMs }) => !isLeased(modifiedMs));
  const unitsByDirectory = new Map(directories.map((directory) => [directory, 0]));
  let excessUnits =
    files.reduce((sum, { units }) => sum + units, 0) - (keepBytes * TARGET_USAGE_SHARE) / USAGE_UNIT_BYTES;
  for (const { path, directory, units, isInUse } of files.sort(
    (a, b) => b.units - a.units || a.modifiedMs - b.modifiedMs,
  )) {
    if (excessUnits > 0 && !isInUse) {
      fs.rmSync(path, { force: true });
      excessUnits -= units;
    } else incrementCount(unitsByDirectory, directory, units);
  }
  for (const [directory, units] of unitsByDirectory)
    fs.writeFileSync(join(directory, USAGE_FILE), Buffer.alloc(units), { mode: 0o600 });
}

/** Returns false if an original that is in use kept the directory. */
function removeExpiredDirectory(directory: string, currentPath: string | undefined): boolean {
  const files = listStoredFiles(directory, currentPath);
  if (files.some(({ isInUse }) => isInUse)) {
    for (const { path, isInUse } of files) if (!isInUse) fs.rmSync(path, { force: true });
    return false;
  }
  fs.rmSync(directory, { recursive: true, force: true });
  return true;
}

function listStoredFiles(directory: string, currentPath: string | undefined): StoredFile[] {
  const indexPath = join(directory, INDEX_FILE);
  const indexedNames = new Set(fs.existsSync(indexPath) ? readText(indexPath).match(/(?<="id":"\d+-)\d+/g) : []);
  return fs.readdirSync(directory).flatMap((name) => {
    const path = join(directory, name);
    const stats = /^\d+$/.test(name) ? fs.statSync(path, { throwIfNoEntry: false }) : undefined;
    if (!stats) return [];
    const isInUse =
      path === currentPath ||
      isLeased(stats.mtimeMs) ||
      (!indexedNames.has(name) && Date.now() - stats.mtimeMs < ACTIVE_TIMEOUT_MS);
    return { path, directory, units: Math.ceil(stats.size / USAGE_UNIT_BYTES), modifiedMs: stats.mtimeMs, isInUse };
  });
}
