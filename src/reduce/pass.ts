import type { Command } from "../source/command.ts";
import { countVisibleChars, type Document } from "./document.ts";
import type { InputChunk } from "./input/input-buffer.ts";
import { countRenderedChars } from "./render/render.ts";
import type { OutputHistory } from "./stream/history.ts";
import type { RuleEngine } from "./types.ts";

export interface PassContext {
  command: Command;
  chunk: InputChunk;
  /** The line number of the chunk's first line. */
  firstLineNumber: number;
  /** The characters that the chunk may take, markers included. */
  budgetChars: number;
  /** Run only the lossless passes. */
  noOmit: boolean;
  rules: RuleEngine;
  exitCode?: number;
  /** No output follows this chunk. */
  isFinal: boolean;
  /** Set only when a slow command's output is reduced in several chunks. */
  stream?: StreamContext;
}

export interface StreamContext {
  history: OutputHistory;
  /** The chunk starts with the remainder of a line that was emitted in part. */
  resumesLine: boolean;
  /** The chunk's last line must be shown, whatever it is. */
  showsLatestLine: boolean;
  /** The characters of the earlier chunks, as they were printed. */
  earlierChars: number;
  /** The budget of the whole run. */
  totalBudgetChars: number;
  /** The characters that a running command's chunk may take if it needs them for failure reports. */
  failureChars: number;
  /** Returns the extra characters for errors and new lines once `budgetChars` is used up. */
  getReserveChars(hasErrors: boolean): number;
}

export interface Pass {
  name: string;
  /** A lossless pass omits nothing. */
  lossless: boolean;
  appliesTo?(document: Document, context: PassContext): boolean;
  run(document: Document, context: PassContext): void;
}

export function isOverBudget(document: Document, { budgetChars }: PassContext): boolean {
  return countVisibleChars(document.lines) > budgetChars;
}

/** Returns whether the output as it was printed, noise included, has passed the budget. */
export function isInputOverBudget({ chunk, budgetChars, stream }: PassContext): boolean {
  const charCount = (stream?.earlierChars ?? 0) + (chunk.text?.length ?? chunk.byteCount);
  return charCount > (stream?.totalBudgetChars ?? budgetChars);
}

/** With less than this left of a running command's share, a summary could not be shown. */
const MIN_SUMMARY_CHARS = 2000;

/**
 * Returns whether the lines are to be summarised. A running command's chunk may exceed its share while the whole output
 * fits the budget, so its excess is deferred to the final chunk instead.
 */
export function needsSummary(document: Document, { budgetChars, isFinal, stream }: PassContext): boolean {
  if (!stream || isFinal) return countRenderedChars(document.lines) > budgetChars;
  return budgetChars >= MIN_SUMMARY_CHARS && countRenderedChars(document.lines) > stream.totalBudgetChars;
}
