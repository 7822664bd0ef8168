import { fs } from "../system/fs.ts";

const NEWLINE = 10;
const CHUNK_BYTES = 1 << 18;

interface LineOptions {
  from?: number;
  to?: number;
  maxBytes: number;
  onProgress?(bytes: number): void;
}

/** Returns `take` each line that is not blank, or undefined in place of one that is too long. */
export function readJsonLines(file: string, onLine: (line?: string) => void, options: LineOptions): void {
  const { from = 0, to = Infinity, maxBytes, onProgress } = options;
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let partialLine: Buffer[] = [];
  let lineStart = from;
  let position = from;

  function finishLine(last: Buffer, lineEnd: number): void {
    const parts = partialLine;
    partialLine = [];
    // Trimming also takes off a carriage return and a byte-order mark.
    const text = (): string => (parts.length > 0 ? Buffer.concat([...parts, last]) : last).toString().trim();
    const line = lineEnd - lineStart > maxBytes ? undefined : text();
    if (lineStart < to && line !== "") onLine(line);
  }

  const fd = fs.openSync(file, "r");
  try {
    while (lineStart < to) {
      const chunk = buffer.subarray(0, fs.readSync(fd, buffer, 0, CHUNK_BYTES, position));
      if (chunk.length === 0) {
        finishLine(chunk, position);
        break;
      }
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        finishLine(chunk.subarray(start, end), position + end);
        start = end + 1;
        lineStart = position + start;
      }
      position += chunk.length;
      if (position - lineStart > maxBytes) partialLine = [];
      else partialLine.push(Buffer.from(chunk.subarray(start)));
      onProgress?.(chunk.length);
    }
  } finally {
    fs.closeSync(fd);
  }
}
