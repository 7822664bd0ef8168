import { annotateLine, type Line, type OmissionCause, omitLines, setLineKind } from "../document.ts";
import type { Pass } from "../pass.ts";

/** Omits or protects the lines that the rules match. */
export default {
  name: "apply-rules",
  lossless: false,
  run(document, { rules, exitCode }) {
    const lines = document.lines.filter(({ role }) => role !== "note");
    const texts = lines.map(({ text }) => text);
    const linesByCause = new Map<OmissionCause, Line[]>();
    rules.evaluate(texts, exitCode).forEach((action, index) => {
      const line = lines[index] as Line;
      if (action?.type === "omit") linesByCause.getOrInsert(action.cause, []).push(line);
      else if (action && line.kind !== "data") annotateLine(line, { isProtected: true });
    });
    for (const [cause, matched] of linesByCause) {
      omitLines(document, matched, cause);
      if (cause.reason === "passing-test" && !cause.isMinor) for (const line of matched) setLineKind(line, "test-pass");
    }
  },
} satisfies Pass;
