// biome-ignore-all lint/suspicious/noControlCharactersInRegex: this module interprets control characters

/** No alternative matches a newline, so line numbers are preserved. */
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[()][0-B]|[78=>Mc])/g;
/** Moves the cursor to the first column, as a carriage return does. */
const CURSOR_TO_START = /\x1b\[(?:[01]?G|\d{2,4}D)/g;
/** A percentage, a fraction or a transfer's clock. */
const PROGRESS_VALUE = /(\d+(?:\.\d+)?) ?%|(?<![\d/])(\d+)\/\d+(?![\d/])|\d:\d\d:\d\d +\d|--:--/;
/** A single counter among words, as in "Processed 300 rows". */
const SINGLE_COUNTER = /^(?=.*[A-Za-z]{3})\D*(\d+)\D*$/;
const FAILURE_WORD = /\b(?:error|fail|fatal|warn)/i;
const DELIMITED_ROW = /\S[,;\t]\S.*[,;\t]|^[^\s,;]+[,;\t]\S/;

export function stripEscapes(text: string): string {
  return text.includes("\x1b") ? text.replace(CURSOR_TO_START, "\r").replace(ESCAPE_SEQUENCE, "") : text;
}

/**
 * Splits a line at its carriage returns, and drops each frame that a later one redraws. Any other segment is kept as a
 * row, since some programs end rows with a carriage return alone.
 */
export function splitFrames(text: string): { rows: string[]; hasDroppedFrames: boolean } {
  const frames = text
    .split("\r")
    .map((frame) => (frame.includes("\b") ? applyBackspaces(frame) : frame))
    .filter((frame) => frame.trim() !== "");
  const rows: string[] = [];
  const signatures = frames.map(getFrameSignature);
  for (let start = 0, end = 1; start < frames.length; start = end++) {
    while (end < frames.length && continuesSignature(signatures[end - 1] as string, signatures[end] as string)) end++;
    const series = frames.slice(start, end);
    for (const frame of isRedrawSeries(series) ? series.slice(-1) : series) rows.push(frame);
  }
  return { rows: rows.length > 0 ? rows : [""], hasDroppedFrames: rows.length < frames.length };
}

/** Returns the frame's words, without the units and placeholders that change as a transfer proceeds. */
function getFrameSignature(frame: string): string {
  return frame.replace(/[\d?] ?(?:[kKMG]i?B?|B|[hms]|it)\b(?:\/\w+)?|[^A-Za-z\u00c0-\u1fff\u3040-\ud7ff]/g, "");
}

/** A bar may gain a field as it advances, such as a loss after the first step. */
function continuesSignature(previous: string, next: string): boolean {
  return next === previous || (previous !== "" && next.startsWith(previous));
}

/** Frames redraw each other if their progress value never decreases, or if only a spinner differs. */
function isRedrawSeries(frames: readonly string[]): boolean {
  let previous = 0;
  return frames.every((frame) => {
    if (FAILURE_WORD.test(frame) || DELIMITED_ROW.test(frame)) return false;
    // A number before the progress value names an item, so the frames are different rows.
    if (getLabel(frame) !== getLabel(frames[0] as string)) return false;
    const match = PROGRESS_VALUE.exec(frame) ?? SINGLE_COUNTER.exec(frame);
    if (!match) return /^\s*[|/\\\u2800-\u28ff-]|[|/\\\u2800-\u28ff.-]\s*$/.test(frame) && !/\d/.test(frame);
    const value = Number(match[1] ?? match[2] ?? previous);
    // A bar that restarts belongs to the next task.
    const isAdvancing = value >= previous || value === 0;
    previous = value;
    return isAdvancing;
  });
}

function getLabel(frame: string): string {
  const prefix = frame.slice(0, Math.max(0, frame.search(/[\d.]+ ?%/)));
  return prefix.replace(/[\d.]+ ?[kKMG]i?B?\b|\d+(?:[/:]\d+)+|\D/g, "");
}

function applyBackspaces(text: string): string {
  const characters: string[] = [];
  for (const character of text) {
    if (character === "\b") characters.pop();
    else characters.push(character);
  }
  return characters.join("");
}
