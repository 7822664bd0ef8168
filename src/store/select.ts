const NEWLINE = 10;

/** The exact bytes of a range of lines. With a pattern, only those that match, each behind its number as in `grep -n`. */
export function* selectLines(
  chunks: Iterable<Uint8Array>,
  [first, last]: [number, number],
  pattern?: RegExp,
): Generator<Uint8Array> {
  let number = 0;
  for (const line of splitLines(chunks)) {
    if (++number > last) return;
    if (number < first) continue;
    if (!pattern) yield line;
    else if (pattern.test(line.toString().replace(/\r?\n$/, "")))
      yield Buffer.concat([Buffer.from(`${number}:`), line]);
  }
}

function* splitLines(chunks: Iterable<Uint8Array>): Generator<Buffer> {
  let unfinished: Uint8Array[] = [];
  for (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield Buffer.concat([...unfinished, chunk.subarray(start, end + 1)]);
      unfinished = [];
      start = end + 1;
    }
    if (start < chunk.length) unfinished.push(Buffer.from(chunk.subarray(start)));
  }
  if (unfinished.length > 0) yield Buffer.concat(unfinished);
}
