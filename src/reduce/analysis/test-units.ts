import { getIndent, isErrorOrWarning, isVisible, type Line } from "../document.ts";
import { combineFormats } from "../formats/format.ts";
import { NAMED_TEST_EVENT_FORMATS, TEST_FAILURE_FORMATS } from "../formats/test-runners.ts";

const NAMED_TEST_EVENT = combineFormats(NAMED_TEST_EVENT_FORMATS);
const TEST_FAILURE = combineFormats(TEST_FAILURE_FORMATS);

/** Precedes the tests of one file or target. */
const FILE_HEADING = /(?:\.\w+:| tests?)$/;
/** A verdict without a name, which completes the line above it. */
const BARE_VERDICT = /^(?:ok|PASSED)(?: +\[.*)?$/;

export interface TestUnit {
  log: Line[];
  /** The lines with the test's name and verdict. */
  frame: Line[];
  hasPassed: boolean;
}

export function hasNamedUnits(lines: readonly Line[]): boolean {
  return lines.some(({ kind, text }) => kind === "test-start" && NAMED_TEST_EVENT.test(text));
}

function isLogLine(line: Line): boolean {
  return isVisible(line) && (line.kind === "plain" || line.kind === "frame" || isErrorOrWarning(line));
}

/** For runners that name a test both at its start and in its verdict. */
export function findNamedUnits(lines: readonly Line[]): TestUnit[] {
  const unitsByName = new Map<string, TestUnit>();
  const units: TestUnit[] = [];
  let running: { line: Line; name: string } | undefined;
  for (const line of lines) {
    const name = NAMED_TEST_EVENT.exec(line.text)?.slice(1).find(Boolean);
    if (name) {
      running = line.kind === "test-start" ? { line, name } : undefined;
      const unit = running ? undefined : unitsByName.get(name);
      if (!unit) continue;
      unit.frame.push(line);
      unit.hasPassed = line.kind === "test-pass";
      unitsByName.delete(name);
    } else if (running && isLogLine(line)) {
      const unit = unitsByName.getOrInsert(running.name, { log: [], frame: [], hasPassed: false });
      if (unit.log.push(line) === 1) units.push(unit);
      if (unit.frame.at(-1) !== running.line) unit.frame.push(running.line);
    }
  }
  return units;
}

/** For runners that print a test's log directly above its verdict. `startsInTests` means that the first lines may be one. */
export function findUnitsByPosition(lines: readonly Line[], startsInTests: boolean): TestUnit[] {
  const units: TestUnit[] = [];
  let log: Line[] = [];
  let isAmongTests = startsInTests;
  let failureIndent = Number.POSITIVE_INFINITY;
  lines.forEach((line, index) => {
    if (line.kind === "test-pass") isAmongTests = true;
    log = isLogLine(line) ? log : [];
    if (!isVisible(line) || line.kind === "blank") {
      failureIndent = Number.POSITIVE_INFINITY;
      return;
    }
    const indent = getIndent(line);
    // The lines indented under a failure's verdict are its report.
    if (indent > failureIndent) return;
    const isFailure = TEST_FAILURE.test(line.text);
    failureIndent = isFailure ? indent : Number.POSITIVE_INFINITY;
    const startsParagraph = lines[index - 1]?.kind === "blank" && line.kind === "plain";
    const next = lines[index + 1];
    // The remainder of a line that an earlier chunk began is no log.
    const isRemainder = index === 0 && line.isProtected;
    if (isFailure || isRemainder || !next || !isLogLine(line) || (startsParagraph && FILE_HEADING.test(line.text))) {
      log = [];
      return;
    }
    log.push(line);
    if (next.kind !== "test-pass") return;
    const isSuiteHeading = getIndent(next) > indent && (indent > 0 || startsParagraph);
    if (BARE_VERDICT.test(next.text)) units.push({ log, frame: [next], hasPassed: false });
    else if (isAmongTests && !isSuiteHeading) units.push({ log, frame: [next], hasPassed: true });
  });
  return units;
}
