import { showsTestOutput } from "../../source/test-command.ts";
import { findNamedUnits, findUnitsByPosition, hasNamedUnits } from "../analysis/test-units.ts";
import { annotateLine, type OmissionCause, omitLines, restoreLines } from "../document.ts";
import type { Pass } from "../pass.ts";

const REPEATED_LOGS: OmissionCause = { reason: "duplicate", label: "repeated test output", isPoolable: true };
/** A longer log is not compared with earlier ones. */
const MAX_COMPARED_LOG_LINES = 8;

/**
 * Treats a test's name, log and verdict as one unit, so that a log is never read as another test's. A visible log
 * restores its test's name and verdict, unless an earlier passing test had the same log: then the whole unit is omitted.
 */
export default {
  name: "join-test-units",
  lossless: false,
  appliesTo: ({ lines }) => lines.some(({ omission }) => omission?.reason === "passing-test"),
  run(document, { command, stream }) {
    const { lines } = document;
    const isOutputRequested = showsTestOutput(command);
    const units = hasNamedUnits(lines)
      ? findNamedUnits(lines)
      : findUnitsByPosition(lines, stream !== undefined || isOutputRequested);
    const seenLogs = new Set<string>();
    for (const { log, frame, hasPassed } of units) {
      const key =
        hasPassed && log.length <= MAX_COMPARED_LOG_LINES ? log.map(({ text }) => text).join("\n") : undefined;
      if (key !== undefined && seenLogs.has(key) && !isOutputRequested) omitLines(document, log, REPEATED_LOGS);
      else restoreLines(frame);
      if (key !== undefined) seenLogs.add(key);
      // Should the budget cut, a log stays under its test's name.
      const heading = frame[0]?.kind === "test-start" ? frame[0] : undefined;
      if (heading) for (const line of log) if (!line.heading) annotateLine(line, { heading });
    }
  },
} satisfies Pass;
