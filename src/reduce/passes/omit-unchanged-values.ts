import { type Document, getIndent, type Line, omitLines } from "../document.ts";
import type { Pass } from "../pass.ts";

/** The first line of a value that an assertion prints in full, with its changed lines marked. */
const VALUE_START = /^ {2,12}(?:\w+ )?[[{]$/;
/** This many unchanged lines stay on each side of a change. An omission covers at least twice as many. */
const CONTEXT_LINE_COUNT = 4;

/** Omits the long unchanged ranges of a value that an assertion compares with another, as a diff's hunks would. */
export default {
  name: "omit-unchanged-values",
  lossless: false,
  appliesTo: ({ isTestRun }) => isTestRun,
  run(document) {
    const { lines } = document;
    for (let index = 0; index < lines.length; index++) {
      const opening = lines[index] as Line;
      if (opening.kind !== "plain" || !VALUE_START.test(opening.text)) continue;
      const indent = getIndent(opening);
      const isChange = ({ text }: Line): boolean => /^ *[-+] /.test(text) && text.search(/\S/) === indent - 2;
      let end = index + 1;
      for (let line = lines[end]; line && (getIndent(line) > indent || isChange(line));) line = lines[++end];
      const value = lines.slice(index + 1, end);
      if (value.some(isChange)) omitUnchangedRanges(document, value, isChange);
      index = end - 1;
    }
  },
} satisfies Pass;

function omitUnchangedRanges(document: Document, value: readonly Line[], isChange: (line: Line) => boolean): void {
  const isKept = value.map((_, index) =>
    value.slice(Math.max(0, index - CONTEXT_LINE_COUNT), index + CONTEXT_LINE_COUNT + 1).some(isChange),
  );
  // The lines that open the containers of a change identify its field.
  let depth = 0;
  for (let index = value.length - 1; index >= 0; index--) {
    const line = value[index] as Line;
    const lineDepth = line.text.search(/[^\s+-]/);
    if (!isChange(line) && lineDepth >= depth) continue;
    isKept[index] = true;
    depth = lineDepth;
  }
  for (let start = 0; start < value.length; start++) {
    const nextKept = isKept.indexOf(true, start);
    const end = nextKept < 0 ? value.length : nextKept;
    if (end - start >= 2 * CONTEXT_LINE_COUNT) {
      omitLines(document, value.slice(start, end), {
        reason: "source-context",
        label: "unchanged lines",
        isCountable: true,
      });
    }
    start = end;
  }
}
