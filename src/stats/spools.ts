import { dirname, join } from "pathe";
import { fs } from "../system/fs.ts";
import { ensurePrivateDirectory, isOwnedDirectory } from "../system/private-directory.ts";
import { listTempDirectoryCandidates } from "../system/sandbox-directories.ts";
import { getSpoolName, getStatsDirectory } from "./log.ts";

// A spool only grows, and its copy in the state directory has the same bytes at the same offsets. So copying can be
// repeated, killed, or done by many at once while others append, and each record still counts once.

const MAX_SPOOL_BYTES = 256 * 1024 * 1024;

export interface Spool {
  path: string;
  /** The file that keeps its records once the temp directory is emptied. */
  copy: string;
}

/** Brings the copies up to date. For a caller outside the sandbox, such as a hook. */
export function syncSpoolFiles(spools: Spool[] = findSpools()): void {
  for (const { path, copy } of spools) {
    ensurePrivateDirectory(getStatsDirectory());
    const copyFd = fs.openSync(copy, fs.constants.O_WRONLY | fs.constants.O_CREAT, 0o600);
    try {
      for (
        let offset = fs.fstatSync(copyFd).size, bytes = readSpoolBytes(path, offset);
        bytes.length > 0;
        bytes = readSpoolBytes(path, offset)
      ) {
        offset += fs.writeSync(copyFd, bytes, 0, bytes.length, offset);
      }
    } finally {
      fs.closeSync(copyFd);
    }
  }
}

export function findSpools(): Spool[] {
  const name = getSpoolName();
  const spools = listTempDirectoryCandidates()
    .map((directory) => `${directory}/${name}`)
    .filter((path) => fs.existsSync(path) && isOwnedDirectory(dirname(path)) && isValidSpool(path))
    .map((path) => ({ path, copy: getCopyPath(path) }));
  // A link can lead to one spool twice.
  return [...new Map(spools.map((spool) => [spool.copy, spool])).values()];
}

/** An empty spool cannot be named yet. And a sandboxed command must not get a hook to fill the home disk for it. */
function isValidSpool(path: string): boolean {
  const stats = fs.lstatSync(path);
  return stats.isFile() && stats.size > 0 && stats.size <= MAX_SPOOL_BYTES;
}

/** Named after the first record, so that a spool that starts again gets a new copy. */
function getCopyPath(spool: string): string {
  const first = readSpoolBytes(spool, 0, 1024).toString().split("\n")[1] ?? "";
  return join(getStatsDirectory(), `sandbox-${Bun.hash.xxHash64(first).toString(16)}.jsonl`);
}

function readSpoolBytes(spool: string, offset: number, maxBytes = 1 << 18): Buffer {
  // Sandboxed commands can write here, and could have put a link or a pipe in its place.
  const fd = fs.openSync(spool, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK);
  try {
    const buffer = Buffer.allocUnsafe(maxBytes);
    return buffer.subarray(0, fs.readSync(fd, buffer, 0, maxBytes, offset));
  } finally {
    fs.closeSync(fd);
  }
}
