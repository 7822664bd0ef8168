import { annotateLine, getIndent, isVisible, type Line, omitLines } from "../document.ts";
import type { Pass } from "../pass.ts";

/** The longest block that is recognised as repeating, in lines. */
const MAX_PERIOD = 32;
const MIN_REPEAT_COUNT = 2;

/**
 * Omits the consecutive repeats of a line or of a block. With the count in the marker, this loses nothing. Repeats that
 * are not consecutive stay, since their position is a fact.
 */
export default {
  name: "omit-duplicates",
  lossless: false,
  run(document) {
    const lines = document.lines;
    const previousIndices = findPreviousOccurrences(lines);
    for (let start = 1; start < lines.length; start++) {
      const { period, repeatCount } = findRepeats(lines, previousIndices, start);
      if (repeatCount < MIN_REPEAT_COUNT) continue;
      const end = start + period * repeatCount;
      // The last repeat stays if it is the heading of the next line.
      const headsNext = period > 1 && getIndent(lines[end] ?? { text: "" }) > getIndent(lines[end - 1] as Line);
      const repeats = lines.slice(start, headsNext ? end - period : end);
      const countedOffset = repeats.findIndex(({ kind }) => kind !== "blank");
      repeats.forEach((line, offset) => {
        annotateLine(line, { itemCount: Number(offset % period === countedOffset) });
      });
      const label = `repeats of the ${period === 1 ? "line" : `${period} lines`} above`;
      omitLines(document, repeats, { reason: "duplicate", label, isCountable: true });
      start = end - 1;
    }
  },
} satisfies Pass;

/** Returns, for each line, the index of the previous line with its text, or -1. */
function findPreviousOccurrences(lines: readonly Line[]): Int32Array {
  const lastIndexByText = new Map<string, number>();
  return Int32Array.from(lines, (line, index) => {
    if (!isVisible(line) || line.kind === "data") return -1;
    const previousIndex = lastIndexByText.get(line.text) ?? -1;
    lastIndexByText.set(line.text, index);
    return previousIndex;
  });
}

/** Finds the period with which the most lines from `start` on repeat the lines above them. */
function findRepeats(
  lines: readonly Line[],
  previousIndices: Int32Array,
  start: number,
): { period: number; repeatCount: number } {
  let best = { period: 1, repeatCount: 0 };
  for (let earlier = previousIndices[start] as number; earlier >= 0; earlier = previousIndices[earlier] as number) {
    const period = start - earlier;
    if (period > MAX_PERIOD) break;
    let end = start;
    while (isRepeatOf(lines[end], lines[end - period] as Line)) end++;
    const repeatCount = Math.floor((end - start) / period);
    if (repeatCount >= MIN_REPEAT_COUNT && repeatCount * period > best.repeatCount * best.period)
      best = { period, repeatCount };
    // A longer period can only cover the same lines.
    if (end - start > 2 * MAX_PERIOD) break;
  }
  return best;
}

function isRepeatOf(line: Line | undefined, earlier: Line): boolean {
  if (!line || line.text !== earlier.text) return false;
  return isVisible(line) && isVisible(earlier) && !line.isProtected && line.kind !== "data";
}
