import { TEST_HEADINGS } from "../reduce/analysis/causes.ts";
import { FAR_MERGE_DISTANCE, type OmissionCause } from "../reduce/document.ts";
import type { LineAction } from "../reduce/index.ts";
import { incrementCount } from "../system/collections.ts";
import type { FoldDefinition, Patterns } from "./definition.ts";
import { isError, mayBeError } from "./errors.ts";
import type { CompilePatterns, LinePattern } from "./types.ts";

/** With `"only": "repeats"`, this many blocks that differ only in their numbers are shown. */
const MAX_SHOWN_VARIANTS = 3;
const MAX_REMEMBERED_BLOCKS = 10_000;
/** A blank line, a stack frame, or a line of a source excerpt. */
const LOCATION_LINE = /^\s*(?:$|at \S.*:\d+\)?$|(?:> +)?\d+ \||\|\s+\^)/;

type Actions = (LineAction | undefined)[];

/** What one chunk passes on to the next. */
interface FoldState {
  isInSection: boolean;
  /** The texts of earlier blocks, and the number of variants of each template. */
  seenCounts: Map<string, number>;
}

/** Applies one entry of a rule's `fold` to one output. */
export class FoldMatcher {
  private readonly firstLineAction: LineAction;
  private readonly continuationAction: LineAction;
  private readonly patterns: Partial<Record<"continues" | "next" | "after" | "before", LinePattern>> & {
    lines: LinePattern;
  };
  private committedState: FoldState;
  private state: FoldState;

  constructor(
    private readonly fold: FoldDefinition,
    compile: CompilePatterns,
    /** Its `lines` are known to be noise even if they mention errors, as a passing test's name may. */
    private readonly isTrusted: boolean,
  ) {
    const compileOptional = (patterns?: Patterns): LinePattern | undefined =>
      patterns ? compile(patterns) : undefined;
    this.patterns = {
      lines: compile(fold.lines),
      continues: compileOptional(fold.continues),
      next: compileOptional(fold.next),
      after: compileOptional(fold.after),
      before: compileOptional(fold.before),
    };
    this.firstLineAction = { type: "omit", cause: createCause(fold) };
    this.continuationAction = fold.kind
      ? { type: "omit", cause: { ...TEST_HEADINGS, label: `details of ${fold.label}`, isCountable: false } }
      : this.firstLineAction;
    this.committedState = { isInSection: !fold.after, seenCounts: new Map() };
    this.state = this.committedState;
  }

  /** Fills in `actions` for the matching lines that have none yet. */
  evaluate(lines: readonly string[], actions: Actions): void {
    const { after, before } = this.patterns;
    const state = { isInSection: this.committedState.isInSection, seenCounts: new Map(this.committedState.seenCounts) };
    this.state = state;
    let start = 0;
    for (let index = 0; (after || before) && index < lines.length; index++) {
      const line = lines[index] as string;
      if (state.isInSection && before?.test(line)) {
        this.evaluateRange(lines, actions, start, index);
        state.isInSection = false;
      }
      if (!state.isInSection && after?.test(line)) {
        state.isInSection = true;
        start = index + 1;
      }
    }
    // A section without its end, as after a crash, may contain anything.
    if (state.isInSection && !before) this.evaluateRange(lines, actions, start, lines.length);
  }

  commit(): void {
    this.committedState = this.state;
  }

  private evaluateRange(lines: readonly string[], actions: Actions, rangeStart: number, rangeEnd: number): void {
    for (let start = rangeStart; start < rangeEnd; start++) {
      if (actions[start] || !this.patterns.lines.test(lines[start] as string)) continue;
      let end = start + 1;
      while (end < rangeEnd && this.patterns.continues?.test(lines[end] as string)) end++;
      if (this.omitsBlock(lines, actions, start, end)) {
        actions[start] = this.firstLineAction;
        for (let index = start + 1; index < end; index++) actions[index] ??= this.continuationAction;
      }
      start = end - 1;
    }
  }

  /** A block is omitted entirely or not at all, so that no line is left under another block's heading. */
  private omitsBlock(lines: readonly string[], actions: Actions, start: number, end: number): boolean {
    const { only } = this.fold;
    if (this.patterns.next?.test(findNextText(lines, end)) === false) return false;
    const block = lines.slice(start, end);
    if (only === "copies") return this.recordBlock(block.join("\n").trimEnd()) > 1;
    if (!this.isTrusted && block.some(mayBeError)) return false;
    if (only === "messages" || only === "repeats") return this.repeatsMessage(block);
    // Another process may write into the middle of a block, whose pattern checks little more than the indentation.
    if (block.slice(only === "alone" ? 0 : 1).some(isError)) return false;
    return !actions.slice(start, end).some((action) => action?.type === "keep");
  }

  /** Compares blocks by their message: without the first line, the stack and the source excerpt. */
  private repeatsMessage(block: readonly string[]): boolean {
    const message = block.slice(1).filter((line) => !LOCATION_LINE.test(line));
    if (message.length === 0) return false;
    const text = message.join("\n");
    if (this.recordBlock(text) > 1) return true;
    if (this.fold.only !== "repeats") return false;
    return this.recordBlock(`\0${text.replace(/\d+/g, "0")}`) > MAX_SHOWN_VARIANTS && !message.some(mayBeError);
  }

  /** Returns how often `key` has occurred, including this time. */
  private recordBlock(key: string): number {
    const { seenCounts } = this.state;
    if (seenCounts.size > MAX_REMEMBERED_BLOCKS) seenCounts.clear();
    return incrementCount(seenCounts, key);
  }
}

function createCause({ kind, label, scattered, only }: FoldDefinition): OmissionCause {
  const mergeDistance = scattered ? FAR_MERGE_DISTANCE : 0;
  if (!kind) return { reason: "rule", label, mergeDistance, isPoolable: only === "messages" || only === "repeats" };
  return { reason: "passing-test", label, mergeDistance, isCountable: true, isMinor: kind === "test-heading" };
}

function findNextText(lines: readonly string[], start: number): string {
  let index = start;
  while (lines[index]?.trim() === "") index++;
  return lines[index] ?? "";
}
