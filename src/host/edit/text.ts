import { UserError } from "../../system/errors.ts";

const MAX_DEPTH = 200;

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new UserError(`nested more than ${MAX_DEPTH} levels deep`);
}

export function spliceText(text: string, start: number, end: number, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export function detectLineEnding(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

export function findLineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset of the line's terminator, or the end of the text. */
export function findLineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  if (end < 0) return text.length;
  return text[end - 1] === "\r" ? end - 1 : end;
}

export function getIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(findLineStart(text, offset), offset))?.[0] ?? "";
}

/** Adds lines at the end, after a blank one. The text ends in a line break only if it did before, or was empty. */
export function appendBlock(text: string, lines: string[]): string {
  if (text === "") return `${lines.join("\n")}\n`;
  return insertLines(text, text.endsWith("\n") ? text.length - 1 : text.length, ["", ...lines]);
}

/** Adds lines below the one at `offset`. Each brings the line break before it, which `removeLines` takes back. */
export function insertLines(text: string, offset: number, lines: string[]): string {
  const end = findLineEnd(text, offset);
  // A bare carriage return would join a line feed of ours.
  const eol = text[end - 1] === "\r" ? "\r\n" : detectLineEnding(text);
  return spliceText(text, end, end, ["", ...lines].join(eol));
}

export function insertAbove(text: string, offset: number, line: string): string {
  const start = findLineStart(text, offset);
  return start === 0 ? line + detectLineEnding(text) + text : insertLines(text, start - 1, [line]);
}

/** Takes out whole lines with the line break before them, or at the top of the text with the one after. */
export function removeLines(text: string, start: number, end: number): string {
  const [from, to] = [findLineStart(text, start), findLineEnd(text, end)];
  return from > 0 ? spliceText(text, findLineEnd(text, from - 1), to) : text.slice(to).replace(/^\r?\n/, "");
}

/** Undoes `appendBlock`. The blank line stays if it now separates two other lines. */
export function removeBlock(text: string, start: number, end: number): string {
  const from = findLineStart(text, start);
  const afterBlank = /\n\r?\n$/.test(text.slice(Math.max(0, from - 3), from));
  const beforeText = /^\r?\n[^\r\n]/.test(text.slice(findLineEnd(text, end)));
  return removeLines(text, afterBlank && !beforeText ? from - 1 : from, end);
}
