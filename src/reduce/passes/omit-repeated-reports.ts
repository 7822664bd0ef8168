import { type Line, omitBlock } from "../document.ts";
import type { Pass } from "../pass.ts";

const MIN_REPORT_LINES = 8;
/** Names a failed test or task. A block that starts with anything else may be the same error of another test. */
const FAILURE_HEADING = /^\s*(?:FAIL\b|[●✖✗✘✕×❌] )/;

/** Omits a failure's report that was printed verbatim before: in a retry, or in a summary that repeats it. */
export default {
  name: "omit-repeated-reports",
  lossless: false,
  appliesTo: ({ lines }) => lines.some(({ kind }) => kind === "error"),
  run(document) {
    const lines = document.lines.filter(
      ({ kind, omission }) => kind !== "blank" && (!omission || omission.mergeDistance),
    );
    const firstIndexByText = new Map<string, number>();
    const firstIndices = lines.map(({ text }, index) => firstIndexByText.getOrInsert(text, index));
    for (let start = 0; start < lines.length; start++) {
      const earlierStart = firstIndices[start] as number;
      if (earlierStart === start || !FAILURE_HEADING.test((lines[start] as Line).text)) continue;
      let length = 0;
      while (earlierStart + length < start && firstIndices[start + length] === firstIndices[earlierStart + length])
        length++;
      if (length >= MIN_REPORT_LINES) {
        const report = lines.slice(start, start + length).filter(({ kind }) => kind !== "summary");
        omitBlock(document, report, { reason: "duplicate", label: "a report shown above" });
      }
      start += Math.max(0, length - 1);
    }
  },
} satisfies Pass;
