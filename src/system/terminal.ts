// All formatting for a terminal: colours, tables, counts, and text that must not control it.

import { type ColorName, colorize } from "consola/utils";
import { isStdoutDevice } from "./io.ts";

const MAX_NAME_CHARS = 32;
const MAX_LINE_WIDTH = 100;
const MIN_COLUMN_WIDTH = 30;

/** consola honours NO_COLOR, but would colour a pipe in CI. */
export function colorText(color: ColorName, text: string): string {
  return text !== "" && isStdoutDevice() ? colorize(color, text) : text;
}

export function formatBold(text: string): string {
  return colorText("bold", text);
}

export function formatDim(text: string): string {
  return colorText("dim", text);
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function formatAge(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h`;
}

/** Wraps `text` at word boundaries for a column that starts at `indent`. The first line is not indented. */
export function wrapText(text: string, indent = 0): string {
  const width = Math.min(MAX_LINE_WIDTH, (isStdoutDevice() && process.stdout.columns) || MAX_LINE_WIDTH);
  return Bun.wrapAnsi(text, Math.max(MIN_COLUMN_WIDTH, width - indent)).replaceAll("\n", `\n${" ".repeat(indent)}`);
}

export function formatPlural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Replaces the control characters in `text`, other than newline and tab. Messages quote untrusted project files. */
export function sanitizeText(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

/** Returns an untrusted `name` as one short line without control characters. */
export function sanitizeName(name: string): string {
  const characters = [...name.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, "?")];
  return characters.length > MAX_NAME_CHARS
    ? `${characters.slice(0, MAX_NAME_CHARS - 1).join("")}…`
    : characters.join("");
}

/** Pads each column of `rows` to its widest cell. */
export function formatTable(rows: string[][], isRightAligned: (column: number) => boolean = () => false): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, Bun.stringWidth(cell));
  }
  const padCell = (cell: string, column: number): string => {
    const padding = " ".repeat((widths[column] ?? 0) - Bun.stringWidth(cell));
    return isRightAligned(column) ? padding + cell : cell + padding;
  };
  return rows.map((row) => row.map(padCell).join("  ").trimEnd()).join("\n");
}

/** A table with bold `headings`. Every column that has a heading, except the first, is right-aligned. */
export function formatFigureTable(headings: string[], rows: string[][]): string {
  return formatTable([headings, ...rows], (column) => column > 0 && headings[column] !== "").replace(/^.*/, formatBold);
}
