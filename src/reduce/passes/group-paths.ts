import { getEchoedLines, hasOutputKind, printsData } from "../../source/command.ts";
import { splitIntoChunks, splitIntoRuns } from "../../system/collections.ts";
import { annotateLine, createMergedLine, type Document, type Line, replaceRuns } from "../document.ts";
import { isOverBudget, type Pass } from "../pass.ts";

/** A path after a few words such as `modified:` or `[warn]`. */
const LABELLED_PATH = /^(\s*(?:[^\s/]{1,16} +){0,3})([\w.@~/][^\s:"']*\/)([^\s/:"']+\/?)$/;
const BARE_NAME = /^[^\s/:]+\/?$/;
/** The heading of a directory in `ls -R` or `ls a b`. */
const DIRECTORY_HEADING = /^(\S+?)\/?:$/;
const NAMES_PER_ROW = 24;
/** A directory's name is repeated after this many rows. */
const ROWS_PER_HEADING = 30;
/** Outside a listing, fewer paths than this stay as they are, so that the agent can copy them. */
const MIN_REPORT_PATH_COUNT = 8;

interface Entry {
  line: Line;
  label: string;
  directory: string;
  name: string;
  /** The line has no directory of its own. */
  isBare: boolean;
}

/** Puts the names in one directory on one row, after the directory. */
export default {
  name: "group-paths",
  lossless: true,
  // A CI log and a report that must be cut are searched for whole paths.
  appliesTo: (document, context) =>
    hasOutputKind(context.command, "listing") ||
    hasOutputKind(context.command, "search") ||
    !(printsData(context.command) || document.isCiLog || isOverBudget(document, context)),
  run(document, { command }) {
    const isListing = hasOutputKind(command, "listing");
    // In any other output, a bare word may be a line that another command printed.
    const joinsBareNames = command.kind === "listing" && !command.echoedTexts?.some((text) => /[$%`]/.test(text));
    replaceRuns(document, createEntryParser(isListing, joinsBareNames, getEchoedLines(command)), (entries) => {
      if (entries.length < (isListing ? 2 : MIN_REPORT_PATH_COUNT)) return undefined;
      const runs = splitIntoRuns(entries, ({ label, directory, isBare }) => `${isBare}${label}${directory}`);
      return runs.flatMap((sameDirectory) => groupDirectory(document, sameDirectory, joinsBareNames));
    });
  },
} satisfies Pass;

function createEntryParser(
  isListing: boolean,
  joinsBareNames: boolean,
  echoedLines: Set<string>,
): (line: Line) => Entry | undefined {
  let currentDirectory = "";
  return (line) => {
    const { text } = line;
    if (text.length > 400 || echoedLines.has(text)) return undefined;
    if (isListing) {
      const heading = DIRECTORY_HEADING.exec(text)?.[1];
      if (heading !== undefined) currentDirectory = `${heading}/`;
      const isLayout = joinsBareNames && (heading !== undefined || (text === "" && currentDirectory !== ""));
      if (isLayout || BARE_NAME.test(text))
        return { line, label: "", directory: currentDirectory, name: isLayout ? "" : text, isBare: true };
      if (heading === undefined) currentDirectory = "";
    }
    const [, label, directory, name] = (text.includes("/") && LABELLED_PATH.exec(text)) || [];
    if (label === undefined || !directory || !name || /error|fail|pass/i.test(label)) return undefined;
    return { line, label, directory, name, isBare: false };
  };
}

function groupDirectory(document: Document, entries: Entry[], joinsBareNames: boolean): Line[] {
  const { label, directory, isBare } = entries[0] as Entry;
  const rows = splitIntoChunks(entries, isBare && !joinsBareNames ? 1 : NAMES_PER_ROW).map((chunk, rank) => {
    const namesDirectory = rank % ROWS_PER_HEADING === 0 || label !== "";
    const hasPrefix = !isBare || (joinsBareNames && directory !== "");
    const names = chunk.map(({ name }) => name).filter(Boolean);
    const prefix = !hasPrefix ? "" : namesDirectory ? `${label.replace(/(?<=\S) +/g, " ")}${directory}: ` : " ";
    const sources = chunk.map((entry) => entry.line);
    const text = entries.length === 1 ? (sources[0] as Line).text : prefix + names.join(" ");
    return createMergedLine(text, sources, { role: "group-row", rank, itemCount: names.length });
  });
  if (directory !== "") for (const row of rows.slice(1)) annotateLine(row, { heading: rows[0] });
  document.rowGroups.push({ path: directory, rows });
  return rows;
}
