// The lines of one chunk, and the only functions that change them. Every field of `Line` is read-only elsewhere.

export type LineKind =
  | "blank"
  | "plain"
  | "error"
  /** Contains a word such as "cannot" or "refused", which may or may not indicate a failure. */
  | "possible-error"
  | "warning"
  /** Counts tests, errors or the like. */
  | "summary"
  | "test-start"
  | "test-pass"
  | "test-skip"
  /** Names a test file that passed. */
  | "test-file"
  /** The location of one call in a stack trace. */
  | "frame"
  /** A line of a source excerpt. */
  | "source"
  /** The carets or the empty gutter of a source excerpt. */
  | "pointer"
  /** Part of a diff, of JSON or of a regrouped list. It is never noise. */
  | "data";

/** The function of a line within a structure that a pass recognised. `budget/score.ts` maps it to a score. */
export type LineRole =
  | "diff-file"
  | "diff-hunk"
  | "json"
  | "commit"
  | "commit-body"
  | "group-row"
  | "tree-node"
  | "table-row"
  | "error-locations"
  | "warning-locations"
  | "table-header"
  /** Has a status that the earlier chunks of a slow command did not have. */
  | "new-status"
  /** Belongs to the report of an error in an earlier chunk. `rank` is what its score there lacked of 100. */
  | "deferred-report"
  /** Summarises similar lines, or shows a value that their omission would otherwise hide. */
  | "representative"
  /** Written by pith, such as the marker of a partial cut. */
  | "note";

export type OmissionReason =
  | "passing-test"
  | "progress"
  | "duplicate"
  | "similar"
  | "library-frame"
  | "source-context"
  | "generated"
  | "rule"
  | "over-budget";

export interface OmissionCause {
  reason: OmissionReason;
  /** Only text for the marker. Passes compare `reason`. */
  label: string;
  /** `label` is a plural noun that the marker counts: "93 passing tests", as opposed to "5 lines of progress". */
  isCountable?: boolean;
  /** The marker leaves out this label if it has another. */
  isMinor?: boolean;
  /** Named in the marker, such as the file of a passing test. */
  detail?: string;
  /** Across how many visible lines the omission may share a marker with an earlier one. Default: 0. */
  mergeDistance?: number;
  /** The lines are complete in themselves, so `pool-passing-tests` may count them far from where they were. */
  isPoolable?: boolean;
  /** The omission stands even if it saves less than its marker costs. */
  isRequired?: boolean;
}

export interface Omission extends OmissionCause {
  passName: string;
  /** All the pooled lines of a chunk share one marker. */
  isPooled?: boolean;
}

export interface Line {
  readonly text: string;
  /** The range of the original's lines that it stands for: more than one once it is regrouped. */
  readonly first: number;
  readonly last: number;
  readonly kind: LineKind;
  readonly role: LineRole | undefined;
  /** Its depth or position within the structure of `role`. Higher ranks are omitted first. */
  readonly rank: number;
  /** The line without which this one would be misread. */
  readonly heading: Line | undefined;
  /** Only the budget may omit it. */
  readonly isProtected: boolean;
  readonly omission: Omission | undefined;
  /** A pass recognised it as noise, even if it is visible because it is protected or was restored. */
  readonly isNoise: boolean;
  /** The number of items that it stands for in a marker's count. */
  readonly itemCount: number;
  /** The cache of `getLineTemplate`. */
  template: string | undefined;
}

export type LineAnnotation = Partial<Pick<Line, "kind" | "role" | "rank" | "heading" | "isProtected" | "itemCount">>;

/** The matches of one file, or the entries of one directory. */
export interface RowGroup {
  /** A directory's path ends in a slash. */
  path: string;
  rows: Line[];
}

export interface Document {
  lines: readonly Line[];
  /** The pass that is running. */
  passName: string;
  readonly isCiLog: boolean;
  /** Set by `classify-lines`. */
  isTestRun: boolean;
  /** Recorded by the grouping passes for `fit-groups`. */
  readonly rowGroups: RowGroup[];
}

type MutableLine = { -readonly [Key in keyof Line]: Line[Key] };

/** The merge distance of an omission whose position is evident from the lines that remain. */
export const FAR_MERGE_DISTANCE = 20;

/** Increases with each change to a line, so that a measurement of unchanged lines can be reused. */
let revision = 0;

export function getRevision(): number {
  return revision;
}

export function createDocument(lines: readonly Line[], isCiLog = false): Document {
  return { lines, passName: "", isCiLog, isTestRun: false, rowGroups: [] };
}

export function createLine(text: string, first: number, last = first, annotation?: LineAnnotation): Line {
  const line: Line = {
    text,
    first,
    last,
    kind: "plain",
    role: undefined,
    rank: 0,
    heading: undefined,
    isProtected: false,
    omission: undefined,
    isNoise: false,
    itemCount: 1,
    template: undefined,
  };
  return annotation ? Object.assign(line, annotation) : line;
}

/** Creates a data line that stands for `sources`. */
export function createMergedLine(text: string, sources: readonly Line[], annotation?: LineAnnotation): Line {
  return createLine(text, (sources[0] as Line).first, (sources.at(-1) as Line).last, { kind: "data", ...annotation });
}

/** Creates a line of pith's own about `sources`. */
export function createNote(text: string, sources: readonly Line[]): Line {
  return createMergedLine(text, sources, { role: "note" });
}

/** Creates a placeholder for lines that the sampler dropped. */
export function createGap(first: number, last: number): Line {
  const gap: MutableLine = createLine("", first, last, { itemCount: last - first + 1 });
  gap.omission = { reason: "over-budget", label: "", isRequired: true, passName: "sample-input" };
  return gap;
}

/** Omits the lines that are visible and that `cause.reason` may omit. */
export function omitLines(document: Document, lines: Iterable<Line>, cause: OmissionCause): void {
  const omission = { ...cause, passName: document.passName };
  for (const line of lines as Iterable<MutableLine>) {
    revision++;
    line.isNoise ||= cause.reason !== "over-budget";
    if (line.omission === undefined && canOmit(line, cause.reason)) line.omission = omission;
  }
}

/** Omits a whole block under one marker, replacing any earlier omissions within it. */
export function omitBlock(document: Document, lines: readonly Line[], cause: OmissionCause): void {
  restoreLines(lines.filter((line) => canOmit(line, cause.reason)));
  omitLines(document, lines, cause);
}

/** Moves the omitted `lines` to the chunk's shared marker, which then also names `detail`. */
export function poolLines(lines: Iterable<Line>, detail?: string): void {
  revision++;
  const pooled = new Map<Omission, Omission>();
  const createPooled = (omission: Omission): Omission => ({
    ...omission,
    isPooled: true,
    detail: omission.detail ?? detail,
  });
  for (const line of lines as Iterable<MutableLine>) {
    if (line.omission) line.omission = pooled.getOrInsertComputed(line.omission, createPooled);
  }
}

export function isPooled(line: Line): boolean {
  return line.omission?.isPooled === true;
}

export function restoreLines(lines: Iterable<Line>): void {
  for (const line of lines) {
    revision++;
    if (!isGap(line)) (line as MutableLine).omission = undefined;
  }
}

/** Replaces the lines from index `start` up to `end`. */
export function replaceRange(document: Document, start: number, end: number, replacement: readonly Line[]): void {
  document.lines = document.lines.toSpliced(start, end - start, ...replacement);
}

/** Replaces each key of `replacements` with its lines, in one traversal. */
export function replaceLines(document: Document, replacements: ReadonlyMap<Line, readonly Line[]>): void {
  if (replacements.size > 0) document.lines = document.lines.flatMap((line) => replacements.get(line) ?? line);
}

/** Replaces each maximal run of rewritable lines that `parse` accepts with the result of `rewrite`, if there is one. */
export function replaceRuns<Item>(
  document: Document,
  parse: (line: Line) => Item | undefined,
  rewrite: (items: Item[], run: Line[]) => readonly Line[] | undefined,
): void {
  const { lines } = document;
  const result: Line[] = [];
  let items: Item[] = [];
  const closeRun = (end: number): void => {
    if (items.length === 0) return;
    const run = lines.slice(end - items.length, end);
    for (const line of rewrite(items, run) ?? run) result.push(line);
    items = [];
  };
  lines.forEach((line, index) => {
    const item = isVisible(line) && line.kind !== "data" && line.role !== "note" ? parse(line) : undefined;
    if (item !== undefined) {
      items.push(item);
      return;
    }
    closeRun(index);
    result.push(line);
  });
  closeRun(lines.length);
  document.lines = result;
}

export function setLineText(line: Line, text: string): void {
  revision++;
  (line as MutableLine).text = text;
}

export function setLineKind(line: Line, kind: LineKind): void {
  revision++;
  if (line.kind !== "data") (line as MutableLine).kind = kind;
}

export function annotateLine(line: Line, annotation: LineAnnotation): void {
  revision++;
  Object.assign(line, annotation);
}

export function isVisible(line: Line): boolean {
  return line.omission === undefined;
}

/** Returns whether the line is visible and not blank. */
export function isVisibleText(line: Line): boolean {
  return line.omission === undefined && line.kind !== "blank";
}

export function isGap(line: Line): boolean {
  return line.omission?.passName === "sample-input";
}

export function isErrorOrWarning({ kind }: Line): boolean {
  return kind === "error" || kind === "possible-error" || kind === "warning";
}

export function getIndent({ text }: Pick<Line, "text">): number {
  return text.length - text.trimStart().length;
}

/** Returns the characters of the visible lines, without markers. */
export function countVisibleChars(lines: readonly Line[]): number {
  let charCount = 0;
  for (const line of lines) if (line.omission === undefined) charCount += line.text.length + 1;
  return charCount;
}

function canOmit(line: Line, reason: OmissionReason): boolean {
  if (reason === "over-budget") return true;
  return !line.isProtected && (line.kind !== "data" || reason === "generated");
}
