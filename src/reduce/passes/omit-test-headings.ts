import { TEST_HEADINGS } from "../analysis/causes.ts";
import { getIndent, isVisible, isVisibleText, type Line, omitLines } from "../document.ts";
import type { Pass } from "../pass.ts";

/** Fewer headings than this cost little, and may be more than headings. */
const MIN_HEADING_COUNT = 4;
/** The start of a line that names a test before its results: a mark, or the word "test". */
const NAME_PREFIX = /^\s*(?:[#*▶›] |test|Test|TEST|Scenario)/;
/** The name of a test file, which always stays. */
const FILE_NAME = /^\W*[\w./-]+\.[a-z]\w*[\s:.]*$/;

/** Omits the names of suites and tests under which only passing tests were listed. */
export default {
  name: "omit-test-headings",
  lossless: false,
  appliesTo: ({ lines }) => lines.some(isOmittedTest),
  run(document) {
    const suiteHeadings = findEmptySuites(document.lines);
    if (suiteHeadings.size >= MIN_HEADING_COUNT) omitLines(document, suiteHeadings, TEST_HEADINGS);
    for (const names of findTestNames(document.lines).values()) {
      if (names.length >= MIN_HEADING_COUNT) omitLines(document, names, TEST_HEADINGS);
    }
  },
} satisfies Pass;

function isOmittedTest(line: Line): boolean {
  return line.omission?.reason === "passing-test";
}

function findEmptySuites(lines: readonly Line[]): Set<Line> {
  const emptySuites = new Set<Line>();
  // From the bottom up, so that a heading's subheadings are decided before it.
  for (let index = lines.length - 2; index >= 0; index--) {
    const [line, next] = [lines[index] as Line, lines[index + 1] as Line];
    if (!isVisible(line) || !(isOmittedTest(next) || emptySuites.has(next)) || FILE_NAME.test(line.text)) continue;
    // "with an invalid key" names a group of tests if it is indented like one.
    const canBeHeading = line.kind === "plain" || (line.kind === "possible-error" && getIndent(line) > 0);
    if (canBeHeading && hasEmptyBody(lines, index, emptySuites)) emptySuites.add(line);
  }
  return emptySuites;
}

/** A heading's body is the lines indented under it or, if it starts a paragraph and ends in a colon, that paragraph. */
function hasEmptyBody(lines: readonly Line[], index: number, emptySuites: Set<Line>): boolean {
  const heading = lines[index] as Line;
  const indent = getIndent(heading);
  const isBodyIndented = getIndent(lines[index + 1] as Line) > indent;
  const startsParagraph = (lines[index - 1]?.text ?? "") === "";
  if (!isBodyIndented && !(heading.text.endsWith(":") && startsParagraph)) return false;
  // What a test prints is in the first column too, above that test's verdict.
  if (indent === 0 && !startsParagraph && !NAME_PREFIX.test(heading.text)) return false;
  for (let below = index + 1; below < lines.length; below++) {
    const line = lines[below] as Line;
    if (line.text === "" || (isBodyIndented && getIndent(line) <= indent)) break;
    if (isVisible(line) && !emptySuites.has(line)) return false;
  }
  return true;
}

/** Returns, by prefix, the names that have only passing assertions before the next name, whatever the indentation. */
function findTestNames(lines: readonly Line[]): Map<string, Line[]> {
  const namesByPrefix = new Map<string, Line[]>();
  let current: { line: Line; prefix: string; hasPasses: boolean } | undefined;
  for (const [index, line] of lines.entries()) {
    if (current && isOmittedTest(line)) current.hasPasses = true;
    if (!isVisibleText(line)) continue;
    // A test's own output is seldom marked, and may well start with "test".
    const prefix = /^\s*[#*▶›] /.exec(line.text)?.[0];
    if (current?.hasPasses && current.prefix === prefix) namesByPrefix.getOrInsert(prefix, []).push(current.line);
    // A harness's comments have a mark too: they come several in a row, or report a problem.
    const isName =
      prefix && line.kind === "plain" && !lines[index - 1]?.text.startsWith(prefix) && !FILE_NAME.test(line.text);
    current = isName ? { line, prefix, hasPasses: false } : undefined;
  }
  return namesByPrefix;
}
