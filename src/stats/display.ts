import { colorText, formatCount, sanitizeName } from "../system/terminal.ts";

// How `pith stats` and `pith discover` show figures.

/** No more digits than an estimate deserves. */
export function formatTokens(tokens: number): string {
  return tokens.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 });
}

/** Rounded down, so that a saving is never overstated and a small loss still shows. */
export function formatShare(part: number, whole: number): string {
  if (whole === 0) return "-";
  const percent = Math.floor((100 * part) / whole);
  return percent === 0 && part > 0 ? "<1%" : `${percent}%`;
}

export const FIGURE_HEADINGS = ["OUTPUTS", "IN", "OUT", "SAVED", "SHARE"];

type Figures = { name: string } & Record<"outputs" | "tokensIn" | "tokensOut" | "saved", number>;

/** A name, and a cell for each of `FIGURES`. */
export function formatFigures({ name, outputs, tokensIn, tokensOut, saved }: Figures): string[] {
  const tokens = [tokensIn, tokensOut, saved].map(formatTokens);
  return [sanitizeName(name), formatCount(outputs), ...tokens, formatShare(saved, tokensIn)];
}

export const BAR_WIDTH = 24;

/** What was read, followed by what was saved. A loss is the part of what was read that pith added. */
export function formatBar(tokensIn: number, tokensOut: number, fullScale: number): string {
  const cells = (tokens: number): number => Math.round((BAR_WIDTH * tokens) / (fullScale || 1));
  const [before, after] = [cells(tokensIn), cells(tokensOut)];
  const change =
    after > before ? colorText("red", "+".repeat(after - before)) : colorText("green", "░".repeat(before - after));
  return "█".repeat(Math.min(before, after)) + change;
}
