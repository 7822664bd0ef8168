import {
  annotateLine,
  createMergedLine,
  createNote,
  isVisible,
  type Line,
  replaceLines,
  setLineText,
} from "../document.ts";
import type { Pass } from "../pass.ts";
import { formatPartialMarker } from "../render/markers.ts";

const COMMIT = /^commit ([\da-f]{40,64})( .*)?$/;
const AUTHOR = /^Author: (.*?)( <[^>]*>)?$/;
const DATE = /^Date: {3}\w{3} (\w{3} \d+) (\d\d:\d\d):\d\d (\d{4}) ([-+]\d{4})$/;
const DIFFSTAT_PADDING = /^( \S.*?) +\| +(?=\d+(?: [+-]+)?$|Bin )/;
/** Identifies a commit in all but the largest repositories. */
const HASH_CHARS = 10;
/** The headers of fewer commits were probably requested. */
const MIN_COMMIT_COUNT = 4;

interface Commit {
  header: Line[];
  /** The abbreviated hash, the refs, the parents of a merge, and the subject. */
  title: string;
  name: string;
  address: string;
  date: string;
  timeZone: string;
}

/** Puts each commit's header and subject on one row. An address is stated once, and a time zone when it changes. */
export default {
  name: "shorten-commit-headers",
  lossless: false,
  appliesTo: ({ lines }) => lines.filter(({ text }) => text.startsWith("commit ")).length >= MIN_COMMIT_COUNT,
  run(document) {
    const { lines } = document;
    const replacements = new Map<Line, Line[]>();
    const seenAuthors = new Set<string>();
    const rows: Line[] = [];
    let previousTimeZone = "";
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index] as Line;
      const commit = parseCommit(lines, index);
      if (commit) {
        const { header, title, name, address, date, timeZone } = commit;
        const author = seenAuthors.has(name + address) ? name : name + address;
        const suffix = timeZone === previousTimeZone ? "" : ` ${timeZone}`;
        rows.push(createMergedLine(`${title} (${author}, ${date}${suffix})`, header, { role: "commit" }));
        for (const each of header) replacements.set(each, each === line ? rows.slice(-1) : []);
        seenAuthors.add(name + address);
        previousTimeZone = timeZone;
        index += header.length - 1;
      } else if (rows.length > 0 && line.kind !== "data" && isVisible(line) && /^(?: |$)/.test(line.text)) {
        if (line.text.trim() === "") replacements.set(line, []);
        setLineText(line, line.text.replace(DIFFSTAT_PADDING, "$1 | "));
        annotateLine(line, { kind: "data", role: "commit-body", heading: rows.at(-1) });
      }
    }
    const [first, last] = [rows[0], rows.at(-1)];
    if (!first || !last) return;
    const note = createNote(formatPartialMarker("full commit headers", first.first, last.last), rows);
    replacements
      .values()
      .find((replacement) => replacement[0] === first)
      ?.unshift(note);
    replaceLines(document, replacements);
  },
} satisfies Pass;

function parseCommit(lines: readonly Line[], index: number): Commit | undefined {
  const [, hash, refs = ""] = COMMIT.exec((lines[index] as Line).text) ?? [];
  if (!hash) return undefined;
  const merge = lines[index + 1]?.text.startsWith("Merge: ") ? ` (${lines[index + 1]?.text})` : "";
  const header = lines.slice(index, index + (merge ? 6 : 5));
  const [authorText = "", dateText = "", , subject = ""] = header.slice(-4).map(({ text }) => text);
  const [, name, address = ""] = AUTHOR.exec(authorText) ?? [];
  const [, day, time, year, timeZone = ""] = DATE.exec(dateText) ?? [];
  if (!name || !day || !subject.startsWith("    ") || !header.every(isVisible)) return undefined;
  const title = `${hash.slice(0, HASH_CHARS)}${refs}${merge} ${subject.trim()}`;
  return { header, title, name, address, date: `${day} ${year} ${time}`, timeZone };
}
