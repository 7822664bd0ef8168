import { countIncompleteBytes, countNewlines, decodeBytes } from "./decode.ts";
import type { Excerpt } from "./excerpt.ts";
import { FieldSampler } from "./field-sampler.ts";
import { RareLineSampler } from "./rare-line-sampler.ts";

const BLOCK_BYTES = 64 * 1024;
/** The bytes retained from each end of a line that is longer than a block. */
const LINE_END_BYTES = 2048;
const HEAD = { bytes: 256 * 1024, lines: 2000 };
const TAIL = { bytes: 1024 * 1024, lines: 10_000 };
const NEWLINE = 10;

interface Block {
  /** The underlying buffer, for reuse. */
  buffer: Buffer;
  bytes: Buffer;
  lineIndex: number;
  isTruncated: boolean;
}

/**
 * Retains the head and the tail of a huge output, and samples its middle. Splits the bytes into blocks of whole lines,
 * at offsets that depend only on the bytes.
 */
export class HeadTailSampler {
  private readonly head: Excerpt[] = [];
  private readonly tail: Block[] = [];
  private readonly rareLines = new RareLineSampler();
  private readonly fields = new FieldSampler();
  private readonly freeBuffers: Buffer[] = [];
  private buffer: Buffer = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  private length = 0;
  /** The buffer starts with the two ends of an overlong line that is still incomplete. */
  private isTruncating = false;
  private newlineCount = 0;
  private headBytes = 0;

  push(chunk: Uint8Array): void {
    for (let offset = 0; offset < chunk.length;) {
      const part = chunk.subarray(offset, offset + BLOCK_BYTES - this.length);
      this.buffer.set(part, this.length);
      this.length += part.length;
      offset += part.length;
      if (this.length === BLOCK_BYTES) this.drainBuffer();
    }
  }

  finish(hasMore: boolean): { excerpts: Excerpt[]; newlineCount: number; incompleteBytes: Buffer } {
    if (this.isTruncating && this.buffer.subarray(0, this.length).includes(NEWLINE)) this.drainBuffer();
    const rest = this.buffer.subarray(0, this.length);
    const end = rest.length - (hasMore ? countIncompleteBytes(rest) : 0);
    const incompleteBytes = Buffer.from(rest.subarray(end));
    if (end > 0) this.closeBlock(end);
    const tailLineIndex = this.tail[0]?.lineIndex ?? 0;
    const samples = [...this.rareLines.getSamples(), ...this.fields.getSamples()].filter(
      ({ lineIndex }) => lineIndex < tailLineIndex,
    );
    const excerpts = [...this.head, ...samples.sort((a, b) => a.lineIndex - b.lineIndex), ...this.tail.map(toExcerpt)];
    return { excerpts, newlineCount: this.newlineCount, incompleteBytes };
  }

  private drainBuffer(): void {
    const bytes = this.buffer.subarray(0, this.length);
    const end = (this.isTruncating ? bytes.indexOf(NEWLINE) : bytes.lastIndexOf(NEWLINE)) + 1;
    if (end > 0) {
      this.closeBlock(end);
      return;
    }
    this.buffer.copyWithin(LINE_END_BYTES, BLOCK_BYTES - LINE_END_BYTES);
    this.length = 2 * LINE_END_BYTES;
    this.isTruncating = true;
  }

  private closeBlock(end: number): void {
    const { buffer } = this;
    const bytes = buffer.subarray(0, end);
    const block: Block = { buffer, bytes, lineIndex: this.newlineCount, isTruncated: this.isTruncating };
    const isHead = this.headBytes < HEAD.bytes && block.lineIndex < HEAD.lines;
    if (isHead || block.isTruncated) this.newlineCount += countNewlines(bytes.toString("latin1"));
    else {
      this.newlineCount += this.rareLines.scanBlock(bytes, block.lineIndex);
      this.fields.scanBlock(bytes.subarray(0, bytes.lastIndexOf(NEWLINE) + 1), block.lineIndex);
    }
    this.buffer = this.freeBuffers.pop() ?? Buffer.allocUnsafeSlow(BLOCK_BYTES);
    this.length = buffer.copy(this.buffer, 0, end, this.length);
    this.isTruncating = false;

    if (isHead) {
      this.headBytes += end;
      this.head.push(toExcerpt(block));
      this.freeBuffers.push(buffer);
      return;
    }
    this.tail.push(block);
    while (this.isTailTooLong()) this.freeBuffers.push((this.tail.shift() as Block).buffer);
  }

  private isTailTooLong(): boolean {
    const second = this.tail[1];
    if (!second) return false;
    return this.tail.length * BLOCK_BYTES > TAIL.bytes || this.newlineCount - second.lineIndex > TAIL.lines;
  }
}

function toExcerpt({ bytes, lineIndex, isTruncated }: Block): Excerpt {
  return { text: decodeBytes(bytes).text, lineIndex, isTruncated };
}
