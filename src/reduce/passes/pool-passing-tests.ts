import { TEST_HEADINGS } from "../analysis/causes.ts";
import { getIndent, isVisible, type Line, omitLines, poolLines } from "../document.ts";
import type { Pass } from "../pass.ts";

/** With fewer ranges than this, each has its marker where it was. */
const MIN_RANGE_COUNT = 3;
const FILE_HEADING = /^([\w./@-]+\.[a-z]\w*):$/;

interface PoolableRange {
  lines: Line[];
  /** The visible line of which the range is the whole body. */
  heading?: Line;
  /** Jest's heading of a file's console output and its blank line, if the range is all of that output. */
  consoleHeading: Line[];
  /** The file that the latest heading above the range names. */
  file?: string;
  /** The next line belongs to a suite whose heading is omitted, so without a marker it would read as another's. */
  endsWithinSuite: boolean;
}

/** Counts all of a run's passing tests, and the output that they repeat, in one marker. */
export default {
  name: "pool-passing-tests",
  lossless: false,
  appliesTo: ({ isTestRun, lines }) => isTestRun || lines.some(({ kind }) => kind === "test-pass"),
  run(document) {
    const ranges = findPoolableRanges(document.lines);
    if (ranges.length < MIN_RANGE_COUNT) return;
    for (const { lines, heading, consoleHeading, file, endsWithinSuite } of ranges) {
      if (endsWithinSuite) continue;
      omitLines(document, consoleHeading, TEST_HEADINGS);
      poolLines(consoleHeading);
      // No heading is left empty: a file's name moves to the marker, and any other heading keeps its own marker.
      if (heading && (!FILE_HEADING.test(heading.text) || heading.isProtected || !lines.some(isPassingTest))) continue;
      if (heading) omitLines(document, [heading], TEST_HEADINGS);
      poolLines(lines.filter(isPassingTest), file);
      poolLines([...(heading ? [heading] : []), ...lines.filter((line) => !isPassingTest(line))]);
    }
  },
} satisfies Pass;

function isPassingTest({ kind }: Line): boolean {
  return kind === "test-pass";
}

function isPoolable(line: Line | undefined): boolean {
  return line?.omission?.reason === "passing-test" || line?.omission?.isPoolable === true;
}

function findPoolableRanges(lines: readonly Line[]): PoolableRange[] {
  const ranges: PoolableRange[] = [];
  let file: string | undefined;
  for (let start = 0; start < lines.length; start++) {
    if (!isPoolable(lines[start])) {
      file = FILE_HEADING.exec((lines[start] as Line).text)?.[1] ?? file;
      continue;
    }
    let end = start + 1;
    while (isPoolable(lines[end])) end++;
    const [previous, first, next] = [lines[start - 1], lines[start] as Line, lines[end]];
    const heading = previous && isWholeBody(previous, first, next) ? previous : undefined;
    const endsWithinSuite =
      first.omission?.passName === "omit-test-headings" && getIndent(first) > 0 && next?.kind === "plain";
    const isWholeConsole = lines[start - 2]?.text === "  ● Console" && (!next || getIndent(next) <= 2);
    const consoleHeading = isWholeConsole ? lines.slice(start - 2, start) : [];
    ranges.push({ lines: lines.slice(start, end), heading, consoleHeading, file, endsWithinSuite });
    start = end - 1;
  }
  return ranges;
}

/** Returns whether the lines from `first` up to `next` are all that stands under `heading`. */
function isWholeBody(heading: Line, first: Line, next: Line | undefined): boolean {
  if (!isVisible(heading) || heading.kind !== "plain") return false;
  const endsParagraph = !next || next.kind === "blank";
  if (getIndent(first) <= getIndent(heading)) return heading.text.endsWith(":") && endsParagraph;
  return endsParagraph || getIndent(next) <= getIndent(heading);
}
