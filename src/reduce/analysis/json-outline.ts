import { createMergedLine, createNote, type Line } from "../document.ts";
import { formatPartialMarker } from "../render/markers.ts";

/** An outline shows the structure. The reader then queries the original for the values. */
export const MAX_OUTLINE_CHARS = 5000;
/** In decreasing size: the items of an array, the keys of an object, the characters of a string, and the depth. */
const OUTLINE_LIMITS = [
  { items: 10, keys: 200, chars: 2000, depth: 12 },
  { items: 5, keys: 100, chars: 400, depth: 10 },
  { items: 3, keys: 60, chars: 200, depth: 8 },
  { items: 2, keys: 40, chars: 120, depth: 6 },
  { items: 1, keys: 30, chars: 80, depth: 4 },
  { items: 1, keys: 20, chars: 60, depth: 2 },
  { items: 1, keys: 8, chars: 30, depth: 1 },
];
/** A top-level array this short was probably requested for each of its items. */
const MAX_REQUESTED_ITEMS = 5;
type OutlineLimits = (typeof OUTLINE_LIMITS)[number];

/** Returns `value` without white space if that fits, and otherwise its first items. Either is valid JSON. */
export function outlineJson(value: unknown, sources: readonly Line[], budgetChars: number): Line[] {
  let text = JSON.stringify(value);
  const fitsBudget = text.length < budgetChars * 0.95 - 100;
  for (const limits of fitsBudget ? [] : OUTLINE_LIMITS) {
    text = JSON.stringify(truncateValue(value, limits, 0));
    if (text.length <= Math.min(MAX_OUTLINE_CHARS, budgetChars * 0.7)) break;
  }
  const line = createMergedLine(text, sources, { role: "json" });
  return [
    line,
    createNote(formatPartialMarker(fitsBudget ? "white space" : "JSON items", line.first, line.last), [line]),
  ];
}

function truncateValue(value: unknown, limits: OutlineLimits, depth: number): unknown {
  if (typeof value === "string" && value.length > limits.chars + 40) {
    return `${value.slice(0, limits.chars).toWellFormed()}[pith: ${value.length - limits.chars} more characters]`;
  }
  if (typeof value !== "object" || value === null || JSON.isRawJSON(value)) return value;
  const isExpanded = depth < limits.depth;
  if (Array.isArray(value)) {
    const itemCount = depth === 0 && value.length <= MAX_REQUESTED_ITEMS ? MAX_REQUESTED_ITEMS : limits.items;
    const shown = value.slice(0, isExpanded ? itemCount : 0).map((item) => truncateValue(item, limits, depth + 1));
    return value.length > shown.length ? [...shown, `[pith: ${value.length - shown.length} more items]`] : shown;
  }
  const entries = Object.entries(value);
  // An object with many keys that each hold an object is used as a list.
  const isList = depth > 0 && entries.length > limits.keys && typeof entries[0]?.[1] === "object";
  const shown = entries.slice(0, !isExpanded ? 0 : isList ? limits.items : limits.keys);
  const rest = entries.length > shown.length ? [["…", `[pith: ${entries.length - shown.length} more keys]`]] : [];
  return Object.fromEntries([...shown.map(([key, item]) => [key, truncateValue(item, limits, depth + 1)]), ...rest]);
}
