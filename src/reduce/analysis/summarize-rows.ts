import { annotateLine, createMergedLine, type Document, isGap, type Line, omitLines } from "../document.ts";
import { SIMILAR_LINES } from "./causes.ts";
import { abbreviateValue, type FieldSummary, summarizeField, tokenizeLine } from "./fields.ts";

/** The leading rows that are always shown, so that the reader sees the format. */
const LEADING_ROW_COUNT = 2;
const MAX_DESCRIBED_FIELDS = 16;

export interface NamedField extends FieldSummary {
  name: string;
}

/** Summarises each field of lines with equally many tokens. A field is named after the constant word before it. */
export function summarizeLineFields(texts: readonly string[]): NamedField[] {
  const rows = texts.map(tokenizeLine);
  const tokens = rows[0] as string[];
  const fields = tokens.map((_, position) => summarizeField(rows.map((row) => row[position] as string)));
  const getWord = (position: number): string | undefined =>
    fields[position]?.type === "constant" && /\p{L}/u.test(tokens[position] as string) ? tokens[position] : undefined;
  return fields.map((field, position) => ({ ...field, name: getWord(position - 1) ?? "" }));
}

/**
 * Omits `rows` except the first, the last and those that represent a value of `fields`. Returns a note that summarises
 * all of `rows`, for the caller to insert above them.
 */
export function summarizeRows(document: Document, rows: readonly Line[], fields: readonly NamedField[]): Line {
  const representatives = new Set(fields.flatMap((field) => [...field.representatives, ...field.anomalies]));
  const isIdentical = fields.every(({ type }) => type === "constant");
  const leadingCount = isIdentical ? 1 : LEADING_ROW_COUNT;
  const omitted = rows.filter(
    (_, index) => index >= leadingCount && index < rows.length - 1 && !representatives.has(index),
  );
  omitLines(document, omitted, SIMILAR_LINES);

  const descriptions = fields
    .filter(({ description }) => description !== "")
    .slice(0, MAX_DESCRIBED_FIELDS)
    .map(({ name, description }) => `; ${name && `${abbreviateValue(name)}: `}${description}`);
  const scope = document.lines.some(isGap) ? "at least " : "";
  const text = `[pith: ${scope}${rows.length} lines like the next${descriptions.join("")}]`;
  const summary = createMergedLine(text, rows.slice(0, 1), { role: "representative", itemCount: 0 });
  // Without the summary, the remaining lines would misrepresent the whole.
  for (const index of [0, ...representatives])
    annotateLine(rows[index] as Line, { role: "representative", heading: summary });
  return summary;
}
