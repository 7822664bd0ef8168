import type { Command } from "../source/command.ts";
import type { Source } from "../source/source.ts";
import { runsTests } from "../source/test-command.ts";
import { isJson } from "./analysis/json.ts";
import { hasTooManyInvalidBytes } from "./input/decode.ts";
import type { InputChunk } from "./input/input-buffer.ts";
import { stripEscapes } from "./input/terminal.ts";
import { MAX_BUFFERED_BYTES, type RuleEngine } from "./types.ts";

/** Why a chunk is shown unchanged. All but `noSaving` are deliberate. */
export const UNCHANGED_REASONS = {
  small: "small output",
  binary: "binary output, or text that is not UTF-8",
  picture: "a picture",
  json: "JSON that fits the budget",
  tooLargeForNoOmit: "too much to hold with nothing left out",
  noSaving: "nothing worth cutting",
} as const;

/** A smaller output has little to save, and the agent reads all of it. */
export const MIN_REDUCIBLE_BYTES = 1000;

/** Returns why `chunk` cannot be represented as reduced text, whatever the budget. */
export function getUnreducibleReason(chunk: InputChunk, fitsBudget: boolean, noOmit: boolean): string | undefined {
  const { invalidByteCount, byteCount, excerpts } = chunk;
  if (noOmit && excerpts.length > 1) return UNCHANGED_REASONS.tooLargeForNoOmit;
  if (byteCount > MAX_BUFFERED_BYTES || invalidByteCount === 0) return undefined;
  return fitsBudget || hasTooManyInvalidBytes(invalidByteCount, byteCount) ? UNCHANGED_REASONS.binary : undefined;
}

/** Returns why a rule keeps `chunk` unchanged, whatever the budget. Only a chunk that the caller buffered can stay so. */
export function getRuleReason(
  { text = "", byteCount }: InputChunk,
  rules: RuleEngine,
  exitCode?: number,
): string | undefined {
  return byteCount > MAX_BUFFERED_BYTES ? undefined : rules.getPassthroughReason(() => stripEscapes(text), exitCode);
}

/** Returns why a chunk that fits the budget stays verbatim. `totalBytes` includes the earlier chunks. */
export function getWithinBudgetReason(
  { text = "" }: InputChunk,
  source: Source,
  totalBytes: number,
): string | undefined {
  if (totalBytes < MIN_REDUCIBLE_BYTES) return UNCHANGED_REASONS.small;
  if (source.fidelity === "verbatim-within-budget") return source.reason;
  return isJson(text) && !isTestEventStream(text, source.command) ? UNCHANGED_REASONS.json : undefined;
}

/** A test runner's JSON events, one to a line, are a report and not data. */
export function isTestEventStream(text: string, command: Command): boolean {
  return /^\{.*\}\r?\n\{/.test(text) && runsTests(command);
}
