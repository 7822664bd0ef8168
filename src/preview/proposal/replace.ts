import type { Edit, EditHabit } from "../../host/contract/index.ts";
import { getBom, restoreLineEnds, toLf } from "./text.ts";

type Replace = Extract<Edit, { kind: "replace" }>;
type Replacement = Replace["replacements"][number];
type Splice = { start: number; end: number; text: string };

/** Returns `content` with `edit` applied, or undefined if a text to replace is not found. */
export function applyReplacements(content: string, edit: Replace, habits: EditHabit[]): string | undefined {
  const bom = getBom(content);
  const original = content.slice(bom.length);
  // Models write "\n" whatever the file has, and hosts translate.
  let text: string | undefined = toLf(original);
  const replacements = edit.replacements.map((each) => ({ ...each, from: toLf(each.from), to: toLf(each.to) }));
  for (const group of edit.simultaneous ? [replacements] : replacements.map((each) => [each])) {
    const found: Splice[][] = group.map((each) => findSplices(text as string, each, habits));
    text = found.every((splices) => splices.length > 0) ? applySplices(text, found.flat()) : undefined;
    if (text === undefined) return undefined;
  }
  return bom + restoreLineEnds(original, text, habits);
}

function findSplices(text: string, replacement: Replacement, habits: EditHabit[]): Splice[] {
  let { from, to } = replacement;
  // Hosts use an empty `from` to create a file.
  if (from === "") return text.trim() === "" ? [{ start: 0, end: text.length, text: to }] : [];
  if (!text.includes(from)) {
    const start = straightenQuotes(text).indexOf(straightenQuotes(from));
    if (start < 0) return [];
    from = text.slice(start, start + from.length);
    if (habits.includes("replacement-curls-quotes")) to = curlQuotes(from, to);
  }
  if (replacement.all && habits.includes("replace-all-expands-dollars")) {
    return [{ start: 0, end: text.length, text: text.replaceAll(from, to) }];
  }
  const mayDeleteLineBreak = to === "" && !from.endsWith("\n");
  if (mayDeleteLineBreak && habits.includes("deletion-takes-line-break") && text.includes(`${from}\n`)) from += "\n";
  const deletesEmptiedLine = mayDeleteLineBreak && habits.includes("deletion-takes-emptied-line");

  const splices: Splice[] = [];
  for (let start = text.indexOf(from); start >= 0;) {
    let end = start + from.length;
    if (deletesEmptiedLine && (text[start - 1] ?? "\n") === "\n" && text[end] === "\n") end++;
    splices.push({ start, end, text: to });
    start = replacement.all ? text.indexOf(from, end) : -1;
  }
  return splices;
}

function straightenQuotes(text: string): string {
  return text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

function curlQuotes(matchedText: string, text: string): string {
  const doubles = /[“”]/.test(matchedText) ? text.replace(/(?<=^|[\s([{—–])"/g, "“").replaceAll('"', "”") : text;
  return /[‘’]/.test(matchedText) ? doubles.replace(/(?<=^|[\s([{—–])'/g, "‘").replaceAll("'", "’") : doubles;
}

/** Returns undefined if two splices overlap. */
function applySplices(text: string, splices: Splice[]): string | undefined {
  let result = "";
  let offset = 0;
  for (const { start, end, text: inserted } of splices.sort((a, b) => a.start - b.start)) {
    if (start < offset) return undefined;
    result += text.slice(offset, start) + inserted;
    offset = end;
  }
  return result + text.slice(offset);
}
