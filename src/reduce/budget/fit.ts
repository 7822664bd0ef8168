import {
  type Document,
  isErrorOrWarning,
  isVisible,
  type Line,
  type OmissionCause,
  omitLines,
  restoreLines,
  setLineText,
} from "../document.ts";
import { MARKER_CHARS, truncateLine } from "../render/markers.ts";
import { countRenderedChars } from "../render/render.ts";

/** While other lines are omitted, no line takes more than this, or than its share of a small budget. */
const MAX_LINE_CHARS = 800;
/** A line with this score may take twice `MAX_LINE_CHARS`. */
const WIDE_LINE_SCORE = 80;
/** An error keeps this much even in a small budget, such as a running command's reserve. */
const MIN_ERROR_CHARS = 300;
/** Selection stops after this many lines did not fit, since filling the rest would only scatter fragments. */
const MAX_MISSES = 3;
const OVER_BUDGET: OmissionCause = { reason: "over-budget", label: "", isRequired: true };

export interface FitOptions {
  /** The visible lines that are not blank, with their scores. */
  candidates: readonly Line[];
  scores: Float64Array;
  minScore: number;
  budgetChars: number;
  /** Measures the result. Default: its rendered length. */
  countChars?(lines: readonly Line[]): number;
}

/** Omits the lines with the lowest scores until the rest, with their markers, fit `budgetChars`. */
export function fitToBudget(document: Document, options: FitOptions): void {
  const { candidates, scores, minScore, budgetChars, countChars = countRenderedChars } = options;
  truncateLongLines(options);
  for (const line of document.lines) if (line.kind === "blank") setLineText(line, "");
  const ranked = [...candidates.keys()]
    .filter((index) => (scores[index] as number) >= minScore)
    .sort((a, b) => (scores[b] as number) - (scores[a] as number))
    .map((index) => candidates[index] as Line);
  const selector = new LineSelector(document, candidates, ranked);

  // Markers differ in length, so the selection uses an estimate and is then measured.
  for (let availableChars = budgetChars, attempt = 1; ; attempt++) {
    omitLines(document, candidates, OVER_BUDGET);
    selector.restoreBestLines(availableChars);
    const excessChars = countChars(document.lines) - budgetChars;
    if (excessChars <= 0 || availableChars <= 0) return;
    availableChars -= excessChars * attempt;
  }
}

function truncateLongLines({ candidates, scores, budgetChars }: FitOptions): void {
  const width = Math.max(60, Math.min(budgetChars / 4, Math.max(MAX_LINE_CHARS, budgetChars / 2 / candidates.length)));
  candidates.forEach((line, index) => {
    if (line.text.length <= width || (line.kind === "data" && line.text.length <= budgetChars / 4)) return;
    const isWide = (scores[index] as number) >= WIDE_LINE_SCORE;
    const wideChars = isWide ? Math.min(2 * MAX_LINE_CHARS, budgetChars / 8) : 0;
    const errorChars = isErrorOrWarning(line) ? Math.min(MIN_ERROR_CHARS, budgetChars / 2) : 0;
    const lineWidth = Math.max(width, wideChars, errorChars);
    setLineText(line, truncateLine(line, lineWidth, line.text.search(/error|fail|fatal/i)));
  });
}

class LineSelector {
  private readonly textLines: Line[];
  private readonly indices: Map<Line, number>;
  private readonly candidates: Set<Line>;
  private readonly eligible: Set<Line>;

  constructor(
    private readonly document: Document,
    candidates: readonly Line[],
    private readonly ranked: readonly Line[],
  ) {
    this.textLines = document.lines.filter((line) => line.kind !== "blank");
    this.indices = new Map(this.textLines.map((line, index) => [line, index]));
    this.candidates = new Set(candidates);
    this.eligible = new Set(ranked);
  }

  restoreBestLines(budgetChars: number): void {
    let remainingChars = budgetChars - MARKER_CHARS;
    let missCount = 0;
    for (const line of this.ranked) {
      const required = this.getRequiredLines(line);
      let cost = 0;
      for (const each of required) {
        cost += this.estimateCost(each);
        restoreLines([each]);
      }
      if (cost <= remainingChars) {
        remainingChars -= cost;
        remainingChars -= this.restoreShortNeighbours(line, remainingChars);
        continue;
      }
      omitLines(this.document, required, OVER_BUDGET);
      // The rows of a diff or a list are shown as a prefix, never with holes.
      if ((line.kind === "data" && !line.text.startsWith("[pith: ")) || ++missCount > MAX_MISSES) return;
    }
  }

  /** Returns the omitted lines that `line` needs: its headings, itself and, if it is a heading, its first line. */
  private getRequiredLines(line: Line): Line[] {
    const required: Line[] = [];
    for (let each: Line | undefined = line; each && this.isRestorable(each); each = each.heading)
      required.unshift(each);
    const next = this.getNeighbour(line, 1);
    const needsBody =
      (line.kind !== "data" || line.role === "representative") && next?.heading === line && this.isRestorable(next);
    return needsBody ? [...required, next] : required;
  }

  /** A single line that is hardly longer than its marker is better shown. Returns the characters used. */
  private restoreShortNeighbours(line: Line, remainingChars: number): number {
    let usedChars = 0;
    for (const step of [-1, 1]) {
      const neighbour = this.getNeighbour(line, step);
      if (!neighbour || !this.eligible.has(neighbour) || isVisible(neighbour) || neighbour.heading?.omission) continue;
      const cost = this.estimateCost(neighbour);
      if (cost > Math.min(remainingChars - usedChars, MARKER_CHARS / 2) || neighbour.text.length > 1.5 * MARKER_CHARS)
        continue;
      usedChars += cost;
      restoreLines([neighbour]);
    }
    return usedChars;
  }

  /** Restoring a line splits a marker in two, shortens its range, or removes it. */
  private estimateCost(line: Line): number {
    const omittedNeighbourCount =
      Number(!!this.getNeighbour(line, -1)?.omission) + Number(!!this.getNeighbour(line, 1)?.omission);
    return line.text.length + 1 + (omittedNeighbourCount - 1) * MARKER_CHARS * 0.8;
  }

  private isRestorable(line: Line): boolean {
    return !isVisible(line) && this.candidates.has(line);
  }

  private getNeighbour(line: Line, step: number): Line | undefined {
    return this.textLines[(this.indices.get(line) as number) + step];
  }
}
