/** The most bytes that are looked at, however long the text is. */
const WINDOW_BYTES = 256;
const MAX_WINDOWS = 32;

/**
 * Each match is about one token of `o200k_base`, in UTF-8 read as Latin-1. In order: a word or part of one, three
 * digits, a ruled line or some punctuation, line endings, indentation, a few letters of an alphabet such as Cyrillic, a
 * wider character and its repeats, and any other byte.
 */
const TOKEN =
  /[ _.]?(?:[A-Z]?[a-z]{1,10}|[A-Z]{1,3})|\d{1,3}| ?(?:([-=_.*#~+])\1{3,31}|[!-/:-@[-`{-~]{1,3})[\r\n]*|[ \t\r\n]{0,32}\n|[ \t]{1,64}(?=[ \t])| ?(?:[\xc2-\xdf].){1,3}| ?([\xe0-\xf4][\x80-\xbf]+)\2{0,7}|./gs;

export interface Size {
  chars: number;
  lines: number;
  tokens: number;
}

/** Estimates the size of a stream from windows spread evenly over it, in constant time and memory. */
export class SizeEstimator {
  bytes = 0;
  private windows: string[] = [];
  /** The distance between the windows' starts. At first they touch, so a short text is read whole. */
  private stride = WINDOW_BYTES;

  add(chunk: Uint8Array): void {
    const start = this.bytes;
    this.bytes += chunk.length;
    while (this.bytes > this.stride * MAX_WINDOWS) {
      this.stride *= 2;
      this.windows = this.windows.filter((_, index) => index % 2 === 0);
    }
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    for (let index = Math.floor(start / this.stride); index * this.stride < this.bytes; index++) {
      const from = index * this.stride - start;
      const part = bytes.toString("latin1", Math.max(0, from), Math.max(0, from + WINDOW_BYTES));
      this.windows[index] = (this.windows[index] ?? "") + part;
    }
  }

  getSize(): Size {
    const sample = this.windows.join("");
    const scale = this.bytes / (sample.length || 1);
    return {
      chars: Math.round(sample.replace(/[\x80-\xbf]+/g, "").length * scale),
      lines: Math.round(sample.split("\n").length * scale),
      tokens: Math.round(sample.replace(TOKEN, "x").length * scale),
    };
  }
}

export function estimateSize(text: string): Size {
  const estimator = new SizeEstimator();
  estimator.add(Buffer.from(text));
  return { ...estimator.getSize(), chars: text.length };
}
