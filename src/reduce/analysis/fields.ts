// Statistics over the fields of similar lines or the columns of a table.

/** A field with at most this many distinct values is a status or a code, and each value is counted. */
const MAX_COUNTED_VALUES = 32;
/** With at most this many distinct values, each is also shown in a line of its own. */
const MAX_EXEMPLIFIED_VALUES = 12;
/** A value is rare if it has at most this many lines, and far fewer than the field's average. */
const MAX_RARE_LINE_COUNT = 20;
/** At most this many rare lines are shown for one field. */
const MAX_RARE_LINES_PER_FIELD = 40;
/** A number is an outlier at this ratio to the 10th or 90th percentile. */
const OUTLIER_RATIO = 5;
const MAX_OUTLIERS = 5;

const TIMESTAMP = String.raw`\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:[\d:.,]*\d(?:Z|[-+]\d\d:?\d\d)?)?|\d+:\d\d:\d\d(?:[.,]\d+)?`;
const TOKEN = new RegExp(String.raw`${TIMESTAMP}|(?<=^|[ =])\d{1,3}(?:,\d{3})+(?= |$)|[^\s=,;:|()[\]{}"']+`, "g");
const WHOLE_TIMESTAMP = new RegExp(`^(?:${TIMESTAMP})$`);
const NUMBER = /^[$€£]?([-+]?(?:\d[\d,]*\.?\d*|\.\d+)(?:e[-+]?\d+)?)(%|[g-zµG-Z][a-zA-Z/]{0,4}|[Bd])?\.?$/;
const MAX_TOKENIZED_CHARS = 1000;

export interface FieldSummary {
  type: "constant" | "timestamp" | "status" | "number" | "name";
  /** The values with their counts, or the range. */
  description: string;
  /** The indices of the rows that show the field's values and extremes. */
  representatives: number[];
  /** The indices of the rows with a rare value or an outlier. */
  anomalies: number[];
  distinctCount: number;
  /** The extremes of a status field whose values are many consecutive integers. */
  range?: string;
}

/** Splits a line into words, numbers and timestamps. The remainder of a very long line is one token. */
export function tokenizeLine(text: string): string[] {
  const tokens: string[] = text.slice(0, MAX_TOKENIZED_CHARS).match(TOKEN) ?? [];
  return text.length > MAX_TOKENIZED_CHARS ? [...tokens, text.slice(MAX_TOKENIZED_CHARS)] : tokens;
}

/** Summarises one field, given its value in each row. */
export function summarizeField(values: readonly string[]): FieldSummary {
  const rowsByValue = new Map<string, number[]>();
  values.forEach((value, index) => {
    const rows = rowsByValue.get(value);
    if (rows) rows.push(index);
    else rowsByValue.set(value, [index]);
  });
  const distinctCount = rowsByValue.size;
  const base = { description: "", representatives: [], anomalies: [], distinctCount };
  if (distinctCount === 1) return { ...base, type: "constant" };
  if (WHOLE_TIMESTAMP.test(values[0] as string)) return { ...base, type: "timestamp" };

  const numbers = parseNumbers(rowsByValue);
  const isNumeric = numbers.reduce((sum, { rows }) => sum + rows.length, 0) > values.length / 2;
  const isMeasurement = isNumeric && distinctCount > MAX_EXEMPLIFIED_VALUES / 2 && looksMeasured(numbers);
  if (distinctCount <= Math.min(MAX_COUNTED_VALUES, values.length / 2) && !isMeasurement) {
    return { ...base, ...summarizeStatuses(rowsByValue, values.length, isNumeric), type: "status" };
  }
  if (isNumeric) return { ...base, ...summarizeNumbers(numbers, rowsByValue), type: "number" };
  const anomalies = findRareRows([...rowsByValue.values()], values.length);
  return { ...base, type: "name", description: `${distinctCount} distinct values`, anomalies };
}

interface NumericValue {
  text: string;
  value: number;
  unit: string;
  rows: number[];
}

type PartialSummary = Pick<FieldSummary, "description" | "representatives" | "anomalies" | "range">;

function parseNumbers(rowsByValue: Map<string, number[]>): NumericValue[] {
  const numbers: NumericValue[] = [];
  for (const [text, rows] of rowsByValue) {
    const match = NUMBER.exec(text);
    if (match) numbers.push({ text, value: Number(match[1]?.replaceAll(",", "")), unit: match[2] ?? "", rows });
  }
  return numbers;
}

/** Measurements have units or fractions. Status codes have neither. */
function looksMeasured(numbers: readonly NumericValue[]): boolean {
  return numbers.some(({ value, unit }) => unit !== "" || !Number.isInteger(value));
}

function summarizeStatuses(rowsByValue: Map<string, number[]>, rowCount: number, isNumeric: boolean): PartialSummary {
  const entries = [...rowsByValue].sort((a, b) => b[1].length - a[1].length);
  const numbers = isNumeric ? entries.filter(([text]) => Number.isFinite(Number(text))) : [];
  numbers.sort(([a], [b]) => Number(a) - Number(b));
  const span = Number(numbers.at(-1)?.[0]) - Number(numbers[0]?.[0]);
  // Many consecutive integers are a small measurement, of which the extremes suffice. Scattered ones are codes.
  const isExemplified = entries.length <= MAX_EXEMPLIFIED_VALUES || span > 3 * entries.length;
  const shown = isExemplified ? entries : [...numbers.slice(0, 1), ...numbers.slice(-1)];
  return {
    description: entries.map(([text, rows]) => `${abbreviateValue(text)} ×${rows.length}`).join(", "),
    range:
      shown !== entries && numbers.length === entries.length ? shown.map(([text]) => text).join(" to ") : undefined,
    representatives: shown.map(([, rows]) => rows[0] as number),
    anomalies: findRareRows([...rowsByValue.values()], rowCount),
  };
}

/** Each unit has its own range. Values that are not numbers, such as `nan`, are counted. */
function summarizeNumbers(numbers: readonly NumericValue[], rowsByValue: Map<string, number[]>): PartialSummary {
  const summary = { descriptions: [] as string[], representatives: [] as number[], anomalies: [] as number[] };
  for (const sameUnit of [...Map.groupBy(numbers, ({ unit }) => unit).values()].slice(0, MAX_EXEMPLIFIED_VALUES)) {
    sameUnit.sort((a, b) => a.value - b.value);
    const [min, max] = [sameUnit[0] as NumericValue, sameUnit.at(-1) as NumericValue];
    summary.descriptions.push(min === max ? min.text : `${min.text} to ${max.text}`);
    summary.representatives.push(min.rows[0] as number, max.rows[0] as number);
    summary.anomalies.push(...findOutlierRows(sameUnit));
  }
  const numericTexts = new Set(numbers.map(({ text }) => text));
  const others = [...rowsByValue].filter(([text]) => !numericTexts.has(text));
  for (const [text, rows] of others.slice(0, MAX_EXEMPLIFIED_VALUES)) {
    summary.descriptions.push(`${abbreviateValue(text)} ×${rows.length}`);
    summary.anomalies.push(...rows.slice(0, rows.length <= MAX_OUTLIERS ? MAX_OUTLIERS : 1));
  }
  if (others.length > MAX_EXEMPLIFIED_VALUES) summary.descriptions.push("and others");
  return { ...summary, description: summary.descriptions.join(", ") };
}

/** Returns the rows that are far below or far above the bulk of `sorted`, the farthest first. */
function findOutlierRows(sorted: readonly NumericValue[]): number[] {
  const rows = sorted.flatMap(({ value, rows }) => rows.map((index) => ({ value, index })));
  const [low = 0, high = 0] = [0.1, 0.9].map((ratio) => rows[Math.floor((rows.length - 1) * ratio)]?.value);
  const margin = 2 * (high - low);
  const below = rows.slice(0, MAX_OUTLIERS).filter(({ value }) => value < low - margin);
  const above = rows
    .slice(-MAX_OUTLIERS)
    .filter(({ value }) => value > Math.min(high + margin * 2, high * OUTLIER_RATIO));
  return [...below, ...above.filter(({ value }) => value > high).reverse()].map(({ index }) => index);
}

/** Returns the rows of the rare values, the rarest first. If many values are rare, none is. */
function findRareRows(rowsByValue: readonly number[][], rowCount: number): number[] {
  const typicalCount = rowsByValue.reduce((sum, rows) => sum + rows.length ** 2, 0) / rowCount;
  const rare = rowsByValue.filter((rows) => rows.length <= Math.min(MAX_RARE_LINE_COUNT, typicalCount / 8));
  if (rare.length > MAX_RARE_LINES_PER_FIELD) return [];
  rare.sort((a, b) => a.length - b.length);
  const firstRows = rare.map((rows) => rows[0] as number);
  return [...firstRows, ...rare.flatMap((rows) => rows.slice(1))].slice(0, MAX_RARE_LINES_PER_FIELD);
}

export function abbreviateValue(text: string): string {
  return text.length > 48 ? `${text.slice(0, 47).toWellFormed()}…` : text || "(empty)";
}
