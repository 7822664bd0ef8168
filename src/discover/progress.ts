import { printWarning, STDERR, writeAll } from "../system/io.ts";
import type { Observer } from "./survey.ts";

const ERASE_LINE = "\r\x1b[K";

/** Keeps one line of progress on stderr, if that is a terminal. */
export function watchProgress(): Observer & { clearProgress(): void } {
  let percentShown: number | undefined;

  function clearProgress(): void {
    if (percentShown !== undefined) writeAll(STDERR, ERASE_LINE);
    percentShown = undefined;
  }

  return {
    clearProgress,
    onProblem(problem) {
      clearProgress();
      printWarning(problem);
    },
    onProgress(share) {
      const percent = Math.floor(share * 100);
      if (percent === percentShown || !process.stderr.isTTY) return;
      percentShown = percent;
      writeAll(STDERR, `${ERASE_LINE}Replaying transcripts: ${percent}%`);
    },
  };
}
