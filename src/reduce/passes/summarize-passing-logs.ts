import { filtersTests, showsTestOutput } from "../../source/test-command.ts";
import { splitIntoGroups } from "../../system/collections.ts";
import { findClusters } from "../analysis/clusters.ts";
import { tokenizeLine } from "../analysis/fields.ts";
import { findGoEventLogs, findLabelledLogs, type PassingLog } from "../analysis/labelled-logs.ts";
import { summarizeLineFields, summarizeRows } from "../analysis/summarize-rows.ts";
import { findNamedUnits, findUnitsByPosition, hasNamedUnits } from "../analysis/test-units.ts";
import {
  countVisibleChars,
  isVisible,
  type Line,
  type OmissionCause,
  omitBlock,
  replaceLines,
  restoreLines,
} from "../document.ts";
import { isInputOverBudget, type Pass, type PassContext } from "../pass.ts";

/** A message that fewer passing tests print may be the one that the reader added, to see its values. */
const MIN_TEST_COUNT = 12;
/** Within the budget, less than this saves too little to risk the values of a table-driven test. */
const MIN_SUMMARIZED_CHARS = 3000;
/** A log of at most this many lines is shown whole or not at all. */
const MAX_INDIVISIBLE_LINES = 8;
/** What `go test` puts before a message: the fields of a JSON event, and the location of the call. */
const GO_LOG_HEADER = /^(?:\{"Time":.*?,"Output":")? *(?:[\w.-]+\.go:\d+: )?/;
/** In such a run, a line may come from any running test, unless the runner printed it for one. */
const PARALLEL_RUN = /^=== CONT |"Action":"cont"|^\S{1,2} {1,2}Test run started/;
const GO_TEST_LOG = /(?:^|"Output":") +[\w.-]+\.go:\d+: /;
const PASSING_LOGS: OmissionCause = { reason: "similar", label: "passing tests' logs", isPoolable: true };

/**
 * Replaces the messages that many passing tests print with a summary of their values. A message that is rare, or that
 * has a rare or extreme value, stays with its test's name.
 */
export default {
  name: "summarize-passing-logs",
  lossless: false,
  appliesTo: ({ isTestRun }, { command }) => isTestRun && !filtersTests(command) && !showsTestOutput(command),
  run(document, context) {
    const logs = findPassingLogs(document.lines, context);
    if (logs.length < MIN_TEST_COUNT) return;
    const { lines } = document;
    const mayBeMisattributed =
      lines.some(({ kind }) => kind === "error") && lines.some(({ text }) => PARALLEL_RUN.test(text));
    const isEligible = (line: Line): boolean =>
      isVisible(line) && line.kind !== "error" && (!mayBeMisattributed || GO_TEST_LOG.test(line.text));
    const logByLine = new Map(logs.flatMap((each) => each.log.filter(isEligible).map((line) => [line, each] as const)));
    const clusters = findClusters([...logByLine.keys()], MIN_TEST_COUNT)
      .flatMap((cluster) => splitIntoGroups(cluster, (line) => tokenizeLine(getMessage(line)).length))
      .filter((cluster) => new Set(cluster.map((line) => logByLine.get(line))).size >= MIN_TEST_COUNT);
    if (!isInputOverBudget(context) && countVisibleChars(clusters.flat()) < MIN_SUMMARIZED_CHARS) return;
    const notes = new Map<Line, Line[]>();
    for (const cluster of clusters) {
      // The note lists the usual values, so only the unusual ones need a line.
      const fields = summarizeLineFields(cluster.map(getMessage)).map((field) => ({
        ...field,
        description: field.range ?? field.description,
        representatives: [],
      }));
      const note = summarizeRows(document, cluster, fields);
      if (fields.some(({ description }) => description !== ""))
        notes.set(cluster[0] as Line, [note, cluster[0] as Line]);
    }
    for (const { log, frame } of logs) {
      const omitted = log.filter(({ omission }) => omission?.passName === document.passName);
      if (log.some(isVisible)) restoreLines(log.length <= MAX_INDIVISIBLE_LINES ? [...omitted, ...frame] : frame);
      else if (omitted.length > 0) omitBlock(document, [...log, ...frame.filter(isNotVerdict)], PASSING_LOGS);
    }
    replaceLines(document, notes);
  },
} satisfies Pass;

function getMessage({ text }: Line): string {
  return text.replace(GO_LOG_HEADER, "");
}

function isNotVerdict({ kind }: Line): boolean {
  return kind !== "test-pass";
}

/** Go and its like print a passing test's log only as a side effect of listing tests. Other runners print it by default. */
function findPassingLogs(lines: readonly Line[], context: PassContext): PassingLog[] {
  const isNamed = hasNamedUnits(lines);
  if (!isNamed && !isInputOverBudget(context)) return findGoEventLogs(lines);
  const labelled = isNamed ? [] : [...findGoEventLogs(lines), ...findLabelledLogs(lines)];
  if (labelled.length > 0) return labelled;
  // These frames are already omitted, and `join-test-units` restores them for a log that stays.
  return (isNamed ? findNamedUnits(lines) : findUnitsByPosition(lines, false))
    .filter(({ hasPassed }) => hasPassed)
    .map(({ log }) => ({ log, frame: [] }));
}
