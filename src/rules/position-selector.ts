import type { LineAction } from "../reduce/index.ts";
import type { LineCounts } from "./definition.ts";
import { mayBeError } from "./errors.ts";
import type { Rule } from "./types.ts";

const ERROR_CONTEXT_LINES = 2;

/** Omits by position and by `keepPatterns`, as tokenjuice's rules specify. No built-in rule does. */
export class PositionSelector {
  private readonly action: LineAction;
  /** The selected lines of the committed chunks, and of those plus the current one. */
  private committedCount = 0;
  private selectedCount = 0;

  constructor(
    private readonly rule: Rule,
    label: string,
  ) {
    this.action = { type: "omit", cause: { reason: "rule", label } };
  }

  evaluate(lines: readonly string[], actions: (LineAction | undefined)[], exitCode: number | undefined): void {
    let selected = [...lines.keys()].filter((index) => actions[index]?.type !== "omit");
    const matching = selected.filter((index) => actions[index]);
    if (this.rule.filters?.keepPatterns?.length && matching.length > 0) selected = matching;

    const { head, tail } = this.getLineCounts(exitCode);
    const isShown = markErrorContext(lines);
    for (const [position, index] of selected.entries()) {
      if (this.committedCount + position < head || selected.length - position <= tail) isShown[index] = 1;
    }
    this.selectedCount = this.committedCount + selected.length;
    for (const index of lines.keys())
      if (!isShown[index] && actions[index]?.type !== "omit") actions[index] = this.action;
  }

  commit(): void {
    this.committedCount = this.selectedCount;
  }

  /** While `exitCode` is unknown, returns the larger counts of `summarize` and `failure`. */
  private getLineCounts(exitCode: number | undefined): Required<LineCounts> {
    const { summarize, failure = summarize } = this.rule;
    const options = exitCode === undefined ? [summarize, failure] : [exitCode === 0 ? summarize : failure];
    if (options.some((counts) => counts?.head === undefined && counts?.tail === undefined))
      return { head: Infinity, tail: 0 };
    const getMax = (end: keyof LineCounts): number => Math.max(...options.map((counts) => counts?.[end] ?? 0));
    return { head: getMax("head"), tail: getMax("tail") };
  }
}

/** Marks each error, the lines around it, and the indented lines under it, such as its stack. */
function markErrorContext(lines: readonly string[]): Uint8Array {
  const isContext = new Uint8Array(lines.length);
  let errorIndent = Infinity;
  for (const [index, line] of lines.entries()) {
    const indent = line.length - line.trimStart().length;
    if (indent > errorIndent) isContext[index] = 1;
    else if (line !== "") errorIndent = Infinity;
    if (!mayBeError(line)) continue;
    isContext.fill(1, Math.max(0, index - ERROR_CONTEXT_LINES), index + ERROR_CONTEXT_LINES + 1);
    errorIndent = Math.min(errorIndent, indent);
  }
  return isContext;
}
