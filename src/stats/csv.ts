import { type Cell, sumCounts } from "./cells.ts";

const NAMES = ["day", "host", "rule", "program"] as const;

/** One row for each day, host, rule and program, so that a spreadsheet can add them up in any way. */
export function formatCsv(cells: Cell[]): string {
  const rows = cells.map((cell) => [
    ...NAMES.map((name) => escapeCsvField(cell[name])),
    ...Object.values(sumCounts([cell])),
  ]);
  return [[...NAMES, ...Object.keys(sumCounts([]))].join(","), ...rows.map((row) => row.join(",")).sort()].join("\n");
}

/** Anyone can name a rule. A spreadsheet runs a cell that starts like a formula, even in quotes. */
function escapeCsvField(name: string): string {
  // In some locales a semicolon starts a new cell.
  const escaped = name.replace(/\p{Cc}/gu, "?").replace(/(^|;)(?=[\s"]*[-=+@])/g, "$1'");
  return /[",;]/.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}
