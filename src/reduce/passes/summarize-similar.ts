import { hasOutputKind } from "../../source/command.ts";
import { splitIntoGroups } from "../../system/collections.ts";
import { SIMILAR_LINES } from "../analysis/causes.ts";
import { findClusters } from "../analysis/clusters.ts";
import { tokenizeLine } from "../analysis/fields.ts";
import { findReportLines } from "../analysis/reports.ts";
import { findHeadings } from "../analysis/sections.ts";
import { summarizeLineFields, summarizeRows } from "../analysis/summarize-rows.ts";
import { isLogLine } from "../analysis/template.ts";
import {
  annotateLine,
  countVisibleChars,
  type Document,
  isVisible,
  type Line,
  omitLines,
  replaceLines,
  restoreLines,
} from "../document.ts";
import { needsSummary, type Pass } from "../pass.ts";
import { MARKER_CHARS } from "../render/markers.ts";
import { countRenderedChars } from "../render/render.ts";

/** Fewer lines than this are ranked one by one, since their summary would be nearly as long. */
const MIN_CLUSTER_LINES = 20;
/** A cluster with this many lines outside failure reports is routine output, also where it is near one. */
const MIN_ROUTINE_LINES = 4;
/** An output within this multiple of the budget has room for a useful share of its lines that differ in a name. */
const MAX_REFILL_RATIO = 2;
const FILL_RATIO = 0.9;

/** Past the budget, replaces each cluster of similar lines with a summary and the lines that represent its values. */
export default {
  name: "summarize-similar",
  lossless: false,
  appliesTo: (document, context) => !hasOutputKind(context.command, "search") && needsSummary(document, context),
  run: (document, { budgetChars }) => summarizeSimilarLines(document, budgetChars),
} satisfies Pass;

export function summarizeSimilarLines(
  document: Document,
  budgetChars: number,
  isEligible: (line: Line) => boolean = () => true,
): void {
  const initialChars = countVisibleChars(document.lines);
  const headings = findHeadings(document.lines);
  const headingLines = new Set(headings.values());
  const candidates = document.lines.filter((line) => canSummarize(line) && isEligible(line));
  const reportLines = findReportLines(document.lines);
  const clusters = findClusters(candidates, MIN_CLUSTER_LINES)
    .flatMap((cluster) => splitIntoGroups(cluster, ({ text }) => tokenizeLine(text).length))
    .filter(
      (cluster) =>
        cluster.length >= MIN_CLUSTER_LINES &&
        (cluster.length > candidates.length / 2 || isRoutine(cluster, reportLines)),
    );
  const {
    body = [],
    heading = [],
    error = [],
  } = Object.groupBy(clusters, ([first]) =>
    first?.kind === "error" ? "error" : headingLines.has(first as Line) ? "heading" : "body",
  );

  // Headings are summarised only if the output is still too long, and errors only if they would take most of the budget.
  const rounds = [body, heading, countVisibleChars(error.flat()) > budgetChars / 2 ? error : []];
  const withNames: Line[][] = [];
  let restored: Line[] = [];
  for (const round of rounds) {
    if (round.length === 0 || (round !== body && countRenderedChars(document.lines) <= budgetChars)) continue;
    omitLines(document, restored, SIMILAR_LINES);
    withNames.push(...summarizeClusters(document, round));
    restored = restoreSections(document.lines, headings);
  }
  const refilled = withNames.filter(
    ([first]) => first?.kind === "error" || initialChars <= budgetChars * MAX_REFILL_RATIO,
  );
  refillBudget(document, refilled, budgetChars, headings);
  // Should the budget still cut, a restored line keeps its heading, and the heading keeps that line.
  for (const line of restored) if (!line.heading) annotateLine(line, { heading: headings.get(line) });
}

function canSummarize(line: Line): boolean {
  return isVisible(line) && !line.role && !["blank", "data", "source", "pointer"].includes(line.kind);
}

function isRoutine(cluster: readonly Line[], reportLines: Set<Line>): boolean {
  const [first, last] = [cluster[0] as Line, cluster.at(-1) as Line];
  const isDense = last.first - first.first < 1.5 * cluster.length;
  return isDense || isLogLine(first) || cluster.filter((line) => !reportLines.has(line)).length >= MIN_ROUTINE_LINES;
}

/** Returns the clusters that have a field of names or ids, which no summary can stand for. */
function summarizeClusters(document: Document, clusters: readonly Line[][]): Line[][] {
  const notes = new Map<Line, Line[]>();
  const withNames = clusters.filter((cluster) => {
    const fields = summarizeLineFields(cluster.map(({ text }) => text));
    notes.set(cluster[0] as Line, [summarizeRows(document, cluster, fields), cluster[0] as Line]);
    return fields.some(({ type }) => type === "name");
  });
  replaceLines(document, notes);
  return withNames;
}

/** Restores the heading of each visible line, and the first line under each visible heading. Returns those lines. */
function restoreSections(lines: readonly Line[], headings: Map<Line, Line>): Line[] {
  const restored: Line[] = [];
  const restoreIfSimilar = (line: Line | undefined): void => {
    if (line?.omission?.reason !== "similar") return;
    restoreLines([line]);
    restored.push(line);
  };
  const nonEmptyHeadings = new Set<Line | undefined>();
  for (const line of lines.toReversed()) {
    if (!isVisible(line)) continue;
    restoreIfSimilar(headings.get(line));
    nonEmptyHeadings.add(headings.get(line));
  }
  for (const [line, heading] of headings) {
    if (!isVisible(heading) || nonEmptyHeadings.has(heading) || line.omission?.reason !== "similar") continue;
    restoreIfSimilar(line);
    nonEmptyHeadings.add(heading);
  }
  return restored;
}

/** Restores the leading lines of `clusters` while the budget allows. */
function refillBudget(
  document: Document,
  clusters: readonly Line[][],
  budgetChars: number,
  headings: Map<Line, Line>,
): void {
  if (clusters.length === 0) return;
  let remainingChars = budgetChars * FILL_RATIO - countRenderedChars(document.lines);
  const clustered = new Set(clusters.flat());
  for (const [index, line] of document.lines.entries()) {
    if (isVisible(line) || !clustered.has(line) || headings.get(line)?.omission) continue;
    remainingChars -= line.text.length + 1 + (document.lines[index - 1]?.omission ? MARKER_CHARS : 0);
    if (remainingChars < 0) return;
    restoreLines([line]);
  }
}
