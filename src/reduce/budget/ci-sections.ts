import { annotateLine, type Line } from "../document.ts";
import { STEP_FAILURE_FORMATS, STEP_START_FORMATS } from "../formats/ci-services.ts";
import { combineFormats } from "../formats/format.ts";

const STEP_FAILURE = combineFormats(STEP_FAILURE_FORMATS);
const STEP_START = combineFormats(STEP_START_FORMATS);
/** A step of an image build. Its later lines start with the same number. */
const BUILD_STEP = /^#\d+ /;

/** The indices of the line that starts a step and of its last failure message. */
export type FailedStep = [startIndex: number, failureIndex: number];

/** Returns the failed steps of a CI log, in order. The other lines are set-up and clean-up. */
export function findFailedSteps(lines: readonly Line[]): FailedStep[] {
  const steps: FailedStep[] = [];
  let startIndex = 0;
  lines.forEach(({ text, kind }, index) => {
    if (kind !== "error") {
      if (text.length < 400 && STEP_START.test(text)) startIndex = index;
    } else if (STEP_FAILURE.test(text)) {
      if (steps.at(-1)?.[0] === startIndex) steps.pop();
      steps.push([startIndex, index]);
    }
  });
  return steps;
}

/** Links each error of an image build, whose steps run concurrently, to the line that names its step. */
export function linkBuildSteps(lines: readonly Line[]): void {
  const steps = new Map<string, Line>();
  for (const line of lines) {
    const prefix = line.text[0] === "#" ? BUILD_STEP.exec(line.text)?.[0] : undefined;
    if (prefix === undefined) continue;
    if (line.text[prefix.length] === "[") steps.set(prefix, line);
    else if (line.kind === "error" && !line.heading) annotateLine(line, { heading: steps.get(prefix) });
  }
}
