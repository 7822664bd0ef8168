import { PRICES, REWRITE_PRICE } from "../stats/prices.ts";
import { type Candidate, findCandidates, isPrunable } from "./candidates.ts";
import type { History } from "./history.ts";
import { bindsThinkingToHistory } from "./models.ts";
import type { PruneRequest } from "./protocol.ts";
import type { PruneSettings } from "./settings.ts";
import type { Stub } from "./stub-format.ts";

export interface PrunePlan {
  /** Oldest first. */
  stubs: Stub[];
  /** The prompt cache is lost whether or not anything is pruned. */
  isCacheLost: boolean;
  /** The characters by which the history may grow before the next check. */
  checkIntervalChars: number;
}

interface BatchItem extends Candidate {
  freedChars: number;
}

/** A model that binds its thinking is checked only to renew its originals, and to notice a change of model. */
const BOUND_MODEL_CHECK_INTERVAL_CHARS = 50_000;
const MIN_BATCH_CHARS = 20_000;
/** A stub's first line, in the characters of ordinary text that cost as many tokens. */
const HEADER_CHARS = 120;
const TYPICAL_BODY_SHARE = 0.05;
/** A result stays if its stub would free less than this share of it. */
const MIN_FREED_SHARE = 0.15;
/** A conversation is expected to last as many more requests as it has had, up to this many. */
const MAX_EXPECTED_REQUESTS = 100;
/** The expected cost of fetching pruned text again, for each character pruned. Fitted to replayed conversations. */
const RECALL_PRICE = 1.8;
/** A batch is due once carrying its results has cost this many times its cache rewrite. */
const MIN_CARRYING_COST_RATIO = 6;
/** At a prompt the earlier work is finished, so a batch counts as this many requests more overdue. */
const PROMPT_BONUS_REQUESTS = 125;
/** A batch that frees this share of the history is due sooner: once its oldest result is this many requests overdue. */
const URGENT_FREED_SHARE = 0.65;
const URGENT_OVERDUE_REQUESTS = 14;

/** Decides which results to replace now, and with what. Reads no file and no clock. */
export function planPruning(
  history: History,
  request: Omit<PruneRequest, "messages">,
  settings: PruneSettings,
): PrunePlan {
  const isCompacting = request.compacting === true;
  const isCacheLost = isCompacting || (request.idleSeconds ?? 0) >= settings.cacheSeconds;
  const plan: PrunePlan = { stubs: [], isCacheLost, checkIntervalChars: 1 };
  if (!isCompacting) {
    const missingChars = settings.minHistoryChars - history.textChars;
    if (missingChars > 0) return { ...plan, checkIntervalChars: missingChars };
    if (!settings.discardThinking && bindsThinkingToHistory(request.model ?? "")) {
      return { ...plan, checkIntervalChars: BOUND_MODEL_CHECK_INTERVAL_CHARS };
    }
  }
  if (!isCacheLost) {
    const prunableChars = history.results.filter(isPrunable).reduce((sum, { text }) => sum + text.length, 0);
    if (prunableChars < MIN_BATCH_CHARS) return { ...plan, checkIntervalChars: MIN_BATCH_CHARS - prunableChars };
  }

  const isAtPrompt = request.atPromptsOnly === true || history.earlierTurnRequestCount === history.requestCount;
  const selectItems = <Item extends BatchItem>(items: Item[]): Item[] =>
    isCacheLost ? items : selectBatch(items, history, isAtPrompt);
  const candidates = findCandidates(history, {
    keepRequests: settings.keepRequests,
    cwd: request.cwd ?? "",
    isCompacting,
  });
  // Building a stub is the slow step, so a batch must first be due by an estimate, and then by its real sizes.
  const estimated = selectItems(
    candidates.map((each) => ({
      ...each,
      freedChars: each.result.text.length * (1 - TYPICAL_BODY_SHARE) - HEADER_CHARS,
    })),
  );
  if (estimated.length === 0) return plan;
  const { buildStub }: typeof import("./stub.ts") = require("./stub.ts");
  const measured = estimated.flatMap((item) => {
    const stub = buildStub(item);
    const freedChars = item.result.text.length - stub.body.length - HEADER_CHARS;
    return freedChars >= item.result.text.length * MIN_FREED_SHARE ? { ...item, freedChars, stub } : [];
  });
  const batch = selectItems(measured);
  const meetsMinFreedChars = batch.reduce((sum, { freedChars }) => sum + freedChars, 0) >= (request.minFreedChars ?? 0);
  return meetsMinFreedChars ? { ...plan, stubs: batch.map(({ stub }) => stub) } : plan;
}

/**
 * Returns the items to prune now, or none. The cache is rewritten from the first change on, so a batch is always a
 * suffix of `items`: the one with the largest expected gain.
 */
function selectBatch<Item extends BatchItem>(items: Item[], history: History, isAtPrompt: boolean): Item[] {
  const expectedRequests = Math.min(history.requestCount, MAX_EXPECTED_REQUESTS);
  let [freedChars, carryingCost] = [0, 0];
  let best = { gain: 0, start: items.length, isDue: false };
  for (let start = items.length - 1; start >= 0; start--) {
    const item = items[start] as Item;
    freedChars += item.freedChars;
    carryingCost +=
      PRICES.cacheRead * item.freedChars * (item.overdueRequests + (isAtPrompt ? PROMPT_BONUS_REQUESTS : 0));
    const rewriteCost = REWRITE_PRICE * Math.max(0, history.cachedChars - item.result.offset - freedChars);
    const gain = (PRICES.cacheRead * expectedRequests - RECALL_PRICE) * freedChars - rewriteCost;
    if (gain <= best.gain) continue;
    const isUrgent =
      freedChars >= URGENT_FREED_SHARE * history.totalChars && item.overdueRequests >= URGENT_OVERDUE_REQUESTS;
    const isDue = freedChars >= MIN_BATCH_CHARS && (isUrgent || carryingCost >= MIN_CARRYING_COST_RATIO * rewriteCost);
    best = { gain, start, isDue };
  }
  return best.isDue ? items.slice(best.start) : [];
}
