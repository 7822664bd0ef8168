import { splitIntoChunks } from "../../system/collections.ts";
import { LOCATIONS_PER_ROW } from "../analysis/locations.ts";
import { countVisibleChars, createMergedLine, type Line, replaceRuns } from "../document.ts";
import type { Pass } from "../pass.ts";

/** A linter's problem under the name of its file: `  12:5  error  Message  rule`. */
const PROBLEM = /^ +(\d+:\d+) {2,}((?:error|warning|✖|⚠) .*)$/;
const FILE_PATH = /^[^\s:]*[\\/][^\s:]+\.\w+$/;
/** The regrouped list replaces the original only at this ratio of its size, or less. */
const MAX_SIZE_RATIO = 0.85;

interface Problem {
  line: Line;
  file: string;
  position: string;
  message: string;
}

/** Turns problems that are listed by file into each message with its locations, where that is shorter. */
export default {
  name: "group-lint-problems",
  lossless: true,
  // A CI log is searched for whole paths.
  appliesTo: ({ isCiLog }) => !isCiLog,
  run(document) {
    const items = findProblems(document.lines);
    if (items.size === 0) return;
    replaceRuns(
      document,
      (line) => items.get(line),
      (runItems, run) => {
        const problems = runItems.filter((item) => item !== "layout");
        if (problems.length === 0) return undefined;
        // A file's name stays if its first problem was omitted, and so ended the run.
        const danglingName = runItems.at(-1) === "layout" ? run.slice(-1).filter(({ kind }) => kind !== "blank") : [];
        const rows = [...groupByMessage(problems, run), ...danglingName];
        return countVisibleChars(rows) < MAX_SIZE_RATIO * countVisibleChars(run) ? rows : undefined;
      },
    );
  },
} satisfies Pass;

/** Maps each problem's line to the problem, and the file names and blank lines between them to "layout". */
function findProblems(lines: readonly Line[]): Map<Line, Problem | "layout"> {
  const items = new Map<Line, Problem | "layout">();
  lines.forEach((line, index) => {
    const [, position, message] = (line.text.startsWith(" ") && PROBLEM.exec(line.text)) || [];
    const above = lines[index - 1];
    if (!position || !message || !above) return;
    const previous = items.get(above);
    const isFirst = typeof previous !== "object";
    if (isFirst && !(above.text.length < 400 && FILE_PATH.test(above.text))) return;
    if (isFirst) items.set(above, "layout");
    items.set(line, {
      line,
      file: isFirst ? above.text : previous.file,
      position,
      message: message.replace(/ {2,}/g, " "),
    });
    if (lines[index + 1]?.kind === "blank") items.set(lines[index + 1] as Line, "layout");
  });
  return items;
}

function groupByMessage(problems: readonly Problem[], run: readonly Line[]): Line[] {
  const root = findCommonRoot(problems.map(({ file }) => file));
  const rows = root === "" ? [] : [createMergedLine(`In ${root}:`, run, { kind: "summary" })];
  for (const [message, sameMessage] of Map.groupBy(problems, (problem) => problem.message)) {
    const heading = createMergedLine(message, run, { kind: (sameMessage[0] as Problem).line.kind });
    const role = heading.kind === "error" ? "error-locations" : "warning-locations";
    const locations = [...Map.groupBy(sameMessage, ({ file }) => file)].map(
      ([file, sameFile]) => `${file.slice(root.length)}:${sameFile.map(({ position }) => position).join(" ")}`,
    );
    const chunks = splitIntoChunks(locations, LOCATIONS_PER_ROW);
    rows.push(heading, ...chunks.map((chunk) => createMergedLine(` ${chunk.join(", ")}`, run, { role, heading })));
  }
  return rows;
}

/** Returns the prefix of absolute paths without its last directory, which is likely `src` and part of their usual names. */
function findCommonRoot(files: readonly string[]): string {
  let prefix = files[0] as string;
  for (const file of files) while (!file.startsWith(prefix)) prefix = prefix.slice(0, -1);
  return /^\/.*\/(?=[^/]+\/[^/]*$)/.exec(prefix)?.[0] ?? "";
}
