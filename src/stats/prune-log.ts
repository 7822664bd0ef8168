import { fs } from "../system/fs.ts";
import { ensurePrivateDirectory } from "../system/private-directory.ts";
import { appendBytes, getStatsDirectory } from "./log.ts";

/** The state of one conversation at one `prune-json` call. Token counts are estimates. */
export type PruneRecord = [
  version: 1,
  milliseconds: number,
  host: string,
  /** A hash that identifies the conversation. */
  conversation: number,
  /** The model requests that it has had. */
  requestCount: number,
  /** The size of the history as it arrived, and what the stubs in it leave out. */
  historyTokens: number,
  absentTokens: number,
  /** The results in the history that read a pruned original, and their size. */
  readCount: number,
  readTokens: number,
  /** The results that this call replaced, what that freed, and the cached tokens that it made the host write again. */
  prunedCount: number,
  freedTokens: number,
  rewrittenTokens: number,
  /** 1 if the host was about to summarise the history. */
  isCompacting: 0 | 1,
];

/** In a subdirectory, since every `.jsonl` file in the statistics directory holds records of commands. */
export function getPruneLogPath(): string {
  return `${getStatsDirectory()}/prune/log.jsonl`;
}

export function appendPruneRecord(record: PruneRecord): void {
  if (!fs.existsSync(getPruneLogPath())) ensurePrivateDirectory(`${getStatsDirectory()}/prune`);
  appendBytes(getPruneLogPath(), Buffer.from(`\n${JSON.stringify(record)}`));
}
