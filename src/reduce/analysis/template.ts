import type { Line } from "../document.ts";

const MAX_TEMPLATE_CHARS = 300;
/** A number, an id or a hash. */
export const VARIABLE = /\b[a-f]*\d[\da-f]*(?:[.,:-][a-f]*\d[\da-f]*)*\b|\d+/g;
/** A logger's level or a clock time near the start of a line. */
const LOG_PREFIX = /^.{0,48}?(?:\b(?:INFO|DEBUG|TRACE|WARN|WARNING)\b|\[(?:info|debug)\]|level"?[=:]|\d\d:\d\d:\d\d)/;

export function isLogLine({ text }: Line): boolean {
  return LOG_PREFIX.test(text);
}

/** Returns the line with its numbers and ids masked. Past `MAX_TEMPLATE_CHARS`, nothing is masked. */
export function getLineTemplate(line: Line): string {
  const { text } = line;
  line.template ??= text.slice(0, MAX_TEMPLATE_CHARS).replace(VARIABLE, "0") + text.slice(MAX_TEMPLATE_CHARS);
  return line.template;
}

/** Returns the first few words of a line without names, paths and quoted text: a coarser key than its template. */
export function getLineTopic({ text }: Line): string {
  return text
    .slice(0, 200)
    .replace(/'[^' ]*'|"[^" ]*"/g, "")
    .split(/\s+/)
    .filter((word) => !/[/\d_]|\w\.\w|::/.test(word))
    .slice(0, 5)
    .join(" ");
}
