import { MAX_BUFFERED_BYTES } from "../types.ts";
import {
  countEarlyNuls,
  countIncompleteBytes,
  countNewlines,
  decodeBytes,
  hasTooManyInvalidBytes,
  startsAsBinary,
} from "./decode.ts";
import type { Excerpt } from "./excerpt.ts";
import { HeadTailSampler } from "./head-tail-sampler.ts";

/** A chunk within both limits is read in full. The middle of a larger one is sampled. */
const MAX_FULL_BYTES = 4 * 1024 * 1024;
const MAX_FULL_LINES = 30_000;
/** A host may display a data URL as an image. */
const IMAGE_URL_PREFIX = "data:image/";
const NEWLINE = 10;

/** The input since the last emitted chunk. */
export interface InputChunk {
  /** The parts that were retained, in order. */
  excerpts: Excerpt[];
  /** The whole text, unless it exceeds `MAX_FULL_BYTES`. */
  text?: string;
  byteCount: number;
  invalidByteCount: number;
  newlineCount: number;
  endsLine: boolean;
  /** A trailing incomplete character or escape sequence, which `text` excludes. */
  incompleteBytes: Buffer;
}

/** Collects one chunk's bytes in bounded memory. The result does not depend on how they were split. */
export class InputBuffer {
  /** Set once the first bytes show that the output is not text. */
  opaqueType?: "binary" | "picture";
  byteCount = 0;
  private chunks: Buffer[] = [];
  private earlyNulCount = 0;
  private lastByte = NEWLINE;
  private sampler?: HeadTailSampler;

  push(chunk: Uint8Array): void {
    const before = this.byteCount;
    this.byteCount += chunk.length;
    this.lastByte = chunk.at(-1) ?? this.lastByte;
    this.earlyNulCount += countEarlyNuls(chunk, before);
    if (startsAsBinary(this.earlyNulCount)) this.opaqueType = "binary";
    if (this.sampler) {
      this.sampler.push(chunk);
      return;
    }
    const buffered = chunk.subarray(0, MAX_FULL_BYTES - before);
    this.chunks.push(Buffer.from(buffered));
    const crossesOffset = (offset: number): boolean => before < offset && this.byteCount >= offset;
    if (
      crossesOffset(IMAGE_URL_PREFIX.length) &&
      Buffer.concat(this.chunks, IMAGE_URL_PREFIX.length).toString() === IMAGE_URL_PREFIX
    ) {
      this.opaqueType ??= "picture";
    }
    if (
      crossesOffset(MAX_BUFFERED_BYTES) &&
      hasTooManyInvalidBytes(
        decodeBytes(Buffer.concat(this.chunks, MAX_BUFFERED_BYTES)).invalidByteCount,
        MAX_BUFFERED_BYTES,
      )
    ) {
      this.opaqueType ??= "binary";
    }
    if (this.byteCount > MAX_FULL_BYTES) this.startSampling().push(chunk.subarray(buffered.length));
  }

  /** `hasMore` means that the output continues, so an incomplete character may still be completed. */
  read(hasMore: boolean): InputChunk {
    const common = { byteCount: this.byteCount, endsLine: this.lastByte === NEWLINE };
    if (this.sampler) return { ...common, invalidByteCount: 0, ...this.sampler.finish(hasMore) };
    const all = Buffer.concat(this.chunks);
    const end = all.length - (hasMore ? countIncompleteBytes(all) : 0);
    const { text, invalidByteCount } = decodeBytes(all.subarray(0, end));
    const newlineCount = countNewlines(text, MAX_FULL_LINES);
    if (newlineCount === MAX_FULL_LINES)
      return { ...common, text, invalidByteCount, ...this.startSampling().finish(hasMore) };
    const endsLine = end === 0 || all[end - 1] === NEWLINE;
    return {
      ...common,
      endsLine,
      text,
      invalidByteCount,
      newlineCount,
      excerpts: [{ text, lineIndex: 0 }],
      incompleteBytes: all.subarray(end),
    };
  }

  private startSampling(): HeadTailSampler {
    this.sampler = new HeadTailSampler();
    for (const chunk of this.chunks.splice(0)) this.sampler.push(chunk);
    return this.sampler;
  }
}
