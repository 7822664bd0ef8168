import { runsBuild } from "../../source/build-command.ts";
import { fitToBudget } from "../budget/fit.ts";
import { MIN_SHOWN_SCORE, scoreLines } from "../budget/score.ts";
import { countVisibleChars, isErrorOrWarning, isVisibleText, type Line } from "../document.ts";
import { isInputOverBudget, type Pass, type PassContext } from "../pass.ts";
import { countRenderedChars } from "../render/render.ts";
import { summarizeSimilarLines } from "./summarize-similar.ts";

/** The characters for the lines of a successful build that report no problem. */
const ROUTINE_BUILD_CHARS = 2500;
/** How many lines above and below a warning may belong to it. */
const WARNING_EXTENT = { above: 2, below: 8 };

/** Returns whether the output is that of a build that succeeded, and is too long to be shown whole. */
export function isLongSuccessfulBuild(context: PassContext): boolean {
  return context.isFinal && context.exitCode === 0 && runsBuild(context.command) && isInputOverBudget(context);
}

/** Keeps the warnings of a long build that succeeded, and gives its other lines a small part of the budget. */
export default {
  name: "fit-successful-build",
  lossless: false,
  // A pipe may hide the build's exit status.
  appliesTo: ({ lines, isTestRun }, context) =>
    isLongSuccessfulBuild(context) && !isTestRun && !lines.some(({ kind }) => kind === "error"),
  run(document, context) {
    const reportChars = countVisibleChars([...findWarningLines(document.lines)]);
    const budgetChars = reportChars + ROUTINE_BUILD_CHARS;
    const fits = (): boolean => budgetChars >= context.budgetChars || countRenderedChars(document.lines) <= budgetChars;
    if (fits()) return;
    summarizeSimilarLines(document, budgetChars, (line) => !isErrorOrWarning(line));
    if (fits()) return;
    const warningLines = findWarningLines(document.lines);
    const candidates = document.lines.filter(isVisibleText);
    const scores = scoreLines(candidates, { isFinal: true, isRequired: (line) => warningLines.has(line) });
    fitToBudget(document, { candidates, scores, minScore: MIN_SHOWN_SCORE, budgetChars });
  },
} satisfies Pass;

function findWarningLines(allLines: readonly Line[]): Set<Line> {
  const lines = allLines.filter(isVisibleText);
  return new Set(
    lines.flatMap((line, index) =>
      isErrorOrWarning(line)
        ? lines.slice(Math.max(0, index - WARNING_EXTENT.above), index + WARNING_EXTENT.below + 1)
        : [],
    ),
  );
}
