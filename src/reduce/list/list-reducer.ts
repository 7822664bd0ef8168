import type { Section } from "../../source/sections.ts";
import { countNewlines } from "../input/decode.ts";
import { Reducer } from "../reducer.ts";
import {
  type Cut,
  type Explanation,
  MAX_BUFFERED_BYTES,
  type OutputChunk,
  type OutputReducer,
  type ReduceOptions,
} from "../types.ts";
import { findReducibleRanges } from "./boundaries.ts";

/** The reducible sections get at least this share of the budget, however long the reads are. */
const MIN_BUDGET_SHARE = 0.25;
const NEWLINE = 10;

/** The reducer of a section whose output may continue in the next chunk. */
interface OpenSection {
  section: Section;
  reducer: Reducer;
  /** The offset in the output up to which `reducer` has its input. */
  endOffset: number;
  budgetChars?: number;
}

interface Request {
  budgetChars: number;
  isFinal: boolean;
  isForced: boolean;
  exitCode?: number;
}

/** Reduces the output of a list section by section. Every byte outside a reducible section's range is shown unchanged. */
export class ListReducer implements OutputReducer {
  private readonly chunks: Buffer[] = [];
  byteCount = 0;
  shownChars = 0;
  private shownOffset = 0;
  private open?: OpenSection;
  /** The section with the largest saving, which the statistics credit. */
  private credited?: { reducer: Reducer; savedBytes: number };

  constructor(
    private readonly options: ReduceOptions,
    private readonly sections: readonly Section[],
  ) {}

  get passThroughReason(): string | undefined {
    return this.byteCount > MAX_BUFFERED_BYTES ? this.options.source.reason : undefined;
  }

  push(bytes: Uint8Array): void {
    this.byteCount += bytes.length;
    if (!this.passThroughReason) this.chunks.push(Buffer.from(bytes));
  }

  flush(budgetChars: number, isForced: boolean): OutputChunk | undefined {
    return this.reducePending({ budgetChars, isFinal: false, isForced });
  }

  end(budgetChars: number, exitCode?: number): OutputChunk {
    return this.reducePending({ budgetChars, isFinal: true, isForced: true, exitCode }) as OutputChunk;
  }

  explain(): Explanation {
    const leftAlone = this.options.source.reason;
    return this.credited?.reducer.explain() ?? { rules: [], family: "generic", confidence: 0, leftAlone };
  }

  /** Returns the bytes that have been shown, plus the pending ones that would be shown unchanged. */
  countExactBytes(): number {
    const ranges = this.findPendingRanges(Buffer.concat(this.chunks));
    return ranges.reduce(
      (sum, { start, end }) => sum - (end - start),
      this.shownChars + this.byteCount - this.shownOffset,
    );
  }

  /** Returns a reducer that has the pending input, and that treats it and all later input as one section. */
  createRemainderReducer(): Reducer {
    const output = Buffer.concat(this.chunks);
    const reducer = new Reducer({ ...this.options, firstLineNumber: getLineNumber(output, this.shownOffset) });
    reducer.push(output.subarray(this.shownOffset));
    return reducer;
  }

  private reducePending(request: Request): OutputChunk | undefined {
    if (this.passThroughReason) return { cuts: [] };
    const output = Buffer.concat(this.chunks);
    const pending = output.subarray(this.shownOffset);
    // Text would not represent the invalid bytes of a read exactly.
    if (!Buffer.from(pending.toString()).equals(pending)) {
      this.open = undefined;
      return this.recordShown(pending.toString(), [], false);
    }
    const ranges = this.findPendingRanges(output);
    if (ranges[0]?.section !== this.open?.section) this.open = undefined;
    const rangeBytes = ranges.reduce((sum, { start, end }) => sum + end - start, 0);
    const availableChars = request.budgetChars - this.shownChars - (pending.length - rangeBytes);
    const sharedChars = Math.max(availableChars, request.budgetChars * MIN_BUDGET_SHARE);

    let [text, offset, isChanged] = ["", this.shownOffset, false];
    const cuts: Cut[] = [];
    for (const { section, start, end } of ranges) {
      const open = this.openSection(section, output, start);
      open.reducer.push(output.subarray(open.endOffset, end));
      open.endOffset = end;
      // A section that has started to stream keeps its budget, since its reducer counts what it has shown.
      open.budgetChars ??= Math.floor((sharedChars * (end - start)) / Math.max(1, rangeBytes));
      const continues = !request.isFinal && end === output.length;
      const reduced = continues
        ? open.reducer.flush(open.budgetChars, request.isForced || start > this.shownOffset)
        : open.reducer.end(open.budgetChars, section === this.sections.at(-1) ? request.exitCode : undefined);
      if (!reduced) return undefined;
      if (!continues) this.open = undefined;
      text += output.toString("utf8", offset, start) + (reduced.text ?? output.toString("utf8", start, end));
      offset = end;
      if (reduced.text === undefined) continue;
      isChanged = true;
      cuts.push(...reduced.cuts);
      const savedBytes = end - start - Buffer.byteLength(reduced.text);
      if (!this.credited || savedBytes > this.credited.savedBytes)
        this.credited = { reducer: open.reducer, savedBytes };
    }
    return this.recordShown(text + output.toString("utf8", offset), cuts, isChanged);
  }

  /** Returns the byte ranges of the reducible sections, without what has been shown. */
  private findPendingRanges(output: Buffer): { section: Section; start: number; end: number }[] {
    const lineOffsets = findLineOffsets(output);
    const lines = output.toString().split("\n").slice(0, lineOffsets.length);
    const getOffset = (lineIndex: number): number => lineOffsets[lineIndex] ?? output.length;
    return findReducibleRanges(this.sections, lines)
      .map(({ section, start, end }) => ({
        section,
        start: Math.max(this.shownOffset, getOffset(start)),
        end: getOffset(end),
      }))
      .filter(({ section, start, end }) => start < end || (start === end && section === this.open?.section));
  }

  private openSection(section: Section, output: Buffer, start: number): OpenSection {
    if (this.open?.section === section && this.open.endOffset >= start) return this.open;
    const reducer = new Reducer({
      ...this.options,
      source: { command: section.command, fidelity: "reducible" },
      firstLineNumber: getLineNumber(output, start),
    });
    this.open = { section, reducer, endOffset: start };
    return this.open;
  }

  private recordShown(text: string, cuts: Cut[], isChanged: boolean): OutputChunk {
    this.shownOffset = this.byteCount;
    this.shownChars += text.length;
    return { text: isChanged ? text : undefined, cuts };
  }
}

function getLineNumber(output: Buffer, offset: number): number {
  return countNewlines(output.toString("latin1", 0, offset)) + 1;
}

function findLineOffsets(output: Buffer): number[] {
  const offsets: number[] = [];
  for (let offset = 0; offset < output.length; offset = output.indexOf(NEWLINE, offset) + 1 || output.length) {
    offsets.push(offset);
  }
  return offsets;
}
