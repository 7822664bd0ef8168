import type { InputChunk } from "./input/input-buffer.ts";
import { runPipeline } from "./pipeline.ts";
import { renderChunk } from "./render/render.ts";
import { MIN_SAVED_TOKENS, savesTokens } from "./tokens.ts";
import { MAX_BUFFERED_BYTES, type OutputChunk, type ReduceOptions, type RuleEngine } from "./types.ts";
import { getRuleReason, getUnreducibleReason, getWithinBudgetReason, UNCHANGED_REASONS } from "./unchanged.ts";

/** Below this budget a result is little more than its marker, so a deeper cut gains nothing. */
const MIN_RETRY_BUDGET_CHARS = 100;
const RETRY_BUDGET_RATIO = 0.7;

/** Reduces an output that is complete. */
export function reduceWholeOutput(
  chunk: InputChunk,
  { source, noOmit = false, noticeChars = 0, firstLineNumber = 1 }: ReduceOptions,
  rules: RuleEngine,
  budget: number,
  exitCode?: number,
): OutputChunk {
  const { text: input, byteCount } = chunk;
  let budgetChars = noOmit ? Number.POSITIVE_INFINITY : budget;
  const fitsBudget = input !== undefined && input.length <= budgetChars + noticeChars;
  const unchangedReason =
    getUnreducibleReason(chunk, fitsBudget, noOmit) ??
    (fitsBudget ? getWithinBudgetReason(chunk, source, byteCount) : undefined) ??
    getRuleReason(chunk, rules, exitCode);
  if (unchangedReason) return { cuts: [], unchangedReason };
  if (fitsBudget) budgetChars += noticeChars;

  // A cut that only just fits can cost more tokens than it saves, so it is repeated with a smaller budget.
  for (; ; budgetChars *= RETRY_BUDGET_RATIO) {
    const context = {
      command: source.command,
      chunk,
      firstLineNumber,
      budgetChars,
      noOmit,
      rules,
      exitCode,
      isFinal: true,
    };
    const output = renderChunk(runPipeline(context).lines, chunk.endsLine);
    if (input === undefined || byteCount > MAX_BUFFERED_BYTES) return output;
    const isLastAttempt = fitsBudget || budgetChars < MIN_RETRY_BUDGET_CHARS;
    if (savesTokens(input, output.text, noticeChars, isLastAttempt && !fitsBudget ? 0 : MIN_SAVED_TOKENS))
      return output;
    if (isLastAttempt) return { cuts: [], unchangedReason: UNCHANGED_REASONS.noSaving };
  }
}
