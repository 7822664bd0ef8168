import type { Command } from "../source/command.ts";
import type { Source } from "../source/source.ts";
import type { OmissionCause } from "./document.ts";

export interface ReduceOptions {
  source: Source;
  /** Called when the first chunk is reduced: once, or once for each section of a list. */
  createRuleEngine(command: Command): RuleEngine;
  /** The line number of the output's first line in the original. Default: 1. */
  firstLineNumber?: number;
  /** Clean and regroup, but omit nothing. */
  noOmit?: boolean;
  /** The length of the notice that the caller adds to changed output. A change must save more than that. */
  noticeChars?: number;
}

/** Reduces one output: in one step if it ends without a `flush`, and otherwise chunk by chunk. */
export interface OutputReducer {
  /** Set, within a chunk's first `MAX_BUFFERED_BYTES`, when it and all later output must be shown as it arrives. */
  readonly passThroughReason: string | undefined;
  /** The caller may overwrite `bytes` once this returns. */
  push(bytes: Uint8Array): void;
  /**
   * Reduces the pending input of a running command, an incomplete line included. `budgetChars` is for the whole run.
   * Returns undefined, and keeps the input pending, if it has only noise and `isForced` is false.
   */
  flush(budgetChars: number, isForced: boolean): OutputChunk | undefined;
  /** Reduces the remaining input. All chunks together fit `budgetChars`, except for what must stay verbatim. */
  end(budgetChars: number, exitCode?: number): OutputChunk;
  explain(): Explanation;
}

/** What a rule decides about one line. */
export type LineAction = { type: "omit"; cause: OmissionCause } | { type: "keep" };

/** The rules that apply to one output. `src/rules/` implements it. */
export interface RuleEngine {
  /** Returns why the main rule requires a chunk to stay unchanged. `getText` is called only if a rule needs it. */
  getPassthroughReason(getText: () => string, exitCode?: number): string | undefined;
  /** Returns an action for each line that a rule matches. May be called again on the same chunk. */
  evaluate(lines: readonly string[], exitCode?: number): (LineAction | undefined)[];
  /** Makes the last evaluation the starting state of the next chunk. */
  commit(): void;
  /** Returns the rules that matched so far, by command or by output, the main one first. */
  getMatchedRules(): { id: string; family: string }[];
}

/** The caller buffers only this many bytes, so a longer chunk always has `text`, unless it is passed through. */
export const MAX_BUFFERED_BYTES = 1024 * 1024;

/** A range of the original's lines that a marker stands for, from 1 and inclusive. */
export interface Cut {
  first: number;
  last: number;
  passNames: string[];
}

export interface OutputChunk {
  /** With a marker at each cut. Absent when the input is to be shown byte for byte. */
  text?: string;
  cuts: Cut[];
  /** Why `text` is absent. */
  unchangedReason?: string;
}

/** Why the output looks as it does, for `--trace` and the statistics. */
export interface Explanation {
  /** The ids of the rules that matched, the main one first. */
  rules: string[];
  family: string;
  /** The program whose output was cut. */
  program?: string;
  /** From 0 to 1. */
  confidence: number;
  /** Why nothing was changed. */
  leftAlone?: string;
}
