import type { LineAction } from "../reduce/index.ts";
import type { Patterns } from "./definition.ts";
import { FoldMatcher } from "./fold-matcher.ts";
import { PositionSelector } from "./position-selector.ts";
import type { CompilePatterns, LinePattern, Rule } from "./types.ts";

const KEEP: LineAction = { type: "keep" };

export interface EvaluatorOptions {
  compile: CompilePatterns;
  /** All the output is from this rule's tool, so a line that the rule does not describe is not another program's. */
  isOnlyProducer: boolean;
  /** No other rule is more specific. */
  isMainRule: boolean;
}

/** One rule, compiled for one output. tokenjuice's fields are translated here into folds and a selector. */
export class RuleEvaluator {
  private readonly matchers: FoldMatcher[];
  private readonly selector?: PositionSelector;
  private readonly keep?: LinePattern;
  /** tokenjuice's `keepPatterns`, which rank below the folds. */
  private readonly keepUnlessFolded?: LinePattern;

  constructor(rule: Rule, { compile, isOnlyProducer, isMainRule }: EvaluatorOptions) {
    const { skipPatterns = [], keepPatterns = [] } = rule.filters ?? {};
    const compileOptional = (patterns?: Patterns): LinePattern | undefined =>
      patterns?.length ? compile(patterns) : undefined;
    // The reader must be able to tell a cut that the repository asked for from pith's own.
    const owner = rule.scope === "project" ? "the project's rule" : "rule";
    const ruleLabel = `noise by ${owner} ${rule.id}`;
    const folds = (rule.fold ?? [])
      .filter((fold) => isOnlyProducer || fold.only !== "alone")
      .map((fold) =>
        rule.scope === "project" ? { ...fold, kind: undefined, label: `${fold.label} by ${owner} ${rule.id}` } : fold,
      );
    if (skipPatterns.length > 0) folds.push({ label: ruleLabel, lines: skipPatterns });
    this.matchers = folds.map((fold) => new FoldMatcher(fold, compile, rule.scope === "built-in"));
    this.keep = compileOptional(rule.keep);
    this.keepUnlessFolded = compileOptional(keepPatterns);
    const selectsLines = this.keepUnlessFolded || rule.summarize || rule.failure;
    if (isOnlyProducer && isMainRule && selectsLines) this.selector = new PositionSelector(rule, ruleLabel);
  }

  /** Fills in the `actions` that earlier rules have left undefined. */
  evaluate(lines: readonly string[], actions: (LineAction | undefined)[], exitCode: number | undefined): void {
    const keepMatching = (pattern?: LinePattern): void => {
      if (pattern) for (const [index, line] of lines.entries()) if (pattern.test(line)) actions[index] ??= KEEP;
    };
    keepMatching(this.keep);
    for (const matcher of this.matchers) matcher.evaluate(lines, actions);
    keepMatching(this.keepUnlessFolded);
    this.selector?.evaluate(lines, actions, exitCode);
  }

  commit(): void {
    for (const matcher of this.matchers) matcher.commit();
    this.selector?.commit();
  }
}
