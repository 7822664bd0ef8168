import { type Document, getIndent, isVisibleText, type Line } from "../document.ts";
import { combineFormats } from "../formats/format.ts";
import { PENDING_TEST_FORMATS } from "../formats/test-runners.ts";
import type { InputChunk } from "../input/input-buffer.ts";

const PENDING_TEST = combineFormats(PENDING_TEST_FORMATS);

/**
 * Returns whether a running command's chunk has nothing that the reader is waiting for. Noise that is still visible,
 * being too small to omit or the latest line, counts as noise. So does the name of a test or a suite that is running.
 */
export function hasOnlyNoise({ lines, isTestRun }: Document, { endsLine }: InputChunk): boolean {
  const last = lines.findLast(({ kind }) => kind !== "blank");
  return lines.every((line, index) => {
    if (!isVisibleText(line) || line.isNoise || line.role === "note") return true;
    if (line.kind !== "plain") return false;
    if (line === last && !endsLine) return PENDING_TEST.test(line.text);
    if (!isTestRun) return false;
    if (line === last) return getIndent(line) > 0;
    const next = lines[index + 1] as Line;
    return next.kind === "test-pass" && getIndent(next) > getIndent(line);
  });
}
