import { dirname, join } from "pathe";
import { getErrorCode } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { writeAll } from "../system/io.ts";
import { getTempDirectory } from "../system/paths.ts";
import { ensurePrivateDirectory } from "../system/private-directory.ts";
import { maskSecrets } from "../system/secrets.ts";
import { evictOriginals, type Retention } from "./evict.ts";
import {
  getHourDirectory,
  getOriginalPath,
  HOUR_MS,
  INDEX_FILE,
  type IndexEntry,
  USAGE_FILE,
  USAGE_UNIT_BYTES,
} from "./layout.ts";

export interface StoreLimits extends Retention {
  maxCaptureBytes: number;
}

/** Saves the exact bytes of one output. */
export interface OriginalWriter {
  readonly id: string;
  readonly path: string;
  readonly byteCount: number;
  /** Bytes were dropped at `maxCaptureBytes`. */
  readonly isCapped: boolean;
  /** Throws if the bytes cannot be saved. */
  append(chunk: Uint8Array): void;
  readRange(start: number, end: number): Iterable<Uint8Array>;
  /** Records that the command is still running. */
  markActive(): void;
  /** Closes the file and adds it to the index. */
  commit(entry: Pick<IndexEntry, "command" | "exitCode" | "unwatched">): void;
  discard(): void;
}

export const MAX_COMMAND_CHARS = 200;
/** The copy takes at most this share of the free space, so that the command itself does not run out. */
const MAX_FREE_SPACE_SHARE = 0.1;
/** A smaller original is written without a check of the free space. */
const MIN_CHECKED_BYTES = 64 * 1024;
/** A running command's original is added to the usage at each multiple of this size. */
const USAGE_INTERVAL_BYTES = 4 * 1024 * 1024;
/** The store is scanned each time it has grown by this share of `keepBytes`. */
const SCAN_INTERVAL_SHARE = 1 / 16;

export class OriginalFile implements OriginalWriter {
  readonly id: string;
  readonly path: string;
  byteCount = 0;
  isCapped = false;
  private readonly fd: number;
  private needsScan: boolean;
  private recordedUnits = 0;
  private nextSpaceCheckBytes = MIN_CHECKED_BYTES;

  constructor(private readonly limits: StoreLimits) {
    const hour = Math.floor(Date.now() / HOUR_MS);
    // A leased original may have created the directory, but not its usage file.
    this.needsScan = !fs.existsSync(`${getHourDirectory(hour)}/${USAGE_FILE}`);
    createHourDirectory(getHourDirectory(hour));
    [this.id, this.fd] = createFile(hour, getHourDirectory(hour));
    this.path = getOriginalPath(this.id);
  }

  append(chunk: Uint8Array): void {
    const bytes = chunk.subarray(0, this.limits.maxCaptureBytes - this.byteCount);
    if (this.byteCount + bytes.length > this.nextSpaceCheckBytes) this.checkFreeSpace(this.byteCount + bytes.length);
    writeAll(this.fd, bytes);
    this.byteCount += bytes.length;
    this.isCapped ||= bytes.length < chunk.length;
    if (this.byteCount - this.recordedUnits * USAGE_UNIT_BYTES >= USAGE_INTERVAL_BYTES) this.recordUsage();
  }

  *readRange(start: number, end: number): Generator<Uint8Array> {
    const buffer = Buffer.allocUnsafe(1 << 18);
    const savedEnd = Math.min(end, this.byteCount);
    for (let offset = start; offset < savedEnd;) {
      const size = fs.readSync(this.fd, buffer, 0, Math.min(buffer.length, savedEnd - offset), offset);
      if (size === 0) return;
      offset += size;
      yield buffer.subarray(0, size);
    }
  }

  markActive(): void {
    this.restoreIfDeleted();
    fs.futimesSync(this.fd, new Date(), new Date());
  }

  commit({ command, ...rest }: Pick<IndexEntry, "command" | "exitCode" | "unwatched">): void {
    this.restoreIfDeleted();
    fs.closeSync(this.fd);
    const { id, byteCount: bytes } = this;
    const entry: IndexEntry = {
      version: 1,
      id,
      time: Date.now(),
      bytes,
      command: maskSecrets(command, MAX_COMMAND_CHARS),
      ...rest,
    };
    fs.appendFileSync(join(dirname(this.path), INDEX_FILE), `${JSON.stringify(entry)}\n`, { mode: 0o600 });
    this.recordUsage();
  }

  discard(): void {
    fs.closeSync(this.fd);
    fs.rmSync(this.path, { force: true });
  }

  /** The command itself may have cleaned the temp directory. The open descriptor still has the bytes. */
  private restoreIfDeleted(): void {
    if (fs.existsSync(this.path)) return;
    createHourDirectory(dirname(this.path));
    const fd = fs.openSync(this.path, "wx", 0o600);
    for (const bytes of this.readRange(0, this.byteCount)) writeAll(fd, bytes);
    fs.closeSync(fd);
  }

  private checkFreeSpace(newByteCount: number): void {
    const { bavail, bsize } = fs.statfsSync(dirname(getTempDirectory()));
    const maxBytes = Math.floor((bavail * bsize + this.byteCount) * MAX_FREE_SPACE_SHARE);
    if (newByteCount > maxBytes) {
      throw new Error(
        `${this.path} would take ${newByteCount} bytes, more than the limit of ${maxBytes}, a tenth of the free space`,
      );
    }
    this.nextSpaceCheckBytes = Math.min(maxBytes, newByteCount + USAGE_INTERVAL_BYTES);
  }

  /** Adds the bytes saved since the last call to the usage file, and evicts originals when a scan is due. */
  private recordUsage(): void {
    const units = Math.ceil(this.byteCount / USAGE_UNIT_BYTES) - this.recordedUnits;
    const usagePath = join(dirname(this.path), USAGE_FILE);
    createHourDirectory(dirname(this.path));
    fs.appendFileSync(usagePath, Buffer.alloc(units), { mode: 0o600 });
    this.recordedUnits += units;
    const intervalUnits = Math.max(1, Math.floor((this.limits.keepBytes * SCAN_INTERVAL_SHARE) / USAGE_UNIT_BYTES));
    if (this.needsScan || fs.statSync(usagePath).size % intervalUnits < units) evictOriginals(this.limits, this.path);
    this.needsScan = false;
  }
}

export function createHourDirectory(path: string): void {
  ensurePrivateDirectory(getTempDirectory());
  fs.mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function createFile(hour: number, directory: string): [id: string, fd: number] {
  for (let attempt = 0; ; attempt++) {
    const serial = 100_000 + Math.floor(Math.random() * 900_000);
    try {
      return [`${hour}-${serial}`, fs.openSync(`${directory}/${serial}`, "wx+", 0o600)];
    } catch (error) {
      if (getErrorCode(error) !== "EEXIST" || attempt === 50) throw error;
    }
  }
}
