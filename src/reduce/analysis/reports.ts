import { isVisible, isVisibleText, type Line } from "../document.ts";
import { getLineTemplate, isLogLine } from "./template.ts";

/** How many lines below and above a new error its report may extend. */
const REPORT_EXTENT = { below: 24, above: 8 };

/** Returns the lines that describe a failure. There, a line that repeats an earlier one is a fact about this failure. */
export function findReportLines(lines: readonly Line[]): Set<Line> {
  const errors = lines.filter((line) => line.kind === "error" && isVisible(line));
  const errorsByTemplate = Map.groupBy(errors, getLineTemplate);
  const seenTexts = new Set<string>();
  const starts = new Set(
    errors.filter((line) => {
      if (seenTexts.has(line.text)) return false;
      seenTexts.add(line.text);
      return errorsByTemplate.get(getLineTemplate(line))?.length === 1 || !isLogLine(line);
    }),
  );
  const reportLines = new Set<Line>();
  const extendReports = (ordered: readonly Line[], extent: number): void => {
    let remaining = 0;
    for (const line of ordered) {
      if (starts.has(line)) remaining = extent;
      else if (line.kind === "test-pass" || (line.omission && !line.omission.mergeDistance)) remaining = 0;
      if (remaining === 0) continue;
      reportLines.add(line);
      if (isVisibleText(line)) remaining--;
    }
  };
  if (starts.size > 0) {
    extendReports(lines, REPORT_EXTENT.below);
    extendReports(lines.toReversed(), REPORT_EXTENT.above);
  }
  return reportLines;
}
