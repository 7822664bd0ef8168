import {
  type Cut,
  createReducer,
  type Explanation,
  MAX_BUFFERED_BYTES,
  type OutputChunk,
  type OutputReducer,
} from "../reduce/index.ts";
import { createStreamCounter, type StreamCounter } from "../stats/record.ts";
import { logFault } from "../store/faults.ts";
import { getOriginalPath, PLACEHOLDER_ID } from "../store/layout.ts";
import { getErrorMessage } from "../system/errors.ts";
import type { Job } from "./job.ts";
import { formatCaptureLimitLine, formatClosingLine, formatRunningLine, formatStoppedLine } from "./notices.ts";
import { OutputBuffer } from "./output-buffer.ts";

export interface Outcome extends Explanation {
  /** Whether the shown text differs from the command's output. */
  isChanged: boolean;
  cuts: Cut[];
  original?: { id: string; path: string };
}

/** Receives the text for the model. The bytes may be overwritten once it returns. */
export type Sink = (bytes: Uint8Array) => void;

const NEWLINE = 10;

/**
 * Compacts one stream of output, on any route. It shows a reduced chunk only once the bytes behind it are on disk, and
 * after any fault it shows them unchanged. Only the sink's own errors propagate.
 */
export class Compaction {
  private readonly buffer: OutputBuffer;
  private readonly reducer: OutputReducer;
  private readonly counter?: StreamCounter;
  private readonly noticeChars = formatClosingLine(getOriginalPath(PLACEHOLDER_ID)).length + 2;
  private readonly cuts: Cut[] = [];
  /** Set once the remaining output is shown as it arrives. */
  private passThroughReason?: string;
  private canSave = true;
  private shownBytes = 0;
  private isChanged = false;
  private isAtLineStart = true;

  constructor(
    private readonly job: Job,
    private readonly sink: Sink,
  ) {
    const { source, noOmit, createRuleEngine } = job;
    this.buffer = new OutputBuffer(job.createOriginal);
    this.reducer = createReducer({ source, noOmit, createRuleEngine, noticeChars: this.noticeChars });
    this.passThroughReason = this.reducer.passThroughReason;
    if (job.statsMode) this.counter = createStreamCounter(source.command, job.host, job.shownChars, job.statsSource);
  }

  get pendingBytes(): number {
    return this.buffer.totalBytes - this.shownBytes;
  }

  push(chunk: Uint8Array): void {
    this.counter?.countInput(chunk);
    if (this.passThroughReason && !this.needsOriginal()) {
      this.write(chunk);
      return;
    }
    const overflows = this.pendingBytes + chunk.length > MAX_BUFFERED_BYTES;
    this.buffer.append(overflows || this.passThroughReason ? chunk : Buffer.from(chunk));
    if (!this.passThroughReason) {
      this.runEssential(() => {
        this.reducer.push(chunk);
        this.passThroughReason = this.reducer.passThroughReason;
        if (overflows && !this.passThroughReason) this.buffer.save();
      });
    }
    if (this.passThroughReason) this.writePendingUnchanged();
  }

  /** Shows what a running command has printed so far. Unless `isForced`, mere noise stays pending. */
  flush(isForced: boolean): void {
    if (this.pendingBytes === 0) return;
    const wasChanged = this.isChanged;
    this.writeChunk(() => this.reducer.flush(this.job.getBudget(undefined) - 2 * this.noticeChars, isForced));
    const { original } = this.buffer;
    if (this.isChanged && !wasChanged && original) this.writeNotice(formatRunningLine(original.path));
  }

  /** Keeps the original of a running command from being evicted. */
  keepAlive(): void {
    this.runOptional(() => this.buffer.original?.markActive());
  }

  end(exitCode?: number): Outcome {
    const { job, buffer } = this;
    const reservedChars = this.noticeChars * (this.isChanged || buffer.original?.isCapped ? 2.5 : 1);
    if (!this.passThroughReason && buffer.totalBytes > 0) {
      this.writeChunk(() => this.reducer.end(Math.floor(job.getBudget(exitCode) - reservedChars), exitCode));
    }
    if (job.store && this.canSave) this.runEssential(() => buffer.save());

    const original = this.isChanged || (job.store && this.canSave) ? buffer.original : undefined;
    const unwatched = (this.isChanged && job.statsMode && !job.host) || undefined;
    const entry = { command: job.source.command.text, exitCode, unwatched };
    this.runOptional(() => (original ? original.commit(entry) : buffer.original?.discard()));
    if (this.isChanged) this.writeClosingLine();
    const explanation = this.reducer.explain();
    if (job.statsMode === "always" || this.isChanged) {
      const { rules, program } = explanation;
      const result = { rule: rules[0], program, exitCode, originalId: this.isChanged ? original?.id : undefined };
      this.counter?.record(result);
    }
    return {
      ...explanation,
      isChanged: this.isChanged,
      cuts: this.cuts,
      leftAlone: this.isChanged ? undefined : (this.passThroughReason ?? explanation.leftAlone ?? "no output"),
      original: original && { id: original.id, path: original.path },
    };
  }

  private writeChunk(reduce: () => OutputChunk | undefined): void {
    let chunk: OutputChunk | undefined = { cuts: [] };
    this.runEssential(() => {
      const reduced = reduce();
      if (reduced && (reduced.text !== undefined || this.isChanged)) this.buffer.save();
      chunk = reduced;
    });
    if (!chunk) return;
    if (chunk.text === undefined) {
      this.writePendingUnchanged();
      return;
    }
    this.isChanged = true;
    this.shownBytes = this.buffer.totalBytes;
    for (const cut of chunk.cuts) this.cuts.push(cut);
    this.write(Buffer.from(chunk.text));
  }

  private writePendingUnchanged(): void {
    const { buffer } = this;
    // Bytes are lost only if the reducer fails past the capture limit, and then the closing line says so.
    if (buffer.original?.isCapped && this.pendingBytes > buffer.unsavedBytes && this.passThroughReason)
      this.isChanged = true;
    for (const bytes of buffer.readFrom(this.shownBytes)) this.write(bytes);
    this.shownBytes = buffer.totalBytes;
    if (this.needsOriginal()) {
      if (buffer.unsavedBytes > (this.passThroughReason ? 0 : MAX_BUFFERED_BYTES))
        this.runEssential(() => buffer.save());
    } else if (!this.isChanged) {
      // Nothing names the partial original, and it may be what filled the disk.
      this.runOptional(() => buffer.original?.discard());
      buffer.original = undefined;
    }
  }

  private needsOriginal(): boolean {
    return this.canSave && (!this.passThroughReason || this.isChanged || this.job.store === true);
  }

  private writeClosingLine(): void {
    const { original, totalBytes } = this.buffer;
    if (!original) return;
    const { path, byteCount, isCapped } = original;
    if (isCapped) this.writeNotice(formatCaptureLimitLine(path, byteCount, totalBytes));
    else this.writeNotice(this.canSave ? formatClosingLine(path) : formatStoppedLine(path, byteCount));
  }

  /** A fault in `task` is logged and ends the compaction. */
  private runEssential(task: () => void): void {
    const error = this.runOptional(task);
    if (error === undefined) return;
    this.passThroughReason = `a fault: ${error}`;
    this.canSave = false;
  }

  /** Logs a fault in `task`, and returns its message. */
  private runOptional(task: () => void): string | undefined {
    try {
      task();
      return undefined;
    } catch (error) {
      logFault(this.job.host?.name ?? "wrap", error);
      return getErrorMessage(error);
    }
  }

  private writeNotice(line: string): void {
    this.write(Buffer.from(`${this.isAtLineStart ? "" : "\n"}${line}\n`));
  }

  private write(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.isAtLineStart = bytes.at(-1) === NEWLINE;
    this.counter?.countOutput(bytes);
    this.sink(bytes);
  }
}

/** Compacts output that is already complete. */
export function compactChunks(job: Job, chunks: Iterable<Uint8Array>, exitCode?: number): Outcome & { text: string } {
  const shown: Uint8Array[] = [];
  const compaction = new Compaction(job, (bytes) => shown.push(Buffer.from(bytes)));
  for (const chunk of chunks) compaction.push(chunk);
  return { ...compaction.end(exitCode), text: Buffer.concat(shown).toString() };
}
