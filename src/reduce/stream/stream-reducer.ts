import { type Command, hasOutputKind, printsData } from "../../source/command.ts";
import { type Document, isGap, type Line } from "../document.ts";
import type { InputChunk } from "../input/input-buffer.ts";
import type { PassContext } from "../pass.ts";
import { isLongSuccessfulBuild } from "../passes/fit-successful-build.ts";
import { runPipeline } from "../pipeline.ts";
import { type RenderedChunk, renderChunk } from "../render/render.ts";
import { MIN_SAVED_TOKENS, savesTokens } from "../tokens.ts";
import { MAX_BUFFERED_BYTES, type OutputChunk, type ReduceOptions, type RuleEngine } from "../types.ts";
import {
  getRuleReason,
  getUnreducibleReason,
  getWithinBudgetReason,
  isTestEventStream,
  UNCHANGED_REASONS,
} from "../unchanged.ts";
import { DeferredLineBuffer } from "./deferred-lines.ts";
import { OutputHistory } from "./history.ts";
import { hasOnlyNoise } from "./noise.ts";
import { type OutputType, StreamBudget } from "./stream-budget.ts";

/** Pending input is reduced again at each flush, so a larger chunk is emitted even if it has only noise. */
const MAX_PENDING_BYTES = 25_000;
/** The first change costs two notices, one at once and one at the end, and a margin. */
const FIRST_CHANGE_NOTICE_COUNT = 2.5;

export interface StreamOutputChunk extends OutputChunk {
  /** Input that `text` does not cover, and that starts the next chunk. */
  carriedBytes?: Uint8Array;
}

interface Attempt {
  document: Document;
  output: RenderedChunk;
  hasSaving: boolean;
}

interface Request {
  chunk: InputChunk;
  totalBudgetChars: number;
  isFinal: boolean;
  isForced: boolean;
  exitCode?: number;
}

/** Reduces the output of a slow command chunk by chunk, and holds the state that one chunk passes to the next. */
export class StreamReducer {
  private readonly history = new OutputHistory();
  private readonly deferred = new DeferredLineBuffer();
  private readonly budget = new StreamBudget();
  private lineNumber: number;
  private inputBytes = 0;
  private inputChars = 0;
  private isChanged = false;
  private isJson = false;
  /** The emitted text ends within a line. */
  private isMidLine = false;
  /** The next chunk starts with bytes that the caller counts as shown, so it cannot be passed on unchanged. */
  private hasCarriedBytes = false;

  constructor(
    private readonly options: ReduceOptions,
    private readonly rules: RuleEngine,
  ) {
    this.lineNumber = options.firstLineNumber ?? 1;
  }

  /** Returns undefined if `chunk` is to stay pending. */
  flush(chunk: InputChunk, totalBudgetChars: number, isForced: boolean): StreamOutputChunk | undefined {
    return this.reduceChunk({ chunk, totalBudgetChars, isFinal: false, isForced });
  }

  end(chunk: InputChunk, totalBudgetChars: number, exitCode?: number): OutputChunk | undefined {
    return this.reduceChunk({ chunk, totalBudgetChars, isFinal: true, isForced: true, exitCode });
  }

  private reduceChunk(request: Request): StreamOutputChunk | undefined {
    const { chunk, isFinal, isForced } = request;
    const { source, noOmit = false, noticeChars = 0 } = this.options;
    const { text: input } = chunk;
    if (this.inputBytes === 0) this.isJson = startsAsJsonData(input ?? "", source.command);
    const allowedChars = this.getAllowedChars(request);
    const addedChars = this.isChanged ? 0 : noticeChars * (isFinal ? 1 : FIRST_CHANGE_NOTICE_COUNT);
    const fitsBudget = input !== undefined && input.length <= allowedChars + addedChars;
    const canStayUnchanged =
      chunk.byteCount <= MAX_BUFFERED_BYTES && !this.hasCarriedBytes && (!isFinal || this.deferred.isEmpty);

    let unchangedReason = getUnreducibleReason(chunk, fitsBudget, noOmit);
    if (canStayUnchanged) unchangedReason ??= getRuleReason(chunk, this.rules, request.exitCode);
    if (fitsBudget && canStayUnchanged) {
      unchangedReason ??= this.isJson
        ? UNCHANGED_REASONS.json
        : getWithinBudgetReason(chunk, source, this.inputBytes + chunk.byteCount);
    }
    // A small chunk is still analysed, since it may identify the tool for the later ones.
    if (unchangedReason && unchangedReason !== UNCHANGED_REASONS.small)
      return this.emitUnchanged(request, allowedChars, unchangedReason);

    const owedChars = isFinal ? Math.min(allowedChars / 2, this.deferred.estimateRequiredChars(!fitsBudget)) : 0;
    const minSavedTokens = this.isChanged || !fitsBudget ? 0 : MIN_SAVED_TOKENS;
    const reduceWithin = (budgetChars: number): Attempt => {
      const context = this.createContext(request, budgetChars);
      const document = runPipeline(context);
      const output = this.renderOutput(request, document.lines, allowedChars, isLongSuccessfulBuild(context));
      return {
        document,
        output,
        hasSaving: input === undefined || savesTokens(input, output.text, addedChars, minSavedTokens),
      };
    };
    let attempt = reduceWithin(allowedChars - owedChars + (fitsBudget ? addedChars : 0));
    // A cut that only just fits can cost more tokens than it saves.
    if (!attempt.hasSaving && !fitsBudget && canStayUnchanged) attempt = reduceWithin(allowedChars / 2);
    const { document, output, hasSaving } = attempt;
    const { lines } = document;
    // The first cut is emitted at once, so that a command that then hangs has named its original.
    const canWait = !isForced && chunk.byteCount < MAX_PENDING_BYTES && (this.isChanged || !hasSaving);
    if (canWait && !unchangedReason && hasOnlyNoise(document, chunk)) return undefined;

    this.rules.commit();
    if (!isFinal) this.history.recordDocument(document);
    if (canStayUnchanged && !hasSaving) unchangedReason ??= UNCHANGED_REASONS.noSaving;
    if (unchangedReason) return this.emitUnchanged(request, allowedChars, unchangedReason);
    if (!isFinal) this.deferred.addLines(lines.filter((line) => line.omission?.label === "" && !isGap(line)));
    this.isChanged = true;
    if (output.text !== "") this.isMidLine = !output.text.endsWith("\n");
    this.budget.recordChunk(
      output.text.length,
      allowedChars,
      isForced,
      lines.some((line) => line.kind === "error" && !line.omission),
    );
    this.advance(chunk, chunk.incompleteBytes.length);
    return { ...output, carriedBytes: this.hasCarriedBytes ? chunk.incompleteBytes : undefined };
  }

  private getAllowedChars({ totalBudgetChars, isFinal }: Request): number {
    if (this.options.noOmit) return Number.POSITIVE_INFINITY;
    const { command } = this.options.source;
    const type: OutputType = this.isJson || printsData(command) || hasOutputKind(command, "query") ? "data" : "report";
    return isFinal
      ? this.budget.getFinalChars(totalBudgetChars, type)
      : this.budget.getRunningChars(totalBudgetChars, type);
  }

  private createContext(
    { chunk, totalBudgetChars, isFinal, isForced, exitCode }: Request,
    budgetChars: number,
  ): PassContext {
    const { source, noOmit = false } = this.options;
    const stream = {
      history: this.history,
      resumesLine: this.isMidLine,
      showsLatestLine: isForced || !this.isChanged,
      earlierChars: this.inputChars,
      totalBudgetChars,
      failureChars: this.budget.getFailureChars(totalBudgetChars),
      getReserveChars: (hasErrors: boolean) => this.budget.getReserveChars(hasErrors),
    };
    const { rules, lineNumber: firstLineNumber } = this;
    return { command: source.command, chunk, firstLineNumber, budgetChars, noOmit, rules, exitCode, isFinal, stream };
  }

  /** Completes a line that was emitted in part, and puts the deferred lines before the rest of the final chunk. */
  private renderOutput(
    { chunk, isFinal }: Request,
    lines: readonly Line[],
    allowedChars: number,
    isSuccessfulBuild: boolean,
  ): RenderedChunk {
    const { text, cuts } = renderChunk(lines, chunk.endsLine);
    const first = lines[0];
    const resumesLine =
      this.isMidLine && !chunk.text?.startsWith("\r") && first?.isProtected === true && !first.omission;
    const deferredText =
      isFinal && !this.deferred.isEmpty
        ? this.deferred.render(this.getDeferredChars(chunk, allowedChars) - text.length, isSuccessfulBuild)
        : "";
    if (!this.isMidLine) return { text: deferredText + text, cuts };
    if (resumesLine && deferredText === "") return { text, cuts };
    const remainder = resumesLine ? first.text : "";
    const rest = deferredText + (resumesLine ? text.slice(remainder.length + 1) : text);
    return { text: remainder + rest === "" ? "" : `${remainder}\n${rest}`, cuts };
  }

  /** Returns the characters available to the final chunk and the deferred lines: within the budget and the input's size. */
  private getDeferredChars(chunk: InputChunk, allowedChars: number): number {
    return Math.min(allowedChars, this.inputChars + countChars(chunk));
  }

  private emitUnchanged({ chunk, isForced }: Request, allowedChars: number, unchangedReason: string): OutputChunk {
    this.budget.recordChunk(countChars(chunk), allowedChars, isForced);
    if (chunk.byteCount > 0) this.isMidLine = !chunk.endsLine;
    this.advance(chunk, 0);
    return { cuts: [], unchangedReason };
  }

  private advance(chunk: InputChunk, carriedByteCount: number): void {
    this.lineNumber += chunk.newlineCount;
    this.inputBytes += chunk.byteCount - carriedByteCount;
    this.inputChars += countChars(chunk);
    this.hasCarriedBytes = carriedByteCount > 0;
  }
}

function startsAsJsonData(text: string, command: Command): boolean {
  return /^\s*(?:\{\s*"|\[\s*[{["])/.test(text) && !isTestEventStream(text, command);
}

function countChars({ text, byteCount }: InputChunk): number {
  return text?.length ?? byteCount;
}
