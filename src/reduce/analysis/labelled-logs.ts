// Test runners that label each piece of a test's output, so that it may stand far from the test's verdict.

import { getIndent, isVisible, type Line } from "../document.ts";

/** What one passing test printed. `frame` is the runner's text around it. */
export interface PassingLog {
  log: Line[];
  frame: Line[];
}

const JEST_LABEL = /^(?: {2}| {4})console\.\w+$/;
const JEST_VERDICT = /^ ?(PASS|FAIL) +\S/;
/** The stack and the source excerpt that Jest appends to a message. */
const JEST_LOCATION = /^\s*(?:$|at \S.*:\d+\)?$|(?:> +)?\d+ \||\|\s+\^)/;
const VITEST_LABEL = /^std(?:out|err) \| (\S+)/;
const VITEST_PASSING_FILE = /^ ✓ (?:\|\S+\| )?(\S+) \(\d+ tests?\b/;
const GO_EVENT = /^\{"Time":"[^"]+","Action":"(output|pass)","Package":("[^"]+","Test":"(?:[^"\\]|\\.)*")/;

/** Returns the visible logs of the tests, or of the test files, that are known to have passed. */
export function findLabelledLogs(lines: readonly Line[]): PassingLog[] {
  return [...findJestLogs(lines), ...findVitestLogs(lines)];
}

/** A block with an indent of 4 follows its file's verdict, and one with an indent of 2 precedes it. */
function findJestLogs(lines: readonly Line[]): PassingLog[] {
  const logs: PassingLog[] = [];
  let pending: PassingLog[] = [];
  let hasPassed = false;
  lines.forEach((line, index) => {
    const verdict = JEST_VERDICT.exec(line.text)?.[1];
    if (verdict) {
      hasPassed = verdict === "PASS";
      if (hasPassed) for (const log of pending) logs.push(log);
      pending = [];
    }
    if (!isVisible(line) || !JEST_LABEL.test(line.text)) return;
    const indent = getIndent(line);
    const isFrame = ({ text }: Line): boolean => JEST_LOCATION.test(text);
    const body = takeWhile(lines, index + 1, (each) => getIndent(each) > indent || isFrame(each));
    const log = { log: body.filter((each) => !isFrame(each)), frame: [line, ...body.filter(isFrame)] };
    if (indent === 2) pending.push(log);
    else if (hasPassed) logs.push(log);
  });
  return logs;
}

function findVitestLogs(lines: readonly Line[]): PassingLog[] {
  const passingFiles = new Set(lines.flatMap(({ text }) => VITEST_PASSING_FILE.exec(text)?.[1] ?? []));
  if (passingFiles.size === 0) return [];
  return lines.flatMap((line, index) => {
    if (!isVisible(line) || !passingFiles.has(VITEST_LABEL.exec(line.text)?.[1] ?? "")) return [];
    const log = takeWhile(lines, index + 1, ({ text }) => text !== "" && !VITEST_LABEL.test(text));
    const next = lines[index + 1 + log.length];
    return { log, frame: next?.text === "" ? [line, next] : [line] };
  });
}

/** Returns the visible output events of each passing test in `go test -json`. */
export function findGoEventLogs(lines: readonly Line[]): PassingLog[] {
  const logs: PassingLog[] = [];
  const linesByTest = new Map<string, Line[]>();
  for (const line of lines) {
    const [, action, test = ""] = (line.text[0] === "{" && GO_EVENT.exec(line.text)) || [];
    if (action === "output" && isVisible(line)) linesByTest.getOrInsert(test, []).push(line);
    const log = action === "pass" && linesByTest.get(test);
    if (!log) continue;
    logs.push({ log, frame: [line] });
    linesByTest.delete(test);
  }
  return logs;
}

function takeWhile(lines: readonly Line[], start: number, predicate: (line: Line) => boolean): Line[] {
  let end = start;
  while (end < lines.length && predicate(lines[end] as Line)) end++;
  return lines.slice(start, end);
}
