import { defineCommand } from "citty";
import type { StreamCounter } from "../stats/record.ts";
import { findIndexEntry, findOriginal } from "../store/list.ts";
import { selectLines } from "../store/select.ts";
import { getErrorMessage, UserError } from "../system/errors.ts";
import { isStdoutDevice, openInput, readChunks, STDOUT, writeAll } from "../system/io.ts";
import { formatArg } from "./_output.ts";

export default defineCommand({
  meta: { name: "cat", description: "Print a saved original, or part of it: pith cat ID --lines 120-180" },
  args: {
    id: { type: "positional", required: true, description: "An id from pith ls, or the path from a closing line" },
    lines: { type: "string", valueHint: "A-B", description: "Only these lines, as a marker names them" },
    grep: { type: "string", valueHint: "RE", description: "Only the lines that match, each with its number" },
    format: formatArg,
  },
  async run({ args }) {
    const path = findOriginal(args.id);
    const allChunks = readChunks(openInput(path));
    const selects = args.lines !== undefined || args.grep !== undefined;
    const chunks = selects ? selectLines(allChunks, parseRange(args.lines), parsePattern(args.grep)) : allChunks;
    const printed = args.format === "json" ? encodeJson(path, chunks) : chunks;
    const counter = await createReadCounter(path);
    try {
      for (const chunk of printed) {
        counter?.countInput(chunk);
        writeAll(STDOUT, chunk);
      }
    } finally {
      counter?.record({});
    }
  },
});

function encodeJson(path: string, chunks: Iterable<Uint8Array>): Uint8Array[] {
  const text = Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk))).toString();
  return [Buffer.from(`${JSON.stringify({ path, text }, null, 2)}\n`)];
}

/** A read of what `pith wrap` cut counts against its saving, unless it is a person's, at a terminal. */
async function createReadCounter(path: string): Promise<StreamCounter | undefined> {
  const entry = isStdoutDevice() ? undefined : findIndexEntry(path);
  if (!entry?.unwatched) return undefined;
  const argv = ["pith", "cat", entry.id];
  const { createStreamCounter } = await import("../stats/record.ts");
  return createStreamCounter({ text: argv.join(" "), argv, programs: [argv], readsOriginal: true });
}

function parseRange(rawText = "1-"): [number, number] {
  const [, first, dash, last] = /^(\d+)([-,]?)(\d*)$/.exec(rawText) ?? [];
  const range: [number, number] = [Number(first), dash ? Number(last || Number.POSITIVE_INFINITY) : Number(first)];
  if (range[0] >= 1 && range[0] <= range[1]) return range;
  throw new UserError(`--lines must be like 120-180, 120- or 120, counting from 1; not "${rawText}"`);
}

function parsePattern(rawText: string | undefined): RegExp | undefined {
  try {
    return rawText === undefined ? undefined : new RegExp(rawText);
  } catch (error) {
    throw new UserError(`--grep: ${getErrorMessage(error)}`);
  }
}
