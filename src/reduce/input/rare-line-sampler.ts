import { classifyLine } from "../analysis/classify.ts";
import { decodeBytes } from "./decode.ts";
import type { Excerpt } from "./excerpt.ts";
import { stripEscapes } from "./terminal.ts";

const SLOT_COUNT = 1 << 20;
const NEWLINE = 10;
/** A template is examined this many times, and then counts as repetition. */
const MAX_RARE_COUNT = 2;
/** With more new templates than this in a block, only the lines with an error word are examined. */
const MAX_NEW_TEMPLATES_PER_BLOCK = 24;
const MAX_ERROR_SAMPLES = 400;
const MAX_RARE_SAMPLES = 400;
const CONTEXT = { before: 2, after: 10, bytes: 2000 };
const ERROR_WORD = /error|fail|fatal|panic|exception/gi;

interface Sample extends Excerpt {
  slot: number;
}

/** Samples a bounded set of errors and rare lines from the middle of a huge output, in one pass over its bytes. */
export class RareLineSampler {
  /** The occurrences of each template, indexed by its hash. */
  private readonly counts = new Uint8Array(SLOT_COUNT);
  /** For each line of the block with a new template: its byte offset, its index in the block, and its slot. */
  private readonly newLines = new Int32Array(3 * 32 * 1024 + 3);
  private readonly weights = createWeights();
  private templateCount = 0;
  private readonly errors: Sample[] = [];
  private rare: Sample[] = [];

  /**
   * `bytes` starts at the start of its buffer, and has whole lines. `lineIndex` is the index of the first. Returns the
   * number of newlines.
   */
  scanBlock(bytes: Buffer, lineIndex: number): number {
    // In a full table, hash collisions would hide new templates.
    if (this.templateCount > SLOT_COUNT / 16) {
      this.counts.fill(0);
      this.templateCount = 0;
    }
    const words = new Int32Array(bytes.buffer, 0, (bytes.length + 3) >> 2);
    const [count, newlineCount] = findNewTemplates(words, bytes.length, this.weights, this.counts, this.newLines);
    this.templateCount += count;
    const candidates =
      count <= MAX_NEW_TEMPLATES_PER_BLOCK
        ? Array.from({ length: count }, (_, index) => index)
        : this.findErrorCandidates(bytes, count);
    for (const index of candidates) {
      const [start, offset, slot] = this.newLines.subarray(3 * index, 3 * index + 3) as unknown as [
        number,
        number,
        number,
      ];
      const text = decodeBytes(
        bytes.subarray(start, Math.min(bytes.indexOf(NEWLINE, start), start + CONTEXT.bytes)),
      ).text;
      const kind = classifyLine(stripEscapes(text), true);
      if (kind === "error") this.addError({ ...extractWithContext(bytes, start, lineIndex + offset), slot });
      else if (kind !== "test-pass" && kind !== "test-start" && text.length < CONTEXT.bytes / 4)
        this.addRare({ text: `${text}\n`, lineIndex: lineIndex + offset, slot }, kind !== "plain");
    }
    return newlineCount;
  }

  /** Excerpts may overlap. */
  getSamples(): Excerpt[] {
    return [...this.errors, ...this.rare];
  }

  /** Returns the first new lines that contain an error word. */
  private findErrorCandidates(bytes: Buffer, count: number): number[] {
    const text = bytes.toString("latin1");
    const found: number[] = [];
    let index = 0;
    while (index < count && found.length < MAX_NEW_TEMPLATES_PER_BLOCK) {
      ERROR_WORD.lastIndex = this.newLines[3 * index] as number;
      if (!ERROR_WORD.test(text)) break;
      const start = text.lastIndexOf("\n", ERROR_WORD.lastIndex - 1) + 1;
      while (index < count && (this.newLines[3 * index] as number) < start) index++;
      if (index < count && this.newLines[3 * index] === start) found.push(index++);
    }
    return found;
  }

  /** Keeps the first errors and the latest. */
  private addError(sample: Sample): void {
    if (this.errors.push(sample) > MAX_ERROR_SAMPLES) this.errors.splice(MAX_ERROR_SAMPLES / 2, MAX_ERROR_SAMPLES / 8);
  }

  private addRare(sample: Sample, isNotable: boolean): void {
    if (this.rare.length >= MAX_RARE_SAMPLES && this.rare.length % 32 === 0) {
      this.rare = this.rare.filter(({ slot }) => (this.counts[slot] as number) <= MAX_RARE_COUNT);
    }
    if (this.rare.length < (isNotable ? 2 : 1) * MAX_RARE_SAMPLES + 1) this.rare.push(sample);
  }
}

/**
 * Returns the hash weight of each pair of bytes, and so of each byte, since 0 weighs nothing. Nor do digits, a to f and
 * punctuation, which masks numbers and ids.
 */
function createWeights(): Int32Array {
  const weights = new Int32Array(1 << 16);
  for (let byte = 0; byte < 256; byte++) {
    if (byte > 127 || /[g-z]/i.test(String.fromCharCode(byte))) weights[byte] = Bun.hash.murmur32v3(String(byte));
  }
  for (let pair = 256; pair < weights.length; pair++) {
    weights[pair] = (weights[pair & 255] as number) + (weights[pair >> 8] as number);
  }
  return weights;
}

/**
 * Records the lines with a new hash. Every byte of a huge output passes through this loop: a plain sum, four bytes at a
 * time, keeps it near memory speed.
 */
function findNewTemplates(
  words: Int32Array,
  byteCount: number,
  weights: Int32Array,
  counts: Uint8Array,
  newLines: Int32Array,
): [newLineCount: number, newlineCount: number] {
  let hash = 0;
  let lineStart = 0;
  let lineIndex = 0;
  let found = 0;
  const lastIndex = (words.length - 1) | 0;
  for (let index = 0; index <= lastIndex; index++) {
    let word = words[index] as number;
    while (index < lastIndex && !hasNewline(word)) {
      hash = (((hash + (weights[word & 0xffff] as number)) | 0) + (weights[word >>> 16] as number)) | 0;
      word = words[++index] as number;
    }
    for (let shift = 0; shift < 32; shift += 8) {
      const byte = (word >> shift) & 255;
      hash = (hash + (weights[byte] as number)) | 0;
      if (byte !== NEWLINE) continue;
      const offset = (index << 2) | (shift >> 3);
      if (offset >= byteCount) break;
      const slot = hash >>> 12;
      const seenCount = counts[slot] as number;
      if (seenCount < 255) counts[slot] = seenCount + 1;
      if (seenCount < MAX_RARE_COUNT && offset > lineStart) {
        newLines[found++] = lineStart;
        newLines[found++] = lineIndex;
        newLines[found++] = slot;
      }
      hash = 0;
      lineStart = offset + 1;
      lineIndex++;
    }
  }
  return [found / 3, lineIndex];
}

function hasNewline(word: number): boolean {
  const differences = word ^ 0x0a0a0a0a;
  return (((differences - 0x01010101) | 0) & ~differences & -0x7f7f7f80) !== 0;
}

/** Returns the line at `start` with as much of its context as the block contains. */
function extractWithContext(bytes: Buffer, start: number, lineIndex: number): Excerpt {
  let from = start;
  let before = 0;
  for (; before < CONTEXT.before && from > 1; before++) {
    const previous = bytes.lastIndexOf(NEWLINE, from - 2) + 1;
    if (start - previous > CONTEXT.bytes) break;
    from = previous;
  }
  let to = bytes.indexOf(NEWLINE, start) + 1;
  for (let after = 0; after < CONTEXT.after && to < bytes.length; after++) {
    const next = bytes.indexOf(NEWLINE, to) + 1;
    if (next - start > CONTEXT.bytes) break;
    to = next;
  }
  return { text: decodeBytes(bytes.subarray(from, to)).text, lineIndex: lineIndex - before };
}
