import type { Section } from "../../source/sections.ts";
import {
  type Explanation,
  MAX_BUFFERED_BYTES,
  type OutputChunk,
  type OutputReducer,
  type ReduceOptions,
} from "../types.ts";
import { ListReducer } from "./list-reducer.ts";

/** The text that is not certain to be a program's report may take this share of the budget. */
const MAX_EXACT_SHARE = 0.75;

/**
 * Reduces a list that both prints a query's result and runs another program, such as `wc -l *.py; pytest`. Unlike a
 * file read, the result is exact only within the budget, so past that the rest of the output is reduced as a whole.
 */
export class QueryListReducer implements OutputReducer {
  private readonly list: ListReducer;
  private remainder?: OutputReducer;

  constructor(options: ReduceOptions, sections: readonly Section[]) {
    this.list = new ListReducer(options, sections);
  }

  get passThroughReason(): string | undefined {
    return this.remainder?.passThroughReason;
  }

  push(bytes: Uint8Array): void {
    if (this.list.byteCount + bytes.length > MAX_BUFFERED_BYTES) this.remainder ??= this.list.createRemainderReducer();
    (this.remainder ?? this.list).push(bytes);
  }

  flush(budgetChars: number, isForced: boolean): OutputChunk | undefined {
    const [reducer, availableChars] = this.selectReducer(budgetChars);
    return reducer.flush(availableChars, isForced);
  }

  end(budgetChars: number, exitCode?: number): OutputChunk {
    const [reducer, availableChars] = this.selectReducer(budgetChars);
    return reducer.end(availableChars, exitCode);
  }

  explain(): Explanation {
    return (this.remainder ?? this.list).explain();
  }

  private selectReducer(budgetChars: number): [reducer: OutputReducer, availableChars: number] {
    const { list } = this;
    if (!this.remainder && list.byteCount > budgetChars && list.countExactBytes() > budgetChars * MAX_EXACT_SHARE) {
      this.remainder = list.createRemainderReducer();
    }
    if (!this.remainder) return [list, budgetChars];
    return [this.remainder, Math.max(budgetChars - list.shownChars, budgetChars * (1 - MAX_EXACT_SHARE))];
  }
}
