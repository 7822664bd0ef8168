import { isGap, type Line, type Omission } from "../document.ts";
import { formatCount } from "./markers.ts";

const MAX_LABELS = 3;
const MAX_DETAILS = 40;

interface Tally {
  omission: Omission;
  count: number;
  details: Set<string>;
}

/** Returns the text of the marker for the omitted `lines`: what they are, and how many. */
export function describeOmissions(lines: readonly Line[]): string {
  const tallies = new Map<string, Tally>();
  for (const { omission, kind, itemCount } of lines) {
    if (!omission || kind === "blank") continue;
    const tally = tallies.get(omission.label) ?? { omission, count: 0, details: new Set() };
    tallies.set(omission.label, tally);
    tally.count += itemCount;
    if (omission.detail) tally.details.add(omission.detail);
  }
  if (tallies.size === 0) return formatCount(lines.length, "blank lines");
  if (tallies.has("")) return describeOverBudget(lines);
  const major = [...tallies.values()].filter(({ omission }) => !omission.isMinor);
  const sorted = (major.length > 0 ? major : [...tallies.values()]).sort((a, b) => b.count - a.count);
  const otherCount = sorted.slice(MAX_LABELS).reduce((sum, { count }) => sum + count, 0);
  const parts = sorted.slice(0, MAX_LABELS).map(describeTally);
  return (otherCount > 0 ? [...parts, formatCount(otherCount, "other lines")] : parts).join(", ");
}

function describeTally({ omission: { label, isCountable }, count, details }: Tally): string {
  const text = formatCount(count, isCountable ? label : `lines of ${label}`);
  if (details.size === 0) return text;
  const more = details.size > MAX_DETAILS ? ` and ${details.size - MAX_DETAILS} more files` : "";
  return `${text} in ${[...details].slice(0, MAX_DETAILS).join(" ")}${more}`;
}

/** The range includes lines that pith did not recognise, so it gets no label. Its errors are counted. */
function describeOverBudget(lines: readonly Line[]): string {
  const lineCount = lines.reduce(
    (sum, line) => sum + (isGap(line) ? line.itemCount : Number(!line.text.startsWith("[pith: "))),
    0,
  );
  const errorCount = lines.filter(({ kind }) => kind === "error").length;
  return `${formatCount(Math.max(1, lineCount), "lines")} cut${errorCount > 0 ? `, ${errorCount} with errors` : ""}`;
}
