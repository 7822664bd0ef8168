import { loadSettings } from "../settings/load.ts";
import { appendPruneRecord } from "../stats/prune-log.ts";
import statsSettings from "../stats/settings.ts";
import { getArgumentText, type History } from "./history.ts";
import type { PruneReply, PruneRequest } from "./protocol.ts";
import { isStub } from "./stub-format.ts";

/** The originals in a history are known only by their size. Source code has fewer, so this understates it. */
const CHARS_PER_TOKEN = 4;
const MAX_HOST_CHARS = 100;

export interface PruneOutcome {
  reply: PruneReply;
  /** The size of each original that a stub in the request names, by id. */
  originalBytes: Map<string, number>;
  rewrittenChars: number;
}

/** Stores the counts for `pith stats`, if the request names its host. */
export function recordPruning(request: PruneRequest, history: History, outcome: PruneOutcome): void {
  const { reply, originalBytes, rewrittenChars } = outcome;
  const { results, requestCount, totalChars } = history;
  if (!request.host || requestCount === 0 || (reply.replacements.length === 0 && originalBytes.size === 0)) return;
  if (!loadSettings(statsSettings).values.enabled) return;

  const sumChars = (items: { text: string }[]): number => items.reduce((sum, { text }) => sum + text.length, 0);
  const estimateTokens = (chars: number): number => Math.max(0, Math.round(chars / CHARS_PER_TOKEN));
  const savedBytes = originalBytes.values().reduce((sum, bytes) => sum + bytes, 0);
  const reads = results.filter(
    ({ call }) => call.toolName !== "edit" && namesOriginal(getArgumentText(call), originalBytes),
  );
  appendPruneRecord([
    1,
    Date.now(),
    request.host.slice(0, MAX_HOST_CHARS),
    // A subagent may share its parent's session, and a summary starts a new history.
    Bun.hash.crc32(`${request.session}\0${results[0]?.call.id}`),
    requestCount,
    estimateTokens(totalChars),
    estimateTokens(savedBytes - sumChars(results.filter(({ text }) => isStub(text)))),
    reads.length,
    estimateTokens(sumChars(reads)),
    reply.replacements.length,
    estimateTokens(reply.freedChars),
    estimateTokens(rewrittenChars),
    request.compacting ? 1 : 0,
  ]);
}

function namesOriginal(argumentText: string, originals: Map<string, number>): boolean {
  const names = argumentText.includes("pith") ? argumentText.match(/\b\d{6}[-/\\]\d{6}\b/g) : undefined;
  return names?.some((name) => originals.has(name.replace(/\D/, "-"))) === true;
}
