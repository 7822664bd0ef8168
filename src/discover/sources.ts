import { join } from "pathe";
import type { Host, RecordedCall, Transcripts } from "../host/contract/index.ts";
import { getErrorMessage } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { getHomeDirectory } from "../system/paths.ts";
import { readRows } from "../transcripts/rows.ts";

export interface TranscriptSource {
  host: Host;
  transcripts: Transcripts;
  folder: string;
  files: { path: string; bytes: number }[];
}

/** A host's transcripts that were written to at `since` or later. Nothing for a host whose format is not known. */
export function findSource(
  host: Host,
  since: number,
  onProblem: (problem: string) => void,
): TranscriptSource | undefined {
  const { transcripts } = host;
  if (!transcripts) return undefined;
  const { folder, glob } = transcripts.find({ home: getHomeDirectory(), env: process.env });
  const files: TranscriptSource["files"] = [];
  try {
    const names = fs.existsSync(folder) ? new Bun.Glob(glob).scanSync({ cwd: folder, dot: true }) : [];
    for (const path of Iterator.from(names).map((name) => join(folder, name))) {
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      // A database's latest writes may not have reached its own file.
      if (stats && (stats.mtimeMs >= since || transcripts.query)) files.push({ path, bytes: stats.size });
    }
  } catch (error) {
    onProblem(`${folder} could not be searched to its end: ${getErrorMessage(error)}`);
  }
  return { host, transcripts, folder, files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

/** Feeds `onCall` the shell calls of one file that printed something, and returns the number of rows skipped. */
export function readCalls(
  { transcripts }: TranscriptSource,
  path: string,
  onCall: (call: RecordedCall) => void,
  onProgress: (bytes: number) => void,
): number {
  const parseRow = transcripts.shellCalls();
  const onRow = (row: unknown): void => {
    for (const call of parseRow(row)) {
      if (typeof call.command !== "string" || typeof call.output !== "string") throw new Error("not a shell call");
      if (call.output !== "") onCall(call);
    }
  };
  return readRows(path, onRow, { query: transcripts.query, onProgress }).skipped;
}

const MAX_TRACKED_CALLS = 1_000_000;

/** A resumed or forked conversation records its earlier calls again. */
export function createDuplicateDetector(): (call: RecordedCall) => boolean {
  let [recent, earlier] = [new Set<number>(), new Set<number>()];
  return ({ id, command, output }) => {
    if (id === undefined) return false;
    // Some models number their calls again in each conversation, so the id alone is not enough.
    const key = Number(Bun.hash(output, Bun.hash(`${id}\0${command}`)) >> 11n);
    if (recent.has(key) || earlier.has(key)) return true;
    if (recent.size >= MAX_TRACKED_CALLS / 2) [recent, earlier] = [new Set(), recent];
    recent.add(key);
    return false;
  };
}
