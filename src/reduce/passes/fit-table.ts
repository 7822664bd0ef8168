import { summarizeField } from "../analysis/fields.ts";
import { type NamedField, summarizeRows } from "../analysis/summarize-rows.ts";
import { findTable, type Table } from "../analysis/table.ts";
import {
  annotateLine,
  countVisibleChars,
  createMergedLine,
  createNote,
  type Document,
  type Line,
  replaceLines,
} from "../document.ts";
import { needsSummary, type Pass } from "../pass.ts";
import { formatPartialMarker } from "../render/markers.ts";

/** The names of columns that identify a row or give its state. */
const KEY_COLUMN_NAME = /^(?:name|id|pid|command|cmd|status|state|stat|ready|result|phase)$/i;
const MAX_WHOLE_ROWS = 40;
const FILL_RATIO = 0.95;

/**
 * Fits a table that is past the budget. It keeps every row without padding, then without the columns that neither
 * identify a row nor give its state, and otherwise summarises the rows. Rows with a rare value stay whole.
 */
export default {
  name: "fit-table",
  lossless: false,
  appliesTo: needsSummary,
  run: (document, { budgetChars }) => fitTable(document, budgetChars, true),
} satisfies Pass;

export function fitTable(document: Document, budgetChars: number, mayDropColumns: boolean): void {
  const table = findTable(document.lines);
  const tableChars = countVisibleChars(table?.rows ?? []);
  if (!table || tableChars < budgetChars / 2) return;
  const fields = (table.cells[0] as string[]).map((_, column) => ({
    ...summarizeField(table.cells.map((row) => row[column] as string)),
    name: table.columnNames[column] || `column ${column + 1}`,
  }));
  const availableChars = budgetChars * FILL_RATIO - (countVisibleChars(document.lines) - tableChars);
  const columns = fields.map((_, column) => column);
  for (const droppedColumn of mayDropColumns ? [undefined, ...listOptionalColumns(table, fields)] : []) {
    if (droppedColumn !== undefined) columns.splice(columns.indexOf(droppedColumn), 1);
    // A list of names alone answers nothing.
    if (columns.length > 1 && tryColumns(document, table, fields, columns, availableChars)) return;
  }
  if (table.header) annotateLine(table.header, { role: "table-header" });
  const first = table.rows[0] as Line;
  replaceLines(document, new Map([[first, [summarizeRows(document, table.rows, fields), first]]]));
}

/** Returns the columns that may be dropped, the widest first. */
function listOptionalColumns({ cells }: Table, fields: readonly NamedField[]): number[] {
  const widths = fields.map((_, column) => cells.reduce((sum, row) => sum + (row[column] as string).length, 0));
  const identifiesRows = ({ distinctCount }: NamedField): boolean => distinctCount >= cells.length * 0.9;
  const names = fields.filter(({ type }) => type === "name");
  // Without one column that identifies a row, all names together do.
  const isOneWord = (field: NamedField): boolean => !cells[0]?.[fields.indexOf(field)]?.includes(" ");
  const identity = [...names.filter(isOneWord), ...names, ...fields].find(identifiesRows);
  const isRequired = (field: NamedField, column: number): boolean =>
    field === identity ||
    KEY_COLUMN_NAME.test(field.name) ||
    (field.type === "name" && identity?.type !== "name") ||
    (field.type === "status" && (!identity || isStateColumn(field, cells[0]?.[column] ?? "")));
  return fields
    .flatMap((field, column) => (isRequired(field, column) ? [] : column))
    .sort((a, b) => (widths[b] as number) - (widths[a] as number));
}

/** A state is a word or a code with only a few values. */
function isStateColumn({ distinctCount }: NamedField, sample: string): boolean {
  return distinctCount <= 12 && sample.length <= 24;
}

/** Replaces the table with `columns` of each row if that fits `availableChars`, and returns whether it did. */
function tryColumns(
  document: Document,
  table: Table,
  fields: readonly NamedField[],
  columns: number[],
  availableChars: number,
): boolean {
  const { header, columnNames, rows, cells } = table;
  const separator = cells.some((row) => columns.slice(0, -1).some((column) => /^$| /.test(row[column] as string)))
    ? "|"
    : " ";
  const formatRow = (row: readonly string[]): string => columns.map((column) => row[column]).join(separator);
  const texts = cells.map(formatRow);
  const rowChars = texts.reduce((sum, text) => sum + text.length + 1, 0);
  if (rowChars > availableChars) return false;
  const footer = createFooter(
    table,
    fields,
    fields.filter((_, column) => !columns.includes(column)),
  );
  if (rowChars + countVisibleChars(footer) > availableChars) return false;

  const replacements = new Map(
    rows.map((row, index) => [row, [createMergedLine(texts[index] as string, [row], { role: "table-row" })]]),
  );
  if (header) replacements.set(header, [createMergedLine(formatRow(columnNames), [header], { role: "table-header" })]);
  replacements.get(rows.at(-1) as Line)?.push(...footer);
  replaceLines(document, replacements);
  return true;
}

/** Returns the marker, a summary of the dropped columns, and the whole rows with a rare value or a dropped extreme. */
function createFooter({ header, rows }: Table, fields: readonly NamedField[], dropped: readonly NamedField[]): Line[] {
  const summaries = dropped.map(({ name, type, description }) =>
    type === "number" || type === "status" ? `${name} (${description})` : name,
  );
  const what = dropped.length > 0 ? `padding and ${summaries.join(", ")}` : "padding";
  const marker = createNote(formatPartialMarker(what, (rows[0] as Line).first, (rows.at(-1) as Line).last), rows);
  const indices = new Set([
    ...fields.flatMap(({ anomalies }) => anomalies),
    ...dropped.flatMap(({ type, representatives }) => (type === "number" ? representatives : [])),
  ]);
  if (dropped.length === 0 || indices.size === 0) return [marker];
  const wholeRows = [...indices]
    .slice(0, MAX_WHOLE_ROWS)
    .sort((a, b) => a - b)
    .map((index) => rows[index] as Line);
  const copies = [...(header ? [header] : []), ...wholeRows].map((row) =>
    createMergedLine(row.text, [row], { role: "representative" }),
  );
  return [marker, createNote("[pith: the rows above with a rare or extreme value, whole:]", rows), ...copies];
}
