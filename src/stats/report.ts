import { createDayFormatter } from "./calendar.ts";
import { type Cell, CellTable, type Counts, type Dimension, sumCounts } from "./cells.ts";
import { FIRST_ORIGINAL_INDEX, type StatsRecord } from "./format.ts";
import { countPruning, type PruneCounts } from "./prune-report.ts";
import { readRecords } from "./read.ts";

export interface Report {
  version: 1;
  /** Tokens are never counted exactly. */
  estimated: true;
  timeZone: string;
  /** ISO 8601, or null for all time. */
  since: string | null;
  total: Counts;
  days: Group[];
  /** These three have the greatest saving first. */
  hosts: Group[];
  rules: Group[];
  programs: Group[];
  /** In other units than the rest, so not part of `total`. */
  pruning: PruneCounts;
  /** Records that were truncated, or that a later pith wrote. */
  skipped: number;
}

export type Group = { name: string } & Counts;

/** Three parallel arrays, which are much faster than a map for a million records. */
interface Originals {
  ids: number[];
  cells: Cell[];
  /** A number for the output, which has two originals if stdout and stderr were both cut. */
  outputs: number[];
}

/** Stands for the day of every record before `since`. */
const BEFORE_SINCE = "";

/** Adds up the stored records, or those of one host or `source`. `cells` has the counts for each day, host, rule and program together. */
export function buildReport(timeZone: string, since?: number, source?: string): { report: Report; cells: Cell[] } {
  const { cells: allCells, skipped } = countRecords(timeZone, since ?? 0);
  const cells = allCells.filter(({ host }) => source === undefined || host === source);
  const pruning = countPruning(since ?? 0, source);
  const compareSavings = (a: Group, b: Group): number => b.saved - a.saved || b.outputs - a.outputs;
  const report: Report = {
    version: 1,
    estimated: true,
    timeZone,
    since: since === undefined ? null : new Date(since).toISOString(),
    total: sumCounts(cells),
    days: groupBy(cells, "day"),
    hosts: groupBy(cells, "host").sort(compareSavings),
    rules: groupBy(cells, "rule").sort(compareSavings),
    programs: groupBy(cells, "program").sort(compareSavings),
    pruning: pruning.counts,
    skipped: skipped + pruning.skipped,
  };
  return { report, cells };
}

function countRecords(timeZone: string, since: number): { cells: Cell[]; skipped: number } {
  const formatDay = createDayFormatter(timeZone);
  const cells = new CellTable();
  // A read names only its original, which may be in another file, or from before `since`. So reads wait until the end.
  const reads: StatsRecord[] = [];
  const originals: Originals = { ids: [], cells: [], outputs: [] };

  const skipped = readRecords((record) => {
    const [, time, kind, host, rule, program, printed, tokensIn, tokensOut] = record;
    if (kind === "read") {
      if (time >= since) reads.push(record);
      return;
    }
    const ruleName = rule || (kind === "cut" ? "generic" : "(none)");
    const cell = cells.getCell(
      time >= since ? formatDay(time) : BEFORE_SINCE,
      host || "wrap",
      ruleName,
      program || "(other)",
    );
    cell.outputs++;
    cell.printed += printed;
    cell.tokensIn += tokensIn;
    cell.tokensOut += tokensOut;
    if (kind === "cut") cell.shortened++;
    const output = originals.ids.length;
    for (let index = FIRST_ORIGINAL_INDEX; index < record.length; index++) {
      originals.outputs.push(output);
      originals.ids.push(record[index] as number);
      originals.cells.push(cell);
    }
  });

  const sources = countRecalledOutputs(reads, originals);
  for (const [, time, , host, , , , , tokensOut, original = 0] of reads) {
    const { rule = "(unknown)", program = "(other)" } = sources.get(original) ?? {};
    const cell = cells.getCell(formatDay(time), host || "wrap", rule, program);
    cell.reads++;
    cell.readTokens += tokensOut;
    cell.tokensOut += tokensOut;
  }
  return { cells: cells.all.filter(({ day }) => day !== BEFORE_SINCE), skipped };
}

/** Counts an output once however often its original was read, and returns the cell that each original came from. */
function countRecalledOutputs(reads: StatsRecord[], originals: Originals): Map<unknown, Cell> {
  const unmatchedIds = new Set(reads.flatMap((read) => read.slice(FIRST_ORIGINAL_INDEX)));
  const sources = new Map<unknown, Cell>();
  let lastOutput: number | undefined;
  originals.ids.forEach((id, index) => {
    if (!unmatchedIds.delete(id)) return;
    const cell = originals.cells[index] as Cell;
    if (originals.outputs[index] !== lastOutput) cell.wentBack++;
    lastOutput = originals.outputs[index];
    sources.set(id, cell);
  });
  return sources;
}

function groupBy(cells: Cell[], dimension: Dimension): Group[] {
  return [...Map.groupBy(cells, (cell) => cell[dimension])]
    .map(([name, members]) => ({ name, ...sumCounts(members) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
