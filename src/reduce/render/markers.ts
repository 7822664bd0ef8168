// The markers that stand where something was cut. Line numbers are the original's, as `sed -n` counts them.

import type { Line } from "../document.ts";

/** The approximate size of a marker, with its newline. */
export const MARKER_CHARS = 44;
export const MARKER_TOKENS = 16;

function formatRange(first: number, last: number): string {
  return first === last ? `line ${first}` : `lines ${first}-${last}`;
}

/** Formats "1 passing test" or "3 passing tests" from a label that ends in a plural "s". */
export function formatCount(count: number, label: string): string {
  return `${count} ${count === 1 ? label.replace(/(?:(?<=ch)e)?s(?= of |$)/, "") : label}`;
}

/** For a range that is omitted entirely. */
export function formatMarker(description: string, first: number, last: number): string {
  return `[pith: ${description}, ${formatRange(first, last)}]`;
}

/** For a range of which some lines, or parts of lines, are shown. */
export function formatPartialMarker(description: string, first: number, last: number): string {
  return `[pith: ${description} cut from ${formatRange(first, last)}]`;
}

/** Precedes lines that are shown later than they were printed. */
export function formatDeferredMarker(first: number, last: number): string {
  return `[pith: held back earlier, ${formatRange(first, last)}:]`;
}

/** Shortens a line to about `width` characters: its start and end, or its start and the text around `focusOffset`. */
export function truncateLine({ text, first, last }: Line, width: number, focusOffset = 0): string {
  if (text.length <= width + 2 * MARKER_CHARS) return text;
  const quarter = Math.floor(width / 4);
  const hasFocus = focusOffset >= 2 * quarter;
  const parts = hasFocus
    ? [text.slice(0, quarter), text.slice(focusOffset - quarter, focusOffset + 2 * quarter)]
    : [text.slice(0, 3 * quarter), text.slice(text.length - quarter)];
  const ellipsis = hasFocus && focusOffset + 2 * quarter < text.length ? "…" : "";
  return `${parts.join(formatPartialMarker("text", first, last))}${ellipsis}`.toWellFormed();
}
