import { findCutProgram } from "./analysis/cut-program.ts";
import { InputBuffer } from "./input/input-buffer.ts";
import { reduceWholeOutput } from "./reduce-whole.ts";
import { StreamReducer } from "./stream/stream-reducer.ts";
import {
  type Explanation,
  MAX_BUFFERED_BYTES,
  type OutputChunk,
  type OutputReducer,
  type ReduceOptions,
  type RuleEngine,
} from "./types.ts";
import { UNCHANGED_REASONS } from "./unchanged.ts";

/** Reduces an output that has one fidelity throughout. */
export class Reducer implements OutputReducer {
  private input = new InputBuffer();
  private ruleEngine?: RuleEngine;
  private stream?: StreamReducer;
  private readonly passNames = new Set<string>();
  private isChanged = false;
  private unchangedReason?: string;

  constructor(private readonly options: ReduceOptions) {}

  get passThroughReason(): string | undefined {
    const { source, noOmit } = this.options;
    if (source.fidelity === "verbatim") return source.reason;
    if (this.input.opaqueType) return UNCHANGED_REASONS[this.input.opaqueType];
    return noOmit && this.input.byteCount > MAX_BUFFERED_BYTES ? UNCHANGED_REASONS.tooLargeForNoOmit : undefined;
  }

  push(bytes: Uint8Array): void {
    if (!this.passThroughReason) this.input.push(bytes);
  }

  flush(budgetChars: number, isForced: boolean): OutputChunk | undefined {
    if (this.passThroughReason) return { cuts: [] };
    this.stream ??= new StreamReducer(this.options, this.getRuleEngine());
    const result = this.stream.flush(this.input.read(true), budgetChars, isForced);
    if (!result) return undefined;
    this.input = new InputBuffer();
    if (result.carriedBytes) this.input.push(result.carriedBytes);
    return this.recordOutcome(result);
  }

  end(budgetChars: number, exitCode?: number): OutputChunk {
    if (this.passThroughReason) return { cuts: [] };
    const chunk = this.input.read(false);
    return this.recordOutcome(
      this.stream?.end(chunk, budgetChars, exitCode) ??
        reduceWholeOutput(chunk, this.options, this.getRuleEngine(), budgetChars, exitCode),
    );
  }

  explain(): Explanation {
    const rules = this.ruleEngine?.getMatchedRules() ?? [];
    return {
      rules: rules.map((rule) => rule.id),
      family: rules[0]?.family ?? "generic",
      program: this.isChanged ? findCutProgram(this.options.source.command, this.passNames) : undefined,
      confidence: rules.length > 0 ? 0.9 : this.ruleEngine ? 0.5 : 0,
      leftAlone: this.isChanged ? undefined : (this.passThroughReason ?? this.unchangedReason),
    };
  }

  private getRuleEngine(): RuleEngine {
    this.ruleEngine ??= this.options.createRuleEngine(this.options.source.command);
    return this.ruleEngine;
  }

  private recordOutcome({ text, cuts, unchangedReason }: OutputChunk): OutputChunk {
    this.isChanged ||= text !== undefined;
    for (const { passNames } of cuts) for (const name of passNames) this.passNames.add(name);
    this.unchangedReason = unchangedReason;
    return { text, cuts };
  }
}
