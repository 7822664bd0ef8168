import { isVisible, type Line } from "../document.ts";

const MIN_ROW_COUNT = 30;
/** A table may have this share of rows that do not parse, such as a total or a row with an empty cell. */
const MAX_IRREGULAR_SHARE = 0.1;
const MAX_ROW_CHARS = 2000;
/** In order of preference: bars, tabs, padding and commas. */
const CELL_SEPARATORS = [/ *[|│] */, /\t/, / {2,}/, /,(?! |"[^"]*":)/];

export interface Table {
  header?: Line;
  /** Empty without a header. */
  columnNames: string[];
  rows: Line[];
  /** By row, then by column. */
  cells: string[][];
}

/** Returns the largest table in `lines`: many rows in one range with the same number of cells. */
export function findTable(lines: readonly Line[]): Table | undefined {
  const candidates = lines.filter((line) => isVisible(line) && line.kind !== "data" && line.kind !== "blank");
  if (candidates.length < MIN_ROW_COUNT) return undefined;
  for (const split of [createProcessListSplitter(candidates), ...CELL_SEPARATORS.map(createSplitter)]) {
    const table = split && parseTable(candidates, split);
    if (table) return table;
  }
  return undefined;
}

type Splitter = (text: string) => string[];

function createSplitter(separator: RegExp): Splitter {
  return (text) => text.replace(/^\s*[|│]?\s*|\s*[|│]?\s*$/g, "").split(separator);
}

/** `ps`, `top` and `lsof` may put a single space between cells, and have spaces within the last column. */
function createProcessListSplitter(lines: readonly Line[]): Splitter | undefined {
  const header = lines.slice(0, 10).find(({ text }) => /^[^a-z]*\bPID\b[^a-z]*$/.test(text));
  const lastIndex = (header?.text.trim().split(/ +/).length ?? 0) - 1;
  if (!header) return undefined;
  return (text) => {
    const words = text.trim().split(/ +/);
    return words.length <= lastIndex ? words : [...words.slice(0, lastIndex), words.slice(lastIndex).join(" ")];
  };
}

function parseTable(lines: readonly Line[], split: Splitter): Table | undefined {
  const splitLine = ({ text }: Line): string[] => (text.length > MAX_ROW_CHARS ? [] : split(text));
  const probes = [0.3, 0.4, 0.5, 0.6, 0.7].map(
    (ratio) => splitLine(lines[Math.floor(lines.length * ratio)] as Line).length,
  );
  const columnCount = probes.toSorted((a, b) => a - b)[2] as number;
  if (columnCount < 3) return undefined;
  const parsed = lines.map((line, index) => ({ line, index, cells: splitLine(line) }));
  const regular = parsed.filter(
    ({ cells }) => cells.length === columnCount && cells.some((cell) => /[^\s:=+─┼-]/.test(cell)),
  );
  const span = (regular.at(-1)?.index ?? 0) - (regular[0]?.index ?? 0);
  if (regular.length < Math.max(MIN_ROW_COUNT, span * (1 - MAX_IRREGULAR_SHARE))) return undefined;
  const [first, ...rest] = regular as [(typeof regular)[number], ...typeof regular];
  const hasHeader = isHeader(
    first.cells,
    rest.map(({ cells }) => cells),
  );
  const body = hasHeader ? rest : regular;
  return {
    header: hasHeader ? first.line : undefined,
    columnNames: hasHeader ? first.cells : [],
    rows: body.map(({ line }) => line),
    cells: body.map(({ cells }) => cells),
  };
}

/** A header has no numbers, repeats no cell of the body, and either is upper case or stands above a column of numbers. */
function isHeader(cells: readonly string[], body: readonly string[][]): boolean {
  if (cells.some((cell, column) => /^[\d.,-]+$/.test(cell) || body.some((row) => row[column] === cell))) return false;
  return cells.some(
    (cell, column) =>
      !/\d/.test(cell) && (!/[a-z]/.test(cell) || body.every((row) => /\d/.test(row[column] as string))),
  );
}
