import { splitIntoGroups } from "../../system/collections.ts";
import { SOURCE_CONTEXT } from "../analysis/causes.ts";
import {
  DIAGNOSTIC,
  type Diagnostic,
  isCompileCommand,
  isDiagnosticContext,
  parseDiagnostic,
} from "../analysis/diagnostics.ts";
import { createLocationRows } from "../analysis/locations.ts";
import { type Document, isVisibleText, type Line, omitLines, replaceLines } from "../document.ts";
import { BUILD_STATUS_FORMATS } from "../formats/build-tools.ts";
import { combineFormats } from "../formats/format.ts";
import type { Pass } from "../pass.ts";

const BUILD_STATUS = combineFormats(BUILD_STATUS_FORMATS);
/** `a.c: In function ‘f’:`, or `a.c: At top level:`, which ends its scope. */
const SCOPE_LINE = /^(\S+): (?:note: )?(?:In (?:\w+ )+[‘'"](.+)[’'"](?: of class .*)?|At (?:top level|global scope)):$/;
/** Errors with different source are merged only from this count on. */
const MIN_FREQUENT_ERROR_COUNT = 6;

interface ScopedDiagnostic extends Diagnostic {
  /** The function that the compiler named above it. */
  functionName?: string;
}

/** Shows a message that occurs at several locations once, with a list of the others. */
export default {
  name: "merge-diagnostics",
  lossless: false,
  run(document) {
    const { sections, fileHeadings } = findSections(document.lines);
    const replacements = new Map<Line, Line[]>();
    for (const sameMessage of sections.flatMap(groupDiagnostics)) mergeGroup(document, sameMessage, replacements);
    if (replacements.size === 0) return;
    replaceLines(document, replacements);
    omitUnusedContext(document);
    // A heading that only names a file is removed once all of that file's diagnostics have moved.
    const unused = document.lines.filter(
      (line, index) => fileHeadings.has(line) && !isFileHeading(document.lines, index),
    );
    replaceLines(document, new Map(unused.map((line) => [line, []])));
  },
} satisfies Pass;

/** Any line that is not a build's routine may be a heading, so it ends a section. Diagnostics move only within one. */
function findSections(lines: readonly Line[]): { sections: ScopedDiagnostic[][]; fileHeadings: Set<Line> } {
  let section: ScopedDiagnostic[] = [];
  const sections = [section];
  const fileHeadings = new Set<Line>();
  let scope: RegExpExecArray | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    if (!isVisibleText(line)) continue;
    const diagnostic = line.kind === "data" ? undefined : parseDiagnostic(lines, index);
    if (diagnostic) {
      index += diagnostic.body.length;
      const functionName = scope && diagnostic.location.startsWith(`${scope[1]}:`) ? scope[2] : undefined;
      const next = lines[index + 1];
      if (!next?.text.includes(": note: ") || SCOPE_LINE.test(next.text)) section.push({ ...diagnostic, functionName });
      continue;
    }
    if (line.text.endsWith(":")) scope = SCOPE_LINE.exec(line.text) ?? scope;
    if (isFileHeading(lines, index)) fileHeadings.add(line);
    else if (section.length > 0 && !isBuildRoutine(line)) {
      section = [];
      sections.push(section);
    }
  }
  return { sections, fileHeadings };
}

function isBuildRoutine(line: Line): boolean {
  return (
    isDiagnosticContext(line) || isCompileCommand(line) || SCOPE_LINE.test(line.text) || BUILD_STATUS.test(line.text)
  );
}

/** Such as `*** Module shop.cart` above `shop/cart.py:3:0: …`. */
function isFileHeading(lines: readonly Line[], index: number): boolean {
  const { text, kind } = lines[index] as Line;
  const name =
    kind === "plain" && (text[0] === "*" || text[0] === "#") ? /[\w-]{3,}$/.exec(text.slice(-80))?.[0] : undefined;
  return name !== undefined && DIAGNOSTIC.exec(lines[index + 1]?.text ?? "")?.[1]?.includes(name) === true;
}

function groupDiagnostics(section: readonly ScopedDiagnostic[]): ScopedDiagnostic[][] {
  if (section.length < 2) return [];
  return splitIntoGroups(section, ({ message }) => message).flatMap((sameMessage) =>
    sameMessage[0]?.line.kind !== "error" || sameMessage.length >= MIN_FREQUENT_ERROR_COUNT
      ? [sameMessage]
      : splitIntoGroups(sameMessage, ({ excerpt }) => [...excerpt].map(({ text }) => text).join("\n")),
  );
}

function mergeGroup(document: Document, group: readonly ScopedDiagnostic[], replacements: Map<Line, Line[]>): void {
  const first = group[0] as ScopedDiagnostic;
  const others = group.filter(({ location }) => location !== first.location);
  const last = others.at(-1);
  if (!last) return;
  const shownTexts = new Set(first.body.map(({ text }) => text));
  for (const { line, body, excerpt } of others) {
    const source = body.filter((each) => excerpt.has(each) && !shownTexts.has(each.text));
    omitLines(document, source, { ...SOURCE_CONTEXT, isRequired: true });
    for (const each of [line, ...body]) if (!source.includes(each)) replacements.set(each, []);
  }
  // The list stands under the first diagnostic's function, so a location in another one names its own.
  const locations = others.map(({ location, functionName }) =>
    functionName === first.functionName
      ? location
      : `${location} (${functionName ? `in ${functionName}` : "no function"})`,
  );
  const rows = createLocationRows(locations, first.line, (last.body.at(-1) ?? last.line).last);
  replacements.set(first.anchor, [first.anchor, ...rows]);
}

/** Omits `a.c: In function ‘f’:` once every diagnostic under it has moved. */
function omitUnusedContext(document: Document): void {
  const unused: Line[] = [];
  let isUsed = false;
  for (const line of document.lines.toReversed()) {
    if (!isVisibleText(line)) continue;
    if (!isDiagnosticContext(line)) isUsed = !isCompileCommand(line) && /:\d/.test(line.text);
    else if (!isUsed) unused.push(line);
    else isUsed = line.text.includes(" from ") || !line.text.endsWith(":");
  }
  omitLines(document, unused, { ...SOURCE_CONTEXT, isRequired: true });
}
