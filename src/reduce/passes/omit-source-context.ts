import { SOURCE_CONTEXT } from "../analysis/causes.ts";
import { type Document, type Line, omitLines, setLineKind } from "../document.ts";
import type { Pass } from "../pass.ts";

const NUMBERED_SOURCE = /^\s*(?:[>❯] *)?\d+(?: +\d+)? *[|│┃]/;
/** Under a line of source: carets, a label for a part of it, or the marks of a suggested change. */
const UNDERLINE = /^\s*(?:[|│┃╵·][\s|│/_]*(?:[\^~─━┬]|[+-](?:[+-]| |$))|[\^~])/;
const GUTTER = /^\s*[|│┃╵·]/;
/** A line that the excerpt itself marks: with an arrow, as changed, or as the start of a span. */
const MARKED_LINE = /^\s*(?:[>❯]|[\d ]+[|│┃] [-+/] )/;
/** More consecutive numbered lines than this are a listing or a table. */
const MAX_EXCERPT_LINES = 40;

/** Reduces each numbered source excerpt to the lines that it points at. */
export default {
  name: "omit-source-context",
  lossless: false,
  run(document) {
    const { lines } = document;
    const seenExcerpts = new Set<string>();
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index] as Line;
      if (line.kind !== "source" || !NUMBERED_SOURCE.test(line.text)) continue;
      let end = index + 1;
      while (isExcerptLine(lines[end])) end++;
      const start = lines[index - 1]?.kind === "pointer" ? index - 1 : index;
      if (end - start <= MAX_EXCERPT_LINES) reduceExcerpt(document, lines.slice(start, end), seenExcerpts);
      index = end - 1;
    }
  },
} satisfies Pass;

function isExcerptLine(line: Line | undefined): boolean {
  return line !== undefined && (line.kind === "source" || line.kind === "pointer" || GUTTER.test(line.text));
}

function reduceExcerpt(document: Document, excerpt: readonly Line[], seenExcerpts: Set<string>): void {
  const targets = excerpt.filter(
    ({ kind, text }, index) =>
      kind === "source" && (MARKED_LINE.test(text) || UNDERLINE.test(excerpt[index + 1]?.text ?? "")),
  );
  if (targets.length === 0) return;
  // Bars that lead to a label mean nothing without the carets above them.
  const hasLabelsBelow = excerpt.some(({ kind, text }) => kind !== "source" && /^\s*\|[\s|]+[^\s|^~+_-]/.test(text));
  const key = excerpt.map(({ text }) => text).join("\n");
  const isRepeat = seenExcerpts.has(key) && excerpt.every(({ kind }) => kind === "source" || kind === "pointer");
  seenExcerpts.add(key);
  const isContext = (line: Line): boolean =>
    line.kind === "source"
      ? !targets.includes(line)
      : line.kind === "pointer" && !(hasLabelsBelow && /[\^~]/.test(line.text));
  omitLines(document, isRepeat ? excerpt : excerpt.filter(isContext), SOURCE_CONTEXT);
  // A label may contain words such as "expected" without being a report of its own.
  for (const line of excerpt) if (line.kind !== "source") setLineKind(line, "pointer");
}
