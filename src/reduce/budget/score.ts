// The only module that assigns scores. A score says how much the reader needs a line, from 0 to about 100.

import { incrementCount } from "../../system/collections.ts";
import { getLineTemplate, getLineTopic } from "../analysis/template.ts";
import type { Line, LineKind, LineRole } from "../document.ts";
import { type FailedStep, findFailedSteps } from "./ci-sections.ts";

const SCORE_BY_KIND: Record<LineKind, number> = {
  error: 85,
  summary: 75,
  "possible-error": 52,
  warning: 45,
  frame: 32,
  plain: 28,
  source: 20,
  pointer: 10,
  "test-file": 15,
  "test-skip": 10,
  "test-start": 5,
  "test-pass": 5,
  blank: 0,
  data: 0,
};

/** Each step of `Line.rank` costs `rankPenalty`, down to `min`. */
const SCORE_BY_ROLE: Record<LineRole, { base: number; rankPenalty?: number; min?: number }> = {
  note: { base: 90 },
  "deferred-report": { base: 100, rankPenalty: 1 },
  "diff-file": { base: 85 },
  "tree-node": { base: 70, rankPenalty: 5 },
  commit: { base: 65 },
  "new-status": { base: 62 },
  "table-header": { base: 62 },
  representative: { base: 46 },
  "diff-hunk": { base: 60, rankPenalty: 1, min: 40 },
  "group-row": { base: 60, rankPenalty: 1, min: 30 },
  "table-row": { base: 50 },
  "error-locations": { base: 50 },
  json: { base: 40 },
  "commit-body": { base: 30 },
  "warning-locations": { base: 28 },
};

const PROTECTED_SCORE = 72;
const LAST_LINE_SCORE = 120;
/** The score of a line outside the failed steps of a CI log is lower by this much. */
const PASSED_STEP_PENALTY = 30;

/** In a CI log with a failed step, a line below this score is not shown even if the budget allows it. */
const MIN_FAILED_JOB_SCORE = 47;

/** Lines below this score are a CI job's routine, and are not shown even if the budget allows it. */
export const MIN_SHOWN_SCORE = 6;
/** Lines with this score describe a failure or are new. They are shown even when a slow command has used its share. */
export const NOTABLE_SCORE = 26;
/** Lines with this score are errors, or adjacent to one. */
export const URGENT_SCORE = 60;

export interface ScoreOptions {
  isFinal: boolean;
  /** Returns whether the line outranks all others. */
  isRequired?(line: Line): boolean;
  /** Returns how often the line's template occurred in earlier chunks. */
  countEarlierOccurrences?(line: Line): number;
}

/** Scores `lines`: errors with their context, the ending, summaries, warnings, and then the rarest first. */
export function scoreLines(lines: readonly Line[], options: ScoreOptions): Float64Array {
  const failedSteps = options.isFinal ? findFailedSteps(lines) : [];
  const { baseScores, repetitionPenalties } = calculateBaseScores(lines, failedSteps, options);
  const scores = baseScores.slice();

  /** Raises the scores from `startIndex` on. `initialScore` decays by `decay` for every hundred characters. */
  const raiseScores = (startIndex: number, step: number, initialScore: number, decay: number, stopIndex = -1): void => {
    for (let index = startIndex, score = initialScore; score > NOTABLE_SCORE && index !== stopIndex; index += step) {
      const line = lines[index];
      if (!line) return;
      if (Math.abs(line.first - (lines[index - step] ?? line).first) > 40) score -= 2 * decay;
      scores[index] = Math.max(scores[index] as number, score - (repetitionPenalties[index] as number) / 2);
      score -= (decay * (Math.min(line.text.length, 800) + 30)) / 100;
    }
  };
  lines.forEach(({ kind }, index) => {
    const score = baseScores[index] as number;
    if (kind === "error") {
      // The first errors of a topic get their whole report, however often its lines recur.
      const isNew = (repetitionPenalties[index] as number) < 6;
      raiseScores(index + 1, 1, score - 10, isNew ? 1.8 : 4);
      raiseScores(index - 1, -1, score - 14, isNew ? 4 : 8);
    } else if (kind === "possible-error" || kind === "warning") raiseScores(index + 1, 1, score - 10, 7);
  });
  for (const [startIndex, failureIndex] of failedSteps) {
    const isFirst = startIndex === failedSteps[0]?.[0];
    raiseScores(startIndex, 1, isFirst ? 95 : 75, 12, failureIndex + 1);
    raiseScores(failureIndex, -1, isFirst ? 100 : 80, isFirst ? 0.6 : 2, startIndex);
  }
  if (options.isFinal && failedSteps.length === 0) {
    raiseScores(lines.length - 1, -1, 110, 1.5);
    raiseScores(0, 1, 70, 8);
  }
  lines.forEach((line, index) => {
    if (options.isRequired?.(line)) scores[index] = LAST_LINE_SCORE;
  });
  const last = lines.at(-1);
  if (last?.isProtected && last.kind !== "data" && failedSteps.length === 0) scores[lines.length - 1] = LAST_LINE_SCORE;
  // With the failure located, lines that merely differ from the others would only fill the budget.
  return failedSteps.length > 0 ? scores.map((score) => (score < MIN_FAILED_JOB_SCORE ? 0 : score)) : scores;
}

/** Scores each line without its neighbours. The first and last line of a topic score highest. */
function calculateBaseScores(
  lines: readonly Line[],
  failedSteps: readonly FailedStep[],
  { countEarlierOccurrences }: ScoreOptions,
): { baseScores: Float64Array; repetitionPenalties: Float64Array } {
  const isInPassedStep = new Uint8Array(lines.length).fill(Number(failedSteps.length > 0));
  for (const [startIndex, failureIndex] of failedSteps) isInPassedStep.fill(0, startIndex, failureIndex + 1);
  const topics = lines.map((line, index) => (line.kind === "data" ? "" : isInPassedStep[index] + getLineTopic(line)));
  const topicTotals = new Map<string, number>();
  for (const topic of topics) incrementCount(topicTotals, topic);
  const topicCounts = new Map<string, number>();
  const templateCounts = new Map<string, number>();
  const repetitionPenalties = new Float64Array(lines.length);

  const baseScores = Float64Array.from(lines, (line, index) => {
    const stepPenalty = isInPassedStep[index] ? PASSED_STEP_PENALTY : 0;
    const roleScore = stepPenalty > 0 ? 0 : getRoleScore(line);
    if (line.kind === "data") return Math.max(stepPenalty > 0 ? 0 : MIN_SHOWN_SCORE, roleScore);
    const topicTotal = topicTotals.get(topics[index] as string) as number;
    const topicCount = incrementCount(topicCounts, topics[index] as string);
    const templateCount =
      incrementCount(templateCounts, isInPassedStep[index] + getLineTemplate(line)) +
      (countEarlierOccurrences?.(line) ?? 0);
    const repetitionPenalty =
      5.5 * Math.log2(topicCount === topicTotal ? Math.min(2, topicTotal) : topicCount) + 9 * Math.log2(templateCount);
    repetitionPenalties[index] = repetitionPenalty;
    const base = Math.max(SCORE_BY_KIND[line.kind], line.isProtected ? PROTECTED_SCORE : 0);
    const score = base > 40 ? base - repetitionPenalty : base - repetitionPenalty / 2 - Math.log2(topicTotal);
    const lengthPenalty = 3 * Math.max(0, Math.log2(line.text.length / 200));
    const recencyBonus = (6 * index) / lines.length;
    return Math.max(
      stepPenalty > 0 ? 0 : MIN_SHOWN_SCORE,
      roleScore,
      score - lengthPenalty + recencyBonus - stepPenalty,
    );
  });
  return { baseScores, repetitionPenalties };
}

function getRoleScore({ role, rank }: Line): number {
  if (!role) return 0;
  const { base, rankPenalty = 0, min = 0 } = SCORE_BY_ROLE[role];
  return Math.max(min, base - rank * rankPenalty);
}
