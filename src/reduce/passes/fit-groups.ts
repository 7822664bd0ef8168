import { printsData } from "../../source/command.ts";
import { incrementCount } from "../../system/collections.ts";
import {
  countVisibleChars,
  createNote,
  type Line,
  omitLines,
  type RowGroup,
  replaceRange,
  setLineText,
} from "../document.ts";
import { isOverBudget, type Pass } from "../pass.ts";
import { MARKER_CHARS, truncateLine } from "../render/markers.ts";

/** Past the budget the agent will repeat the search more narrowly, so using the whole budget would be wasteful. */
const BUDGET_SHARE = { rows: 0.45, tally: 0.2 };
const MAX_MATCH_CHARS = 240;
const VENDORED_PATH = /(?:^|\/)(?:node_modules|\.git|\.?venv|site-packages|__pycache__|vendor|dist|build|target)\//;
/** In a listing, vendored directories are counted at most two levels deep. */
const VENDORED_ANCESTOR = new RegExp(`^.*?${VENDORED_PATH.source}(?:[^/]+/){0,2}`);

/** Shows the first rows of as many files or directories as fit, the project's own first, and counts the rest by location. */
export default {
  name: "fit-groups",
  lossless: false,
  appliesTo: (document, context) =>
    document.rowGroups.length > 0 && printsData(context.command) && isOverBudget(document, context),
  run(document, context) {
    const { rowGroups: groups } = document;
    const { command, budgetChars } = context;
    const isSearch = groups.some(({ path }) => path !== "" && !path.endsWith("/"));
    if (isSearch)
      truncateMatches(
        groups,
        command.programs.flatMap((argv) => argv.slice(1)),
      );
    if (!isOverBudget(document, context)) return;

    const shownCounts = allocateRows(groups, budgetChars);
    const omittedCounts = new Map<string, number>();
    const noun = isSearch ? "matches" : "paths";
    for (const group of groups) {
      const rows = group.rows.slice(shownCounts.get(group) ?? 0);
      const location = (!isSearch && VENDORED_ANCESTOR.exec(group.path)?.[0]) || group.path || "./";
      for (const row of rows) incrementCount(omittedCounts, location, row.itemCount);
      const headings = rows.flatMap(({ heading, first }) => (heading?.first === first ? heading : []));
      omitLines(document, [...rows, ...headings], {
        reason: "over-budget",
        label: `more ${noun}`,
        isCountable: true,
        isRequired: true,
      });
    }
    if (omittedCounts.size === 0) return;
    const { length } = document.lines;
    const note = createNote(
      formatTally(omittedCounts, noun, budgetChars * BUDGET_SHARE.tally),
      document.lines.slice(-1),
    );
    replaceRange(document, length, length, [note]);
  },
} satisfies Pass;

/** A truncated match still shows the first of `args` that it contains. */
function truncateMatches(groups: readonly RowGroup[], args: readonly string[]): void {
  const patterns = args.filter((word) => /^[^-].{2}/.test(word));
  for (const row of groups.flatMap(({ rows }) => rows)) {
    if (row.text.length <= MAX_MATCH_CHARS) continue;
    const focusOffset = patterns.map((word) => row.text.indexOf(word)).find((offset) => offset >= 0);
    setLineText(row, truncateLine(row, MAX_MATCH_CHARS, focusOffset));
  }
}

/** Returns the number of rows to show of each group. */
function allocateRows(groups: readonly RowGroup[], budgetChars: number): Map<RowGroup, number> {
  const ownGroups = groups.filter(({ path }) => !VENDORED_PATH.test(path));
  // The project's own rows may exceed their share if they then fit entirely.
  const ownChars = countVisibleChars(ownGroups.flatMap(({ rows }) => rows)) + ownGroups.length * MARKER_CHARS;
  if (
    ownGroups.length > 0 &&
    ownGroups.length < groups.length &&
    ownChars < budgetChars * (0.95 - BUDGET_SHARE.tally)
  ) {
    return new Map(ownGroups.map((group) => [group, group.rows.length]));
  }
  const shownCounts = new Map<RowGroup, number>();
  let remainingChars = budgetChars * BUDGET_SHARE.rows;
  let openGroups = ownGroups.length > 0 ? ownGroups : groups;
  // Round robin: each group gets its first row, then its second, and so on.
  for (let index = 0; openGroups.length > 0; index++) {
    for (const group of openGroups) {
      const headingChars = index === 0 && group.rows.length > 1 ? group.path.length + MARKER_CHARS : 0;
      remainingChars -= (group.rows[index] as Line).text.length + 1 + headingChars;
      if (remainingChars < 0) return shownCounts;
      shownCounts.set(group, index + 1);
    }
    openGroups = openGroups.filter(({ rows }) => rows.length > index + 1);
  }
  return shownCounts;
}

/** States a directory once for all its files: `src/: a.ts 3, b.ts 1; lib/c.ts 2`. */
function formatCounts(counts: Map<string, number>): string {
  const byParent = Map.groupBy(counts, ([path]) => path.slice(0, path.lastIndexOf("/") + 1));
  return Array.from(byParent, ([parent, entries]) => {
    const text = entries.map(([path, count]) => `${path.slice(parent.length)} ${count}`).join(", ");
    return entries.length > 1 && parent ? `${parent}: ${text}` : parent + text;
  }).join("; ");
}

/** Names every file or directory if that fits `maxChars`, and otherwise their ancestors at decreasing depth. */
function formatTally(counts: Map<string, number>, noun: string, maxChars: number): string {
  let text = "";
  for (const depth of [Number.POSITIVE_INFINITY, 6, 5, 4, 3, 2, 1]) {
    const rolledUp = new Map<string, number>();
    for (const [path, count] of counts) {
      const ancestor = `${path.split("/").slice(0, -1).slice(0, depth).join("/") || "."}/`;
      incrementCount(rolledUp, Number.isFinite(depth) ? ancestor : path, count);
    }
    text = formatCounts(rolledUp);
    if (text.length <= maxChars) break;
  }
  if (text.length > maxChars) text = `${text.slice(0, maxChars).replace(/(?:^|[,;] )[^,;]*$/, "")} and elsewhere`;
  return `[pith: ${counts.values().reduce((sum, count) => sum + count, 0)} ${noun} not shown, in ${text}]`;
}
