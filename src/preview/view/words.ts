/** One side of a change: its lines, the row of the first, and the output array for its spans. */
interface Side {
  text: string;
  row: number;
  spans: number[];
}

/** Past this size a change is a rewrite, and its words are not compared. */
const MAX_CHARS = 64 * 1024;
/** Where less than this share of the shorter side is kept, highlights would cover most of each line. */
const MIN_KEPT_RATIO = 0.5;

/** Adds the row, first byte and end byte of each run of words that differs between the two sides. */
export function markChangedWords(removed: Side, added: Side): void {
  if (removed.text.length + added.text.length > MAX_CHARS) return;
  const parts = Bun.diff.words(removed.text, added.text);
  const keptChars = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.value.length), 0);
  if (keptChars < MIN_KEPT_RATIO * Math.min(removed.text.length, added.text.length)) return;
  markSide(removed, parts, "removed", "added");
  markSide(added, parts, "added", "removed");
}

function markSide(
  { text, row, spans }: Side,
  parts: Bun.DiffPart[],
  ownKind: "added" | "removed",
  otherKind: typeof ownKind,
): void {
  const isAscii = Buffer.byteLength(text) === text.length;
  let lineStart = 0;
  let lineEnd = findLineEnd(text, 0);
  const getColumn = (offset: number) =>
    isAscii ? offset - lineStart : Buffer.byteLength(text.slice(lineStart, offset));
  let end = 0;
  for (const part of parts) {
    if (part[otherKind]) continue;
    let start = end;
    end += part.value.length;
    while (part[ownKind] && start < end) {
      for (; lineEnd < start; lineEnd = findLineEnd(text, lineStart), row++) lineStart = lineEnd + 1;
      const stop = Math.min(end, lineEnd);
      const isWholeLine = start === lineStart && stop === lineEnd;
      if (stop > start && !isWholeLine) spans.push(row, getColumn(start), getColumn(stop));
      start = stop + 1;
    }
  }
}

function findLineEnd(text: string, from: number): number {
  const offset = text.indexOf("\n", from);
  return offset < 0 ? text.length : offset;
}
