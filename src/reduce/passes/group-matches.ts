import { hasOutputKind } from "../../source/command.ts";
import { splitIntoChunks, splitIntoRuns } from "../../system/collections.ts";
import { annotateLine, createMergedLine, type Document, type Line, replaceRuns } from "../document.ts";
import type { Pass } from "../pass.ts";

const MATCH_PREFIX = /^((?:[A-Za-z]:)?[^\s:]{1,300}):/;
/** The apparent path is a context line's path, number and first word. */
const CONTEXT_LINE = /(?:\.[a-z]+|-\d+)-[^/]*$/;
/** In a list, another program's line that starts with a path: a test's id, or a diagnostic. */
const TOOL_MESSAGE = /^[^\s:]{1,300}:(?::| \S|\d+: \S|\d+:\d+:)/;
/** Separates two blocks of context. */
const CONTEXT_SEPARATOR = "--";
/** A file's name is repeated after this many rows, so that it is always close to them. */
const ROWS_PER_HEADING = 36;

interface Match {
  line: Line;
  path: string;
}

/** Puts the matches of a file under its name. What follows the path stays byte for byte. */
export default {
  name: "group-matches",
  lossless: true,
  appliesTo: (_, { command }) => hasOutputKind(command, "search"),
  run(document, { command }) {
    const { lines } = document;
    const paths = findPaths(command.kind === "search" ? lines : lines.filter(({ text }) => !TOOL_MESSAGE.test(text)));
    replaceRuns(
      document,
      (line): Match | undefined => (paths.has(line) ? { line, path: paths.get(line) as string } : undefined),
      (matches) => {
        return splitIntoRuns(matches, ({ path }) => path).flatMap((sameFile) => groupFile(document, sameFile));
      },
    );
  },
} satisfies Pass;

/** A context line is recognised by the path of the match before or after it. */
function findPaths(lines: readonly Line[]): Map<Line, string> {
  const paths = new Map<Line, string>();
  for (const ordered of [lines, lines.toReversed()]) {
    let nearestPath: string | undefined;
    for (const line of ordered) {
      const isContext =
        nearestPath !== undefined && line.text.startsWith(`${nearestPath}-`) && !isNumberedMatch(line.text);
      const path = isContext ? nearestPath : parsePath(line.text);
      if (path !== undefined) paths.set(line, path);
      nearestPath = path ?? nearestPath;
    }
  }
  lines.forEach((line, index) => {
    const path = line.text === CONTEXT_SEPARATOR ? paths.get(lines[index - 1] as Line) : undefined;
    if (path !== undefined) paths.set(line, path);
  });
  return paths;
}

function isNumberedMatch(text: string): boolean {
  return /^[^\s:]+:\d+:/.test(text) && parsePath(text) !== undefined;
}

function parsePath(text: string): string | undefined {
  const path = MATCH_PREFIX.exec(text)?.[1];
  const isPath = path !== undefined && /[\\/]|\w\.[A-Za-z]\w*$/.test(path) && !CONTEXT_LINE.test(path);
  return isPath && text.length > path.length + 1 ? path : undefined;
}

function groupFile(document: Document, matches: Match[]): Line[] {
  const { path } = matches[0] as Match;
  const isSeparator = ({ text }: Line): boolean => text === CONTEXT_SEPARATOR;
  const hasHeading = matches.filter(({ line }) => !isSeparator(line)).length > 1;
  const getSuffix = (line: Line): string => (isSeparator(line) ? "" : line.text.slice(path.length));
  const isNumbered = matches.every(({ line }) => /^$|^[:-]\d+[:-]/.test(getSuffix(line)));
  // Without line numbers, only the character after the path tells a match from its context.
  const keepsDelimiter = !isNumbered && matches.some(({ line }) => getSuffix(line).startsWith("-"));
  const prefixLength = hasHeading ? path.length + Number(!keepsDelimiter) : 0;
  const rows = splitIntoRuns(matches, ({ line }) => line.text).map((identical, rank) => {
    const { line } = identical[0] as Match;
    const text = isSeparator(line) ? line.text : line.text.slice(prefixLength);
    const suffix = identical.length > 1 ? ` [pith: ${identical.length} times]` : "";
    const sources = identical.map((match) => match.line);
    return createMergedLine(text + suffix, sources, {
      role: "group-row",
      rank,
      itemCount: isSeparator(line) ? 0 : identical.length,
    });
  });
  document.rowGroups.push({ path, rows });
  if (!hasHeading) return rows;
  return splitIntoChunks(rows, ROWS_PER_HEADING).flatMap((chunk) => {
    const heading = createMergedLine(isNumbered ? path : `${path}:`, chunk.slice(0, 1), { itemCount: 0 });
    for (const row of chunk) annotateLine(row, { heading });
    return [heading, ...chunk];
  });
}
