import type { Line } from "../document.ts";

/** A shared marker spans at most about this many lines, so that it is never far from any of its omissions. */
const MAX_SHARED_SPAN = 100;
/** An error starts another report, whose trace gets its own marker. */
const ERROR_DISTANCE = 5;

/** The lines from index `start` up to `end`, which share one marker. */
export interface OmittedRun {
  start: number;
  end: number;
  /** The smallest merge distance of its omissions. */
  mergeDistance: number;
  /** Some of its lines are visible. */
  isPartial: boolean;
}

export function findOmittedRuns(lines: readonly Line[]): OmittedRun[] {
  const runs: OmittedRun[] = [];
  let run: OmittedRun | undefined;
  let distance = 0;
  for (let index = 0; index < lines.length; index++) {
    const { omission, kind } = lines[index] as Line;
    if (omission === undefined) {
      if (kind !== "blank") distance += kind === "error" ? ERROR_DISTANCE : 1;
      continue;
    }
    const mergeDistance = Math.min(run?.mergeDistance ?? 0, omission.mergeDistance ?? 0);
    const canMerge = distance === 0 ? mergeDistance > 0 || !run?.isPartial : distance <= mergeDistance;
    if (run && canMerge && (distance === 0 || index - run.start < MAX_SHARED_SPAN)) {
      run.mergeDistance = mergeDistance;
      run.isPartial ||= distance > 0;
    } else {
      run = { start: index, end: index, mergeDistance: omission.mergeDistance ?? 0, isPartial: false };
      runs.push(run);
    }
    run.end = index + 1;
    distance = 0;
  }
  return runs;
}
