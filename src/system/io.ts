import { getErrorCode, UserError } from "./errors.ts";
import { fs } from "./fs.ts";

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/** Writes everything before it returns, so that exiting straight afterwards loses nothing. */
export function writeAll(fd: number, data: Uint8Array | string): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let written = 0; written < bytes.length;) {
    try {
      written += fs.writeSync(fd, bytes, written);
    } catch (error) {
      // A descriptor shared with a Node parent is often non-blocking.
      if (getErrorCode(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}

/** Returns whether stdout is a terminal or another character device, without loading `node:tty`. */
export function isStdoutDevice(): boolean {
  return fs.fstatSync(STDOUT).isCharacterDevice();
}

/** Prints one line on stderr. A write error is ignored. */
export function printWarning(message: string): void {
  try {
    writeAll(STDERR, `pith: ${message}\n`);
  } catch {}
}

/** Reads a file as text, without its byte-order mark. */
export function readText(file: string | number): string {
  return new TextDecoder().decode(fs.readFileSync(file));
}

/** Yields a file's bytes in order. Each chunk is valid only until the next one is read. */
export function* readChunks(fd: number): Generator<Uint8Array> {
  const buffer = Buffer.allocUnsafe(1 << 18);
  for (let size = fs.readSync(fd, buffer); size > 0; size = fs.readSync(fd, buffer)) yield buffer.subarray(0, size);
}

/** Opens `file`, or returns stdin for undefined or `-`. */
export function openInput(file: string | undefined): number {
  if (file === undefined || file === "-") return STDIN;
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new UserError(`${file}: ${stats ? "is a directory" : "no such file"}`);
  return fs.openSync(file, "r");
}
