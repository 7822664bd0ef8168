import { createNote, getRevision, isPooled, isVisible, type Line } from "../document.ts";
import type { Cut } from "../types.ts";
import { describeOmissions } from "./describe.ts";
import { formatMarker, formatPartialMarker } from "./markers.ts";
import { findOmittedRuns } from "./omitted-runs.ts";

export interface RenderedChunk {
  text: string;
  cuts: Cut[];
}

interface Rows {
  rows: string[];
  cuts: Cut[];
}

const cache = new WeakMap<readonly Line[], Rows & { revision: number }>();

/** Returns the visible lines and the markers. The text ends without a newline only if the input did. */
export function renderChunk(lines: readonly Line[], endsLine: boolean): RenderedChunk {
  const { rows, cuts } = renderRows(lines);
  const last = lines.at(-1);
  const isOpen = !endsLine && last !== undefined && isVisible(last) && rows.at(-1) === last.text;
  return { text: rows.join("\n") + (isOpen || rows.length === 0 ? "" : "\n"), cuts };
}

export function countRenderedChars(lines: readonly Line[]): number {
  return renderRows(lines).rows.reduce((charCount, row) => charCount + row.length + 1, 0);
}

/** Replaces the pooled lines with one marker, at the position of the first. */
function replacePooledLines(lines: readonly Line[]): { lines: readonly Line[]; cuts: Cut[] } {
  const pooled = lines.filter(isPooled);
  if (pooled.length === 0) return { lines, cuts: [] };
  const cut = createCut(pooled);
  const marker = createNote(formatPartialMarker(describeOmissions(pooled), cut.first, cut.last), pooled);
  const remaining = lines.filter((line) => !isPooled(line));
  return { lines: remaining.toSpliced(lines.indexOf(pooled[0] as Line), 0, marker), cuts: [cut] };
}

/** Several passes measure a document that none of them then changes. */
function renderRows(lines: readonly Line[]): Rows {
  const cached = cache.get(lines);
  if (cached?.revision === getRevision()) return cached;
  const rendered = { ...buildRows(lines), revision: getRevision() };
  cache.set(lines, rendered);
  return rendered;
}

function buildRows(allLines: readonly Line[]): Rows {
  const rows: string[] = [];
  const { lines, cuts } = replacePooledLines(allLines);
  let nextIndex = 0;
  for (const { start, end, isPartial } of findOmittedRuns(lines)) {
    appendVisibleRows(rows, lines, nextIndex, isPartial ? end : start);
    const run = lines.slice(start, end);
    const omitted = run.filter((line) => !isVisible(line));
    const cut = createCut(omitted);
    const description = describeOmissions(isPartial ? omitted : run);
    rows.push((isPartial ? formatPartialMarker : formatMarker)(description, cut.first, cut.last));
    cuts.push(cut);
    nextIndex = end;
  }
  appendVisibleRows(rows, lines, nextIndex, lines.length);
  return { rows, cuts: cuts.sort((a, b) => a.first - b.first) };
}

function appendVisibleRows(rows: string[], lines: readonly Line[], start: number, end: number): void {
  for (let index = start; index < end; index++) {
    const line = lines[index] as Line;
    if (!isVisible(line)) continue;
    // Blank lines that became adjacent because the lines between them were omitted or moved collapse to one.
    const isRedundant = line.kind === "blank" && rows.at(-1) === "" && !followsInOriginal(lines[index - 1], line);
    if (!isRedundant) rows.push(line.text);
  }
}

function followsInOriginal(previous: Line | undefined, line: Line): boolean {
  return previous !== undefined && isVisible(previous) && previous.last + 1 === line.first;
}

function createCut(omitted: readonly Line[]): Cut {
  const cut: Cut = { first: Number.POSITIVE_INFINITY, last: 0, passNames: [] };
  for (const { first, last, omission } of omitted) {
    cut.first = Math.min(cut.first, first);
    cut.last = Math.max(cut.last, last);
    if (omission && !cut.passNames.includes(omission.passName)) cut.passNames.push(omission.passName);
  }
  return cut;
}
