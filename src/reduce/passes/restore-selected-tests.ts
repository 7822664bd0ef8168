import { filtersTests } from "../../source/test-command.ts";
import { restoreLines } from "../document.ts";
import type { Pass } from "../pass.ts";

const MAX_SELECTED_TEST_COUNT = 60;
/** A runner's statement that a filter excluded tests, for a filter that a script hides. */
const FILTER_REPORT = /\b[1-9]\d* (?:deselected|filtered out)\b|^Ran all test suites with tests matching /;

/** Restores the passing tests if a filter selected a few dozen, since their names show what the filter matched. */
export default {
  name: "restore-selected-tests",
  lossless: true,
  run({ lines }, { command, stream }) {
    const omitted = lines.filter(({ omission }) => omission?.reason === "passing-test");
    const testCount =
      omitted.filter(({ kind }) => kind === "test-pass").length + (stream?.history.passingTestCount ?? 0);
    if (omitted.length === 0 || testCount > MAX_SELECTED_TEST_COUNT) return;
    if (!filtersTests(command) && !lines.some(({ text }) => FILTER_REPORT.test(text))) return;
    // A suite's heading is part of a test's name. A start line only repeats it, and a rule's details follow it.
    restoreLines(
      omitted.filter(({ kind, omission }) => kind === "test-pass" || omission?.passName === "omit-test-headings"),
    );
  },
} satisfies Pass;
