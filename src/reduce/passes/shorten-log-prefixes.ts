import { createNote, isVisible, type Line, replaceLines, setLineText } from "../document.ts";
import type { Pass } from "../pass.ts";
import { formatPartialMarker } from "../render/markers.ts";
import { countRenderedChars } from "../render/render.ts";

const MIN_RUN_LINES = 12;
const MIN_PREFIX_CHARS = 16;
const HEADER_FIELD_FORMATS = [
  String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:[\d:.,]+Z?`,
  "TRACE|DEBUG|INFO",
  // A logger's name and the location of its call.
  String.raw`(?:[\w.]+:)?[\w-]+\.\w+:\d+:?`,
];
/** What a logger puts before a message. */
const LOG_HEADER = new RegExp(String.raw`^(?:(?:${HEADER_FIELD_FORMATS.join("|")}) +){1,4}(?=\S)`);

/** In a test's log, states once the header that many consecutive lines share. Every message stays. */
export default {
  name: "shorten-log-prefixes",
  lossless: false,
  // A line whose marker the budget cut would be misread.
  appliesTo: ({ isTestRun, lines }, { budgetChars }) => isTestRun && countRenderedChars(lines) <= budgetChars,
  run(document) {
    const { lines } = document;
    const notes = new Map<Line, Line[]>();
    for (let start = 0; start < lines.length; start++) {
      const first = lines[start] as Line;
      const prefix = isPlain(first) ? (LOG_HEADER.exec(first.text)?.[0] ?? "") : "";
      if (prefix.length < MIN_PREFIX_CHARS) continue;
      let end = start + 1;
      while (isPlain(lines[end]) && lines[end]?.text.startsWith(prefix)) end++;
      // The first and the last line stay whole, and so delimit the others.
      const inner = end - start >= MIN_RUN_LINES ? lines.slice(start + 1, end - 1) : [];
      start = end - 1;
      if (inner.length === 0) continue;
      for (const line of inner) setLineText(line, line.text.slice(prefix.length));
      const what = `the prefix "${prefix.trimEnd().replace(/ +/g, " ")}"`;
      const marker = formatPartialMarker(what, (inner[0] as Line).first, (inner.at(-1) as Line).last);
      notes.set(first, [first, createNote(marker, inner)]);
    }
    replaceLines(document, notes);
  },
} satisfies Pass;

function isPlain(line: Line | undefined): boolean {
  return line?.kind === "plain" && isVisible(line) && !line.role && !line.isProtected;
}
