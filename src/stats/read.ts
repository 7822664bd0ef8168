import { join } from "pathe";
import { logFault } from "../store/faults.ts";
import { getErrorCode, getErrorMessage, UserError } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { readChunks } from "../system/io.ts";
import { isStatsRecord, type StatsRecord } from "./format.ts";
import { getStatsDirectory } from "./log.ts";
import { findSpools, syncSpoolFiles } from "./spools.ts";

const NEWLINE = 10;
const MAX_RECORD_BYTES = 4096;

/** Feeds every stored record to `onRecord`. Returns the number that were truncated, or of another version. */
export function readRecords(onRecord: (record: StatsRecord) => void): number {
  let skipped = 0;
  const onValue = (value: unknown): void => {
    if (isStatsRecord(value)) onRecord(value);
    else skipped++;
  };
  for (const file of listRecordFiles()) {
    try {
      readValues(file, onValue);
    } catch (error) {
      if (getErrorCode(error)) throw new UserError(`cannot read the statistics in ${file}: ${getErrorMessage(error)}`);
      throw error;
    }
  }
  return skipped;
}

/** Removes every record, also those that are still in a sandbox's temp directory. */
export function clearRecords(): void {
  for (const { path } of findSpools()) fs.rmSync(path, { force: true });
  fs.rmSync(getStatsDirectory(), { recursive: true, force: true });
}

function listRecordFiles(): string[] {
  const spools = findSpools();
  try {
    syncSpoolFiles(spools);
  } catch (error) {
    // This may be inside a sandbox too. The spools are read where they are in any case.
    logFault("stats", error);
  }
  const stored = fs.existsSync(getStatsDirectory()) ? fs.readdirSync(getStatsDirectory()) : [];
  return stored
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => join(getStatsDirectory(), name))
    .filter((path) => !spools.some(({ copy }) => copy === path))
    .concat(spools.map(({ path }) => path));
}

export function readValues(file: string, onValue: (value: unknown) => void): void {
  const fd = fs.openSync(file, "r");
  let partialLine = Buffer.alloc(0);
  for (const chunk of readChunks(fd)) {
    const bytes = Buffer.concat([partialLine, chunk]);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    parseLines(bytes.subarray(0, end), onValue);
    partialLine = bytes.subarray(end, end + MAX_RECORD_BYTES);
  }
  parseLines(partialLine, onValue);
  fs.closeSync(fd);
}

/** Returns `take` each line's value, or undefined for a truncated one. Parsing all lines in one call is the fast way. */
function parseLines(bytes: Buffer, onValue: (value: unknown) => void): void {
  const { values, done } = Bun.JSONL.parseChunk(bytes);
  if (done) {
    for (const value of values) onValue(value);
    return;
  }
  for (const line of bytes.toString().split("\n")) {
    if (line.trim() !== "") onValue(Bun.JSONL.parseChunk(`${line}\n`).values[0]);
  }
}
