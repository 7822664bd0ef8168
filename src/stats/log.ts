import { fs } from "../system/fs.ts";
import { getStateDirectory, getTempDirectory } from "../system/paths.ts";
import { ensurePrivateDirectory } from "../system/private-directory.ts";
import { encodeRecord, type StatsRecord } from "./format.ts";

// Paths are put together by hand here: in a cold process, `join` costs more than writing the record.

/** Holds the log, and a copy of each spool. */
export function getStatsDirectory(): string {
  return `${getStateDirectory()}/stats`;
}

/**
 * Returns the name of the file that receives records while the home directory is read-only. It identifies the state
 * directory.
 */
export function getSpoolName(): string {
  return `stats-${Bun.hash.crc32(getStateDirectory())}.jsonl`;
}

/** Adds a record to the log or, inside a host's sandbox, to the spool. Throws if neither takes it. */
export function appendRecord(record: StatsRecord): void {
  const bytes = Buffer.from(encodeRecord(record));
  try {
    const directory = getStatsDirectory();
    appendBytes(`${fs.existsSync(directory) ? directory : ensurePrivateDirectory(directory)}/log.jsonl`, bytes);
  } catch {
    appendBytes(`${ensurePrivateDirectory(getTempDirectory())}/${getSpoolName()}`, bytes);
  }
}

/** A single O_APPEND write is atomic among concurrent writers, so no lock is needed. */
export function appendBytes(path: string, bytes: Buffer): void {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  const fd = fs.openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    const writtenBytes = fs.writeSync(fd, bytes);
    if (writtenBytes < bytes.length)
      throw new Error(`short write to ${path}: ${writtenBytes} of ${bytes.length} bytes`);
  } finally {
    fs.closeSync(fd);
  }
}
