import { splitIntoRuns } from "../../system/collections.ts";
import { getIndent, type Line } from "../document.ts";

/** A title that is marked as one: `## Title`, `== Title ==`, `[title]`, or `Title:`. */
const MARKED_HEADING = /^(?:#{1,6} |={2,}>? |-{2,} |\*{2,} )\S|^\[[^\]]+\]$|[^\s:]:$/;

/** Returns the paragraphs, and the runs of blank lines between them. */
export function splitIntoParagraphs(lines: readonly Line[]): Line[][] {
  return splitIntoRuns(lines, ({ kind }) => kind === "blank");
}

/** Maps each line to its heading: the nearest line above with less indentation, or else the last marked heading. */
export function findHeadings(lines: readonly Line[]): Map<Line, Line> {
  const headings = new Map<Line, Line>();
  const ancestors: { line: Line; indent: number }[] = [];
  let markedHeading: Line | undefined;
  for (const line of lines) {
    if (line.kind === "blank" || line.kind === "data" || line.text === "") continue;
    // Right-aligned numbers differ in indentation without being nested.
    const indent =
      /^\s*[\d.]+\s/.test(line.text) && /^\s*[\d.]+\s/.test(ancestors.at(-1)?.line.text ?? "")
        ? (ancestors.at(-1)?.indent ?? 0)
        : getIndent(line);
    while ((ancestors.at(-1)?.indent ?? -1) >= indent) ancestors.pop();
    const isMarked = ancestors.length === 0 && line.text.length < 200 && MARKED_HEADING.test(line.text);
    const heading = ancestors.at(-1)?.line ?? (isMarked ? undefined : markedHeading);
    if (heading) headings.set(line, heading);
    if (isMarked) markedHeading = line;
    ancestors.push({ line, indent });
  }
  return headings;
}
