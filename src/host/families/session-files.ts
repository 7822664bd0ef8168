// Readers for the files that a host maintains.

import { fs } from "../../system/fs.ts";
import { readText } from "../../system/io.ts";

const TAIL_BYTES = 1 << 19;

/** Returns the text of `file`, or "" if it does not exist. */
export function readOptionalFile(file: string): string {
  return fs.existsSync(file) ? readText(file) : "";
}

/** Returns the names in `directory`, or none if it does not exist. */
export function listOptionalDirectory(directory: string): string[] {
  return fs.existsSync(directory) ? fs.readdirSync(directory) : [];
}

/** Returns the rows in the last `TAIL_BYTES` of a JSON Lines file that contain `text`, oldest first. */
export function readRecentRows<Row>(file: string, text: string): Row[] {
  const fd = fs.openSync(file, "r");
  const buffer = Buffer.allocUnsafe(TAIL_BYTES);
  const offset = Math.max(0, fs.fstatSync(fd).size - TAIL_BYTES);
  const tail = buffer.toString("utf8", 0, fs.readSync(fd, buffer, 0, TAIL_BYTES, offset));
  fs.closeSync(fd);
  // The last line may be incomplete, and the first may begin before the tail.
  const lines = tail.split("\n").slice(offset > 0 ? 1 : 0, -1);
  return lines.filter((line) => line.includes(text)).map((line) => JSON.parse(line));
}
