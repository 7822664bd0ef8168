import { MAX_BUFFERED_BYTES } from "../types.ts";

/** Too many NULs this early mean binary. */
const SNIFFED_BYTES = 8000;
/** Text may contain one invalid byte in this many: a character that `head -c` split, or a test that prints garbage. */
const BYTES_PER_INVALID_BYTE = 2000;

/** One well-formed character of two to four bytes, or else one invalid byte, in bytes decoded as Latin-1. */
const SEQUENCE =
  /(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|(?:[\xe1-\xec\xee\xef]|\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf])[\x80-\xbf]|([\0\x80-\xff])/g;

export interface DecodedText {
  /** With `\xNN` for each byte that is not text. */
  text: string;
  /** Excludes a few stray NULs, such as one in a test's name. */
  invalidByteCount: number;
}

export function decodeBytes(bytes: Buffer): DecodedText {
  const plain = bytes.toString();
  if (!plain.includes("\ufffd") && !plain.includes("\0")) return { text: plain, invalidByteCount: 0 };
  let invalidByteCount = 0;
  const escaped = bytes.toString("latin1").replace(SEQUENCE, (sequence, invalidByte?: string) => {
    if (invalidByte === undefined) return sequence;
    invalidByteCount++;
    return `\\x${invalidByte.charCodeAt(0).toString(16).padStart(2, "0")}`;
  });
  const nulCount = countNuls(bytes);
  if (!hasTooManyInvalidBytes(nulCount, bytes.length)) invalidByteCount -= nulCount;
  return { text: Buffer.from(escaped, "latin1").toString(), invalidByteCount };
}

/** Returns the NULs that `chunk`, which starts at `offset` in the output, has within the first `SNIFFED_BYTES`. */
export function countEarlyNuls(chunk: Uint8Array, offset: number): number {
  return offset < SNIFFED_BYTES ? countNuls(chunk.subarray(0, SNIFFED_BYTES - offset)) : 0;
}

export function startsAsBinary(earlyNulCount: number): boolean {
  return hasTooManyInvalidBytes(earlyNulCount, SNIFFED_BYTES);
}

/** Stops counting at `limit`. */
export function countNewlines(text: string, limit = Number.POSITIVE_INFINITY): number {
  let count = 0;
  for (let offset = text.indexOf("\n"); offset >= 0 && count < limit; offset = text.indexOf("\n", offset + 1)) count++;
  return count;
}

function countNuls(bytes: Uint8Array): number {
  let count = 0;
  for (let offset = bytes.indexOf(0); offset >= 0; offset = bytes.indexOf(0, offset + 1)) count++;
  return count;
}

/** Returns whether `invalidByteCount` indicates binary data or text in another encoding. */
export function hasTooManyInvalidBytes(invalidByteCount: number, bytes: number): boolean {
  return invalidByteCount > 3 + Math.min(bytes, MAX_BUFFERED_BYTES) / BYTES_PER_INVALID_BYTE;
}

/** Returns the number of trailing bytes that begin an incomplete character or escape sequence. */
export function countIncompleteBytes(bytes: Buffer): number {
  const end = bytes.toString("latin1", Math.max(0, bytes.length - 24));
  // biome-ignore lint/suspicious/noControlCharactersInRegex: escape codes are what it looks for
  const incomplete = /(?:\x1b(?:\[[0-?]*)?|[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/.exec(end);
  return incomplete?.[0].length ?? 0;
}
