import { classifyLine } from "../reduce/analysis/classify.ts";

/** Finding these in the whole text is much faster than classifying every line. */
const HINT = /err|fail|fatal|panic|exception|not ok|traceback|undefined|cannot|[✗✖×✘✕❌●]|\nE {2}/gi;
const LOCATED_MESSAGE = /^\s*\S+\.\w+[:(]\d+\S*: /;
const MAX_LINE_CHARS = 200;
const MAX_FAILURE_LINES = 30;
const MAX_SUMMARY_LINES = 3;
const FAILURE_TAIL_LINES = 3;

/** Returns the lines that report a run's failures, and the lines that end it: its summary, or else a failed run's last. */
export function summarizeRun(text: string, hasFailed: boolean): { failures: string[]; ending: string[] } {
  const failures = new Set<string>();
  HINT.lastIndex = 0;
  while (failures.size < MAX_FAILURE_LINES && HINT.test(text)) {
    const start = text.lastIndexOf("\n", HINT.lastIndex - 1) + 1;
    const [line = "", next = ""] = text.slice(start, start + 4 * MAX_LINE_CHARS).split("\n", 2);
    const end = text.indexOf("\n", start);
    HINT.lastIndex = end < 0 ? text.length : end;
    const kind = classifyLine(line);
    if (kind === "error" || (hasFailed && kind === "possible-error")) failures.add(shortenLine(line));
    // Some runners put the assertion on the line after the test's name.
    if (kind === "error" && LOCATED_MESSAGE.test(next)) failures.add(shortenLine(next));
  }
  const tail = text
    .slice(-1000)
    .trimEnd()
    .split("\n")
    .slice(text.length > 1000 ? 1 : 0)
    .slice(-8);
  const summaries = tail.filter((line) => classifyLine(line) === "summary").slice(-MAX_SUMMARY_LINES);
  const ending = (summaries.length === 0 && hasFailed ? tail.slice(-FAILURE_TAIL_LINES) : summaries).map(shortenLine);
  return { failures: [...failures].filter((line) => !ending.includes(line)), ending };
}

function shortenLine(line: string): string {
  const plain = Bun.stripANSI(line).trim();
  return plain.length > MAX_LINE_CHARS ? `${plain.slice(0, MAX_LINE_CHARS)}…` : plain;
}
