import { isLogLine } from "../analysis/template.ts";
import { linkBuildSteps } from "../budget/ci-sections.ts";
import { fitToBudget } from "../budget/fit.ts";
import { MIN_SHOWN_SCORE, NOTABLE_SCORE, scoreLines, URGENT_SCORE } from "../budget/score.ts";
import { annotateLine, countVisibleChars, isErrorOrWarning, isVisible, isVisibleText, type Line } from "../document.ts";
import type { Pass } from "../pass.ts";
import { MARKER_CHARS } from "../render/markers.ts";
import { countRenderedChars } from "../render/render.ts";

/** Output that must be cut is cut at least to this share of the budget, so that the cut pays for its markers. */
const FILL_RATIO = 0.95;
/** A forced chunk of a running command has at least this much, for its marker and its latest line. */
const MIN_HEARTBEAT_CHARS = 250;
/** Only a line near a new error has this score. */
const MIN_REPORT_SCORE = 50;
const REPORT_MARKER_COUNT = 6;

/** Omits the lines with the lowest scores until the rest fit the budget. */
export default {
  name: "fit-budget",
  lossless: false,
  appliesTo: ({ lines }, { budgetChars }) => countRenderedChars(lines) > budgetChars,
  run(document, { budgetChars, isFinal, stream }) {
    const candidates = document.lines.filter(isVisibleText);
    linkBuildSteps(candidates);
    for (const line of stream?.history.findNewStatuses(candidates) ?? []) annotateLine(line, { role: "new-status" });
    const scores = scoreLines(candidates, {
      isFinal,
      countEarlierOccurrences: (line) => stream?.history.countOccurrences(line) ?? 0,
    });
    // The latest line always scores high, but must not use the reserve for errors.
    const isUrgent = candidates.some(
      (line, index) => (scores[index] as number) >= URGENT_SCORE && (line.kind === "error" || !line.isProtected),
    );
    const reserveChars = stream && !isFinal ? stream.getReserveChars(isUrgent) : 0;
    const minChars = stream?.showsLatestLine && !isFinal ? MIN_HEARTBEAT_CHARS : 0;
    const reportChars = stream && !isFinal ? Math.min(stream.failureChars, countReportChars(candidates, scores)) : 0;
    fitToBudget(document, {
      candidates,
      scores,
      minScore: isFinal || budgetChars > reserveChars ? MIN_SHOWN_SCORE : NOTABLE_SCORE,
      budgetChars: Math.max(minChars, reportChars, budgetChars * FILL_RATIO + reserveChars),
    });
    if (!isFinal) markDeferredReports(candidates, scores);
  },
} satisfies Pass;

/** Returns the characters of the new errors and of the lines around them, plus their markers. Log lines are excluded. */
function countReportChars(candidates: readonly Line[], scores: Float64Array): number {
  const lines = candidates.filter((line, index) => (scores[index] as number) >= MIN_REPORT_SCORE && !isLogLine(line));
  return lines.some(({ kind }) => kind === "error") ? countVisibleChars(lines) + REPORT_MARKER_COUNT * MARKER_CHARS : 0;
}

/** The deferred lines are ranked again at the end, without the error that gave them their score. */
function markDeferredReports(candidates: readonly Line[], scores: Float64Array): void {
  candidates.forEach((line, index) => {
    const score = scores[index] as number;
    if (isVisible(line) || score < MIN_REPORT_SCORE || line.role || isErrorOrWarning(line) || isLogLine(line)) return;
    annotateLine(line, { role: "deferred-report", rank: 100 - score });
  });
}
