import { fs } from "../system/fs.ts";
import { STDIN } from "../system/io.ts";

/** Eight times the most that any host is known to send. */
const MAX_PAYLOAD_CHARS = 128 * 1024 * 1024;
/** The JSON text of a larger payload is freed before its output is compacted. */
const LARGE_PAYLOAD_CHARS = 8 * 1024 * 1024;

/** Reads the hook's JSON from stdin. */
export function readPayload(): unknown {
  // Unlike `readText`, this frees the bytes as soon as they are decoded.
  const { payload, charCount } = parseText(fs.readFileSync(STDIN, "utf8"));
  if (charCount > LARGE_PAYLOAD_CHARS) Bun.gc(true);
  return payload;
}

function parseText(text: string): { payload: unknown; charCount: number } {
  if (text.length > MAX_PAYLOAD_CHARS) {
    throw new Error(`the hook's payload is larger than 128 MB: ${text.length} characters`);
  }
  try {
    // A byte-order mark counts as white space here.
    return { payload: JSON.parse(text.trimStart()), charCount: text.length };
  } catch {
    // The parser's own message quotes the payload, which must not reach the fault log.
    throw new Error("the hook's payload is not JSON");
  }
}
