import { fs } from "../system/fs.ts";
import { isCount } from "./format.ts";
import { PRICES, REWRITE_PRICE } from "./prices.ts";
import { getPruneLogPath, type PruneRecord } from "./prune-log.ts";
import { readValues } from "./read.ts";

export interface PruneCounts {
  results: number;
  batches: number;
  /** Pruned tokens, once for each request that did not carry them, less the reads of originals that it did carry. */
  tokensNotSent: number;
  rewrittenTokens: number;
  reads: number;
  readTokens: number;
  /** The modelled net saving, in uncached input tokens. */
  saved: number;
}

interface ConversationState {
  requestCount: number;
  absentTokens: number;
  readCount: number;
  readTokens: number;
  wasCompacted: boolean;
}

/** Adds up the pruning records from `since` on, of `host` or of all hosts. */
export function countPruning(since: number, host?: string): { counts: PruneCounts; skipped: number } {
  const counts = { results: 0, batches: 0, tokensNotSent: 0, rewrittenTokens: 0, reads: 0, readTokens: 0, saved: 0 };
  const states = new Map<number, ConversationState>();
  let [skipped, extraRequestTokens] = [0, 0];

  function countRecord(record: PruneRecord): void {
    const [, time, , conversation, requestCount, historyTokens, absentTokens, readCount, readTokens, ...batch] = record;
    const [prunedCount, freedTokens, rewrittenTokens, isCompacting] = batch;
    const current = { requestCount, absentTokens, readCount, readTokens, wasCompacted: false };
    const previous = states.get(conversation) ?? current;
    const wasCompacted = previous.wasCompacted || isCompacting === 1;
    states.set(conversation, { ...current, absentTokens: absentTokens + freedTokens, wasCompacted });
    if (time < since || (host !== undefined && record[2] !== host)) return;

    // Without pith the host would have sent a summary from here on, which may be smaller, so nothing is claimed.
    if (!previous.wasCompacted) {
      // The minimum leaves out replacements that the caller did not apply, and those that a rewind removed.
      const tokensPerRequest = Math.min(previous.absentTokens, absentTokens) - previous.readTokens;
      counts.tokensNotSent += Math.max(0, requestCount - previous.requestCount) * tokensPerRequest;
    }
    const newReadCount = Math.max(0, readCount - previous.readCount);
    counts.reads += newReadCount;
    counts.readTokens += Math.max(0, readTokens - previous.readTokens);
    extraRequestTokens += newReadCount * historyTokens;
    counts.results += prunedCount;
    counts.batches += Math.sign(prunedCount);
    counts.rewrittenTokens += rewrittenTokens;
  }

  if (fs.existsSync(getPruneLogPath())) {
    readValues(getPruneLogPath(), (value) => (isPruneRecord(value) ? countRecord(value) : skipped++));
  }
  const { tokensNotSent, rewrittenTokens, readTokens } = counts;
  const cost = REWRITE_PRICE * rewrittenTokens + PRICES.cacheWrite * readTokens;
  return {
    counts: { ...counts, saved: Math.round(PRICES.cacheRead * (tokensNotSent - extraRequestTokens) - cost) },
    skipped,
  };
}

function isPruneRecord(value: unknown): value is PruneRecord {
  return (
    Array.isArray(value) &&
    value[0] === 1 &&
    value.length === 13 &&
    value.every((each, index) => index === 2 || isCount(each))
  );
}
