import { PASSING_TESTS, TEST_HEADINGS } from "../analysis/causes.ts";
import { type Line, omitLines } from "../document.ts";
import type { Pass } from "../pass.ts";

/** Fewer lines than this are what a short run has to report. */
const MIN_LINE_COUNT = { passing: 10, skipped: 20 };
/** The file in a test's id: `tests/a.py::test_b`, or `src/a.test.ts > b`. */
const TEST_FILE = /(?:^|\s)([\w./-]{1,200}\.[a-z]{1,4})(?:::| > |:\d+:\d+ › )/;

/** Omits the lines of passing and skipped tests. The marker names their files, where the lines do. */
export default {
  name: "omit-passing-tests",
  lossless: false,
  run(document, { stream }) {
    const linesByKind = Map.groupBy(document.lines, ({ kind }) => kind);
    const passes = linesByKind.get("test-pass") ?? [];
    const starts = linesByKind.get("test-start") ?? [];
    const skips = linesByKind.get("test-skip") ?? [];
    if (stream || passes.length + starts.length >= MIN_LINE_COUNT.passing) {
      for (const [detail, sameFile] of Map.groupBy(passes, getTestFile)) {
        omitLines(document, sameFile, { ...PASSING_TESTS, detail });
      }
      omitLines(document, starts, TEST_HEADINGS);
    }
    if (skips.length >= MIN_LINE_COUNT.skipped) {
      // The first skip with each reason stays.
      const repeats = [...Map.groupBy(skips, getSkipReason).values()].flatMap((sameReason) => sameReason.slice(1));
      omitLines(document, repeats, { reason: "duplicate", label: "skipped tests", isCountable: true });
    }
  },
} satisfies Pass;

function getTestFile({ text }: Line): string | undefined {
  return TEST_FILE.exec(text)?.[1];
}

function getSkipReason({ text }: Line): string | undefined {
  return /(?:SKIPPED|XFAIL|\.\.\. skipped|\.\.\. ignored).*?(?=\s*(?:\[ *\d+%\])?$)/.exec(text)?.[0];
}
