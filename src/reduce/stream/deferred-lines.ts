import { fitToBudget } from "../budget/fit.ts";
import { scoreLines } from "../budget/score.ts";
import { countVisibleChars, createDocument, createLine, isErrorOrWarning, isVisible, type Line } from "../document.ts";
import { fitTable } from "../passes/fit-table.ts";
import { summarizeSimilarLines } from "../passes/summarize-similar.ts";
import { formatDeferredMarker } from "../render/markers.ts";

/** Past this size the buffer is reduced to `COMPACTED_CHARS`, which bounds its memory. */
const MAX_BUFFER_CHARS = 1_000_000;
const COMPACTED_CHARS = 40_000;
/** The characters that a summary of the deferred lines is assumed to need. */
const SUMMARY_CHARS = 1200;

/** The lines that a running command's chunks had no budget for. They get what its final chunk leaves over. */
export class DeferredLineBuffer {
  private lines: Line[] = [];
  private charCount = 0;

  get isEmpty(): boolean {
    return this.lines.length === 0;
  }

  addLines(lines: readonly Line[]): void {
    for (const line of lines) {
      this.lines.push(copyLine(line));
      this.charCount += line.text.length + 1;
    }
    if (this.charCount <= MAX_BUFFER_CHARS) return;
    this.lines = this.selectLines(COMPACTED_CHARS).filter(isVisible);
    this.charCount = countVisibleChars(this.lines);
  }

  /** Returns the characters that the deferred errors need, with or without a summary of the other lines. */
  estimateRequiredChars(includesSummary: boolean): number {
    const errorChars = countVisibleChars(
      this.lines.filter(({ kind, role }) => kind === "error" || role === "deferred-report"),
    );
    return Math.min(2 * this.charCount, errorChars + (includesSummary ? SUMMARY_CHARS : 0));
  }

  /** Returns the best lines that fit `budgetChars`, each run of adjacent lines under a marker. */
  render(budgetChars: number, isSuccessfulBuild: boolean): string {
    const hasProblems = !isSuccessfulBuild || this.lines.some(isErrorOrWarning);
    return renderDeferredLines(this.selectLines(hasProblems ? budgetChars : Math.min(budgetChars, SUMMARY_CHARS)));
  }

  private selectLines(budgetChars: number): readonly Line[] {
    const document = createDocument(this.lines.map(copyLine));
    const countChars = (lines: readonly Line[]): number => renderDeferredLines(lines).length;
    if (countChars(document.lines) > budgetChars) fitTable(document, budgetChars, false);
    if (countChars(document.lines) > budgetChars) summarizeSimilarLines(document, budgetChars);
    if (countChars(document.lines) > budgetChars) {
      const candidates = document.lines.filter(isVisible);
      const scores = scoreLines(candidates, { isFinal: false });
      fitToBudget(document, { candidates, scores, minScore: 0, budgetChars, countChars });
    }
    return document.lines;
  }
}

function copyLine({ text, first, last, kind, role, rank }: Line): Line {
  return createLine(text, first, last, { kind, role, rank });
}

/** The omitted lines need no marker here, since the chunk that deferred them has one. */
function renderDeferredLines(lines: readonly Line[]): string {
  const runs: Line[][] = [];
  lines.forEach((line, index) => {
    if (!isVisible(line)) return;
    const previous = lines[index - 1];
    // At most a blank line lies between two adjacent lines.
    if (!previous || !isVisible(previous) || line.first - previous.last > 2) runs.push([]);
    runs.at(-1)?.push(line);
  });
  return runs
    .flatMap((run) => [
      formatDeferredMarker((run[0] as Line).first, (run.at(-1) as Line).last),
      ...run.map(({ text }) => text),
    ])
    .reduce((text, row) => `${text}${row}\n`, "");
}
