import { annotateLine, isVisible, type Line, setLineText } from "../document.ts";
import type { Pass } from "../pass.ts";

const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const FILE_HEADER =
  /^(?:diff -|index [\da-f]|--- |\+\+\+ |(?:new|deleted) file mode |(?:old|new) mode |rename |similarity )/;
/** A hunk's rank rises by one for each this many lines, so that past the budget short hunks are shown first. */
const LINES_PER_RANK = 50;

/** Marks unified diffs as data, and restores their lines as printed. A file's first hunks rank before its later ones. */
export default {
  name: "mark-diffs",
  lossless: true,
  run({ lines }, { chunk, firstLineNumber }) {
    let printedLines: string[] | undefined;
    let fileLine: Line | undefined;
    let hunkCount = 0;
    for (let index = 0; index < lines.length; index++) {
      if (!(lines[index] as Line).text.startsWith("@@")) continue;
      const hunk = lines.slice(index, findHunkEnd(lines, index));
      if (hunk.length === 0) continue;
      const header = findFileHeader(lines, index);
      if (header.length > 0) [fileLine, hunkCount] = [header[0], 0];
      for (const line of header)
        annotateLine(line, { kind: "data", role: line === fileLine ? "diff-file" : "diff-hunk" });
      const rank = hunkCount++ + Math.floor(hunk.length / LINES_PER_RANK);
      printedLines ??= (chunk.text ?? "").split("\n");
      for (const line of hunk) {
        annotateLine(line, { kind: "data", role: "diff-hunk", rank, heading: line === hunk[0] ? fileLine : hunk[0] });
        // A hunk's line may end in a carriage return or contain escape sequences of its own. git's colours are not its own.
        const printed = printedLines[line.first - firstLineNumber];
        if (printed !== undefined && printed[0] === line.text[0] && !printed.endsWith("\x1b[m"))
          setLineText(line, printed);
      }
      index += hunk.length - 1;
    }
  },
} satisfies Pass;

function findHunkEnd(lines: readonly Line[], start: number): number {
  const { text } = lines[start] as Line;
  const counts = HUNK_HEADER.exec(text);
  // A merge's combined diff has a count for each parent, so its lines are recognised by their first character alone.
  if (!counts && !text.startsWith("@@@ -")) return start;
  let oldCount = counts ? Number(counts[1] ?? 1) : Number.POSITIVE_INFINITY;
  let newCount = counts ? Number(counts[2] ?? 1) : Number.POSITIVE_INFINITY;
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] as Line;
    const sign = line.text[0] ?? " ";
    if (sign === "\\") continue;
    if (!isVisible(line) || (oldCount <= 0 && newCount <= 0) || !" +-".includes(sign)) break;
    if (sign !== "+") oldCount--;
    if (sign !== "-") newCount--;
  }
  return end;
}

function findFileHeader(lines: readonly Line[], hunkIndex: number): Line[] {
  const header: Line[] = [];
  for (let index = hunkIndex - 1; !header[0]?.text.startsWith("diff -"); index--) {
    const line = lines[index];
    if (!line || line.kind === "data" || !FILE_HEADER.test(line.text)) break;
    header.unshift(line);
  }
  return header;
}
