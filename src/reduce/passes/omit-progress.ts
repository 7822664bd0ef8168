import { splitIntoGroups } from "../../system/collections.ts";
import { getLineContent } from "../analysis/classify.ts";
import { countVisibleChars, isVisible, type Line, omitLines } from "../document.ts";
import { combineFormats } from "../formats/format.ts";
import { PROGRESS_FORMATS } from "../formats/progress.ts";
import type { Pass } from "../pass.ts";

const PROGRESS = combineFormats(PROGRESS_FORMATS);
/** A test runner's row of one mark for each test. */
const TEST_MARKS = /^[.sxuFESI*]{20,}(?: +\d+ \/ \d+ \( *\d+%\))?$/;
/** A bar, a bracketed percentage or a fraction. The text before it is the task's name. */
const INDICATOR = /[[|]?[━█▓#=>]{2}|\[ *\d+%\]|\d+(?:\.\d+)?% ?[|[]|\[[ .-]{8}|[[(]?\d+\/\d+/;
/** The quantities of a progress display: percentages, fractions, sizes, rates and times. */
const QUANTITY = /[\d.]+ ?(?:%|[kKMG]i?B?(?:\/s)?\b|B(?:\/s)?\b|(?:it\/s|s\/it|ms|s)\b)|\d+(?:[:/]\d+)+/g;
const MIN_SERIES_LENGTH = 4;
/** Less progress than both of these is what a short run has to report. */
const MIN_PROGRESS = { lineCount: 4, charCount: 150 };

/** Omits the progress lines of known tools, and all but the last state of a progress bar. */
export default {
  name: "omit-progress",
  lossless: false,
  run(document, { stream }) {
    const progress: Line[] = [];
    const candidates: Line[] = [];
    document.lines.forEach((line, index) => {
      // The step that was under way may be the only indication of where an error came from.
      if (line.kind !== "plain" || !isVisible(line) || document.lines[index + 1]?.kind === "error") return;
      const content = getLineContent(line.text).trim();
      if (PROGRESS.test(content) || (document.isTestRun && TEST_MARKS.test(content))) progress.push(line);
      else if (content.includes("%") && INDICATOR.test(content)) candidates.push(line);
    });
    const lines = [...progress, ...splitIntoGroups(candidates, getTaskName).flatMap(findSupersededStates)];
    if (stream || lines.length >= MIN_PROGRESS.lineCount || countVisibleChars(lines) > MIN_PROGRESS.charCount) {
      omitLines(document, lines, { reason: "progress", label: "progress" });
    }
  },
} satisfies Pass;

function getTaskName({ text }: Line): string {
  return text
    .slice(0, text.search(INDICATOR))
    .replace(/ *[\d.]+% *$/, "")
    .trimEnd();
}

/** If the percentage of `states` rises, returns those before the last that report nothing else. */
function findSupersededStates(states: readonly Line[]): Line[] {
  if (states.length < MIN_SERIES_LENGTH) return [];
  const name = getTaskName(states[0] as Line);
  const percentages = states.map(({ text }) => Number(/([\d.]+)%/.exec(text)?.[1]));
  const isRising = percentages.every((value, index) => index === 0 || value >= (percentages[index - 1] as number));
  if (!isRising || percentages[0] === percentages.at(-1)) return [];
  const getMessage = ({ text }: Line): string =>
    text
      .slice(name.length)
      .replace(QUANTITY, "")
      .replace(/[^\p{L}\d]+/gu, "");
  const usualMessage = getMessage(states[0] as Line);
  // After "reading sources... [ 5%]", only the name of the current item follows.
  const namesItem = ({ text }: Line): boolean => name.endsWith("...") && /%\] \S+\s*$/.test(text);
  return states.slice(0, -1).filter((line) => namesItem(line) || getMessage(line) === usualMessage);
}
