import { decodeBytes } from "./decode.ts";
import type { Excerpt } from "./excerpt.ts";

/** This scan is several times slower than the template scan, so it covers only this much of an output's middle. */
const MAX_SCANNED_BYTES = 32 * 1024 * 1024;
const MAX_TOKENS_PER_LINE = 32;
/** A field with more distinct values is a measurement or an id, not a status. */
const MAX_FIELD_VALUES = 32;
const MAX_LINE_BYTES = 1000;
const NEWLINE = 10;
const SEPARATORS = ' \t\r\n=,;|"()[]{}';

interface Field {
  /** The first line with each value, by the value's hash. Undefined once there are more than `MAX_FIELD_VALUES`. */
  firstLines: Map<number, Sample> | undefined;
  previousHash: number;
  min: Extreme;
  max: Extreme;
}

interface Sample {
  start: number;
  lineIndex: number;
  /** Filled in at the end of the block. */
  text: string | undefined;
}

interface Extreme extends Sample {
  value: number;
}

/**
 * Samples the lines that `RareLineSampler` misses because it masks numbers: the first line with each value of a
 * low-cardinality field, and the minimum and maximum of each numeric field. A field is a token position in the lines
 * with one token count.
 */
export class FieldSampler {
  private readonly fields: Field[] = Array.from(
    { length: (MAX_TOKENS_PER_LINE + 1) * MAX_TOKENS_PER_LINE },
    createField,
  );
  private readonly isSeparator = Uint8Array.from({ length: 256 }, (_, byte) =>
    Number(SEPARATORS.includes(String.fromCharCode(byte))),
  );
  private readonly hashes = new Int32Array(MAX_TOKENS_PER_LINE);
  private readonly starts = new Int32Array(MAX_TOKENS_PER_LINE);
  /** The samples of the current block, whose text is read at its end. */
  private readonly newSamples: Sample[] = [];
  private readonly fieldsWithNewExtreme: Field[] = [];
  private scannedBytes = 0;

  /** `bytes` holds whole lines with their newlines. `lineIndex` is the index of the first. */
  scanBlock(bytes: Buffer, lineIndex: number): void {
    if (this.scannedBytes >= MAX_SCANNED_BYTES) return;
    this.scannedBytes += bytes.length;
    for (let start = 0, index = lineIndex; start < bytes.length; index++) start = this.scanLine(bytes, start, index);
    for (const sample of this.newSamples.splice(0)) sample.text = readLine(bytes, sample.start);
    for (const { min, max } of this.fieldsWithNewExtreme.splice(0)) {
      min.text ??= readLine(bytes, min.start);
      max.text ??= readLine(bytes, max.start);
    }
  }

  getSamples(): Excerpt[] {
    return this.fields
      .flatMap(({ firstLines, min, max }) => [...(firstLines?.values() ?? []), min, max])
      .flatMap(({ text, lineIndex }) => (text ? { text, lineIndex } : []));
  }

  /** Returns the offset of the next line. */
  private scanLine(bytes: Buffer, start: number, lineIndex: number): number {
    const { isSeparator, hashes, starts } = this;
    let tokenCount = 0;
    let offset = start;
    for (let byte = bytes[offset] as number; byte !== NEWLINE;) {
      if (isSeparator[byte]) {
        byte = bytes[++offset] as number;
        continue;
      }
      const tokenStart = offset;
      let hash = 0;
      for (; !isSeparator[byte]; byte = bytes[++offset] as number) hash = (Math.imul(hash, 31) + byte) | 0;
      if (tokenCount === MAX_TOKENS_PER_LINE) continue;
      starts[tokenCount] = tokenStart;
      hashes[tokenCount++] = hash;
    }
    for (let position = 0; position < tokenCount; position++) {
      const fieldIndex = tokenCount * MAX_TOKENS_PER_LINE + position;
      const field = this.fields[fieldIndex] as Field;
      const hash = hashes[position] as number;
      if (hash === field.previousHash) continue;
      field.previousHash = hash;
      if (field.firstLines && !field.firstLines.has(hash)) {
        const sample: Sample = { start, lineIndex, text: undefined };
        field.firstLines.set(hash, sample);
        this.newSamples.push(sample);
        if (field.firstLines.size > MAX_FIELD_VALUES) field.firstLines = undefined;
      }
      const value = parseLeadingNumber(bytes, starts[position] as number);
      if (!(value < field.min.value || value > field.max.value)) continue;
      // A counter sets a new maximum in every line.
      if (field.min.text !== undefined && field.max.text !== undefined) this.fieldsWithNewExtreme.push(field);
      if (value < field.min.value) field.min = { value, start, lineIndex, text: undefined };
      if (value > field.max.value) field.max = { value, start, lineIndex, text: undefined };
    }
    return offset + 1;
  }
}

function createField(): Field {
  const createExtreme = (value: number): Extreme => ({ value, start: 0, lineIndex: 0, text: "" });
  return { firstLines: new Map(), previousHash: 0, min: createExtreme(Infinity), max: createExtreme(-Infinity) };
}

/** Returns NaN if the token at `start` does not begin with a decimal number. */
function parseLeadingNumber(bytes: Buffer, start: number): number {
  const isNegative = bytes[start] === 45;
  let value = Number.NaN;
  let divisor = 0;
  for (let offset = start + Number(isNegative); ; offset++) {
    const digit = (bytes[offset] as number) - 48;
    if (digit >= 0 && digit <= 9) {
      value = (value || 0) * 10 + digit;
      divisor *= 10;
    } else if (digit === -2 && divisor === 0) divisor = 1;
    else return (isNegative ? -value : value) / (divisor || 1);
  }
}

/** Returns an empty string for an overlong line, which is not sampled. */
function readLine(bytes: Buffer, start: number): string {
  const end = bytes.indexOf(NEWLINE, start) + 1;
  return end - start > MAX_LINE_BYTES ? "" : decodeBytes(bytes.subarray(start, end)).text;
}
