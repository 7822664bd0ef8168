import { isPooled, isVisible, type Line, restoreLines } from "../document.ts";
import type { Pass } from "../pass.ts";
import { MARKER_TOKENS } from "../render/markers.ts";
import { findOmittedRuns } from "../render/omitted-runs.ts";
import { estimateTokens } from "../tokens.ts";

const MIN_OMITTED_TOKENS = MARKER_TOKENS + 6;
const MIN_OMITTED_CHARS = 64;

/** Restores each omission that saves hardly more than its marker costs. */
export default {
  name: "restore-small-omissions",
  lossless: true,
  run(document) {
    const lines = document.lines.filter((line) => !isPooled(line));
    for (const { start, end } of findOmittedRuns(lines)) {
      const omitted = lines.slice(start, end).filter((line) => !isVisible(line));
      if (!paysForMarker(omitted)) restoreLines(omitted);
    }
  },
} satisfies Pass;

function paysForMarker(omitted: readonly Line[]): boolean {
  if (omitted.length > MIN_OMITTED_TOKENS || omitted.some((line) => line.omission?.isRequired)) return true;
  const text = omitted.map((line) => line.text).join("\n");
  // The marker of a passing test repeats its file's name.
  const neededTokens = MIN_OMITTED_TOKENS + estimateTokens(omitted[0]?.omission?.detail ?? "");
  return text.length > MIN_OMITTED_CHARS && estimateTokens(text, neededTokens) >= neededTokens;
}
