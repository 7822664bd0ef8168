import {
  formatBold,
  formatCount,
  formatDim,
  formatFigureTable,
  formatPlural,
  sanitizeName,
} from "../system/terminal.ts";
import { ASSUMED_HOST_LIMIT_CHARS } from "./baseline.ts";
import type { Counts } from "./cells.ts";
import { FIGURE_HEADINGS, formatBar, formatFigures, formatShare, formatTokens } from "./display.ts";
import { PRICES, REWRITE_PRICE } from "./prices.ts";
import type { PruneCounts } from "./prune-report.ts";
import type { Group, Report } from "./report.ts";

const MAX_DAYS = 14;
const MAX_ROWS = 10;

/** The report for a terminal. */
export function formatReport(report: Report): string {
  const { total, days, hosts, rules, programs, pruning } = report;
  const hasPruning = pruning.results > 0 || pruning.saved !== 0;
  const sections =
    days.length === 0
      ? [!hasPruning && (report.since ? "Nothing was recorded in that time." : EMPTY_MESSAGE)]
      : [
          formatHeadline(total, days),
          formatChart(days),
          formatFigureTable(["HOST", ...FIGURE_HEADINGS], hosts.map(formatFigures)),
          formatRanking(["RULE", ...FIGURE_HEADINGS, "WENT BACK"], rules, (rule) => [
            ...formatFigures(rule),
            formatRecalls(rule),
          ]),
          formatRanking(["PROGRAM", ...FIGURE_HEADINGS], programs, formatFigures),
        ];
  return [...sections, hasPruning && formatPruning(pruning), listNotes(report).map(formatDim).join("\n")]
    .filter(Boolean)
    .join("\n\n");
}

export function formatSourceReport({ source, report }: { source: string; report: Report }): string {
  return `${formatBold(`Source: ${sanitizeName(source)}`)}\n${formatReport(report)}`;
}

const EMPTY_MESSAGE = 'Nothing is recorded yet. "pith install" starts it; "pith discover" shows what pith would save.';

function formatHeadline(total: Counts, days: Group[]): string {
  const { saved, tokensIn, tokensOut, outputs, shortened, reads, readTokens } = total;
  const share = tokensIn === 0 ? "" : `, ${formatShare(saved, tokensIn).replace("-", "")} of shell output,`;
  const period = days.length === 1 ? `on ${days[0]?.name}` : `since ${days[0]?.name}`;
  return [
    formatBold(`pith ${saved < 0 ? "added" : "saved"} about ${formatTokens(Math.abs(saved))} tokens${share} ${period}`),
    `  in   ${formatTokens(tokensIn).padStart(5)}  what the hosts would have shown without pith`,
    `  out  ${formatTokens(tokensOut).padStart(5)}  what they showed, with markers and reads of originals`,
    `It shortened ${formatCount(shortened)} of ${formatPlural(outputs, "output")}. ` +
      (reads === 0
        ? "It saw no read of an original."
        : `${formatPlural(reads, "read")} of originals cost ${formatTokens(readTokens)} tokens.`),
  ].join("\n");
}

function formatPruning({
  saved,
  results,
  batches,
  tokensNotSent,
  rewrittenTokens,
  reads,
  readTokens,
}: PruneCounts): string {
  const formatRow = (tokens: number, meaning: string): string => `  ${formatTokens(tokens).padStart(5)}  ${meaning}`;
  return [
    formatBold(
      `Pruning ${saved < 0 ? "added" : "saved"} the modelled cost of about ${formatTokens(Math.abs(saved))} uncached input tokens`,
    ),
    formatRow(tokensNotSent, `not sent again, at ${PRICES.cacheRead} each`),
    formatRow(rewrittenTokens, `written to the cache again, at ${REWRITE_PRICE} each`),
    formatRow(
      readTokens,
      `in ${formatPlural(reads, "read")} of originals, at ${PRICES.cacheWrite} each and one more request`,
    ),
    `It replaced ${formatPlural(results, "result")} in ${formatCount(batches)} ${batches === 1 ? "batch" : "batches"}.`,
  ].join("\n");
}

function formatChart(days: Group[]): string {
  const shown = days.slice(-MAX_DAYS);
  const fullScale = Math.max(...shown.flatMap(({ tokensIn, tokensOut }) => [tokensIn, tokensOut]));
  const rows = shown.map((day) => [...formatFigures(day), formatBar(day.tokensIn, day.tokensOut, fullScale)]);
  const legend = `█ out  ░ saved${shown.some(({ saved }) => saved < 0) ? "  + added" : ""}`;
  const earlier = days.length > MAX_DAYS ? `  (${formatPlural(days.length - MAX_DAYS, "earlier day")} not shown)` : "";
  return `${formatFigureTable(["DAY", ...FIGURE_HEADINGS, ""], rows)}\n${formatDim(legend + earlier)}`;
}

/** Lists the largest savings, and always every group with a loss or frequent recalls. */
function formatRanking(headings: string[], groups: Group[], toRow: (group: Group) => string[]): string {
  const shown = groups.filter((group, rank) => rank < MAX_ROWS || group.saved < 0 || hasFrequentRecalls(group));
  const hidden = groups.length - shown.length;
  return formatFigureTable(headings, shown.map(toRow)) + (hidden > 0 ? `\n${formatDim(`and ${hidden} more`)}` : "");
}

function hasFrequentRecalls({ wentBack, shortened }: Group): boolean {
  return wentBack > 0 && wentBack >= shortened / 10;
}

function formatRecalls({ wentBack, shortened }: Group): string {
  return shortened === 0 ? "-" : `${formatCount(wentBack)} of ${formatCount(shortened)}`;
}

function listNotes({ total, days, hosts, timeZone, skipped }: Report): string[] {
  const hostCutTokens = total.printed - total.tokensIn;
  const lines: string[] = [];
  if (days.length > 0) {
    lines.push(`Tokens are estimates. Days are in ${timeZone}.`);
    lines.push("Went back: shortened outputs whose original was then read in the shell.");
    lines.push("Reads with a host's own file tools are not seen, and so not counted.");
  }
  if (hostCutTokens > 0)
    lines.push(`Not claimed: ${formatTokens(hostCutTokens)} tokens that the hosts would have cut anyway.`);
  if (hosts.some(({ name }) => name === "wrap")) {
    lines.push(`For pith wrap, a host is assumed to show at most ${formatCount(ASSUMED_HOST_LIMIT_CHARS)} characters.`);
  }
  if (skipped > 0) lines.push(`Skipped ${formatPlural(skipped, "record")}: truncated, or from a later pith.`);
  return lines;
}
