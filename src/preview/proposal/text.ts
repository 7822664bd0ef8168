import type { EditHabit } from "../../host/contract/index.ts";

export const BOM = "\uFEFF";

export function getBom(content: string): string {
  return content.startsWith(BOM) ? BOM : "";
}

export function toLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

export function toCrlf(text: string): string {
  return text.replace(/\r?\n/g, "\r\n");
}

export function isMostlyCrlf(content: string): boolean {
  return content.includes("\r\n") && content.split("\r\n").length * 2 > content.split("\n").length + 1;
}

/** Converts `edited`, which has LF only, to the line endings of `original`. Unchanged lines keep their own. */
export function restoreLineEnds(original: string, edited: string, habits: EditHabit[] = []): string {
  if (!original.includes("\r\n")) return edited;
  if (!/(?<!\r)\n/.test(original) || habits.includes("mixed-ends-become-crlf")) return toCrlf(edited);
  if (habits.includes("mixed-ends-become-lf")) return edited;
  const convertLineEndings = isMostlyCrlf(original) ? toCrlf : toLf;
  if (habits.includes("mixed-ends-become-commoner")) return convertLineEndings(edited);

  const lines = original.split(/(?<=\n)/);
  let lineIndex = 0;
  let restored = "";
  for (const { value, count, added, removed } of Bun.diff.lines(toLf(original), edited)) {
    if (!removed) restored += added ? convertLineEndings(value) : lines.slice(lineIndex, lineIndex + count).join("");
    if (!added) lineIndex += count;
  }
  return restored;
}

/** Returns the file's content after a host's write tool has replaced `original` with `content`. */
export function applyWrite(original: string, content: string, habits: EditHabit[]): string {
  let written = content;
  if (habits.includes("write-adds-final-newline") && written && !written.endsWith("\n")) {
    written += written.includes("\r\n") ? "\r\n" : "\n";
  }
  if (habits.includes("write-keeps-crlf") && isMostlyCrlf(original)) written = toCrlf(written);
  return habits.includes("write-keeps-bom") && !getBom(written) ? getBom(original) + written : written;
}
