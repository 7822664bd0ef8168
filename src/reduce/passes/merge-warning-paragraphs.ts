import { splitIntoGroups } from "../../system/collections.ts";
import { SOURCE_CONTEXT } from "../analysis/causes.ts";
import { createLocationRows } from "../analysis/locations.ts";
import { splitIntoParagraphs } from "../analysis/sections.ts";
import { isVisible, type Line, omitBlock, replaceLines } from "../document.ts";
import type { Pass } from "../pass.ts";

/** A location on its own line: `,-[a.js:2:20]`, `┌─ a.ex:3:1` or `Location: a.py:5`. */
const LOCATION = /^[^\w/.]{1,12}(?:Location: )?([\w/.][^\s:]{0,300}\.\w+:\d+(?::\d+)?)[\]:]?$/;
/** A numbered line of source, a label under it, or a drawing without words or numbers. */
const EXCERPT = /^\s*\d+(?:\t| *[|│])|^ +[:·] |^[^A-Za-z\d]*$/;
/** Marks an error in a tool that uses only a sign for it. */
const ERROR_SIGN = /^\s*x /;
const MIN_WARNING_COUNT = 4;
const MAX_PARAGRAPH_LINES = 40;

interface Warning {
  lines: Line[];
  location: Line;
  /** Its text without the location and the source. */
  message: string;
}

/** Shows a warning that takes a paragraph once, with a list of its other locations. */
export default {
  name: "merge-warning-paragraphs",
  lossless: false,
  run(document) {
    const warnings = splitIntoParagraphs(document.lines).flatMap((paragraph) => parseWarning(paragraph) ?? []);
    const replacements = new Map<Line, Line[]>();
    for (const [first, ...others] of splitIntoGroups(warnings, ({ message }) => message)) {
      if (!first || others.length + 1 < MIN_WARNING_COUNT) continue;
      const omitted = others.flatMap((warning) => warning.lines);
      omitBlock(document, omitted, { ...SOURCE_CONTEXT, mergeDistance: 0, isRequired: true });
      const locations = others.map(({ location }) => LOCATION.exec(location.text)?.[1] as string);
      const anchor = first.lines.at(-1) as Line;
      replacements.set(anchor, [
        anchor,
        ...createLocationRows(locations, first.location, (omitted.at(-1) as Line).last),
      ]);
    }
    replaceLines(document, replacements);
  },
} satisfies Pass;

function parseWarning(lines: Line[]): Warning | undefined {
  if (lines.length < 3 || lines.length > MAX_PARAGRAPH_LINES) return undefined;
  const [location, secondLocation] = lines.filter(({ text }) => text.includes(":") && LOCATION.test(text));
  if (!location || secondLocation || !isVisible(location) || lines.some(preventsMerge)) return undefined;
  const messageLines = lines
    .filter((line) => line !== location && !EXCERPT.test(line.text))
    .map(({ text }) => text.trim());
  return messageLines.length > 0 ? { lines, location, message: messageLines.join("\n") } : undefined;
}

function preventsMerge({ kind, isProtected, text }: Line): boolean {
  return isProtected || kind === "error" || kind === "data" || ERROR_SIGN.test(text);
}
