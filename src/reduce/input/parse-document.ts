import { createDocument, createGap, createLine, createNote, type Document, type Line } from "../document.ts";
import { formatPartialMarker } from "../render/markers.ts";
import { getCiTimestampLength, hasCiTimestamps, stripCiTimestamps } from "./ci-timestamps.ts";
import type { Excerpt } from "./excerpt.ts";
import { splitFrames, stripEscapes } from "./terminal.ts";

/** The characters shown from each end of a line that the sampler truncated. */
const TRUNCATED_LINE = { startChars: 600, endChars: 400 };

/**
 * Splits `excerpts` into lines without colour, redrawn frames or CI timestamps, with a gap for the lines between two
 * excerpts. With `keepsFrames`, no frame is dropped.
 */
export function parseDocument(excerpts: readonly Excerpt[], firstLineNumber: number, keepsFrames = false): Document {
  const lines: Line[] = [];
  const redrawn: Line[] = [];
  let nextNumber = firstLineNumber;
  for (const { text, lineIndex, isTruncated } of excerpts) {
    const stripped = stripEscapes(text);
    // A carriage return within a diff is content.
    const splitsFrames = !keepsFrames && !stripped.includes("\n@@ -");
    const hasFrames = stripped.includes("\r") || stripped.includes("\b");
    const texts = stripped.split("\n");
    if (text === "" || text.endsWith("\n")) texts.pop();
    let number = firstLineNumber + lineIndex;
    if (number > nextNumber) lines.push(createGap(nextNumber, number - 1));
    for (const lineText of texts) {
      if (number >= nextNumber) {
        const content = hasFrames && lineText.endsWith("\r") ? lineText.slice(0, -1) : lineText;
        if (isTruncated) lines.push(createLine(joinLineEnds(content, number), number));
        else if (!hasFrames || !splitsFrames || !/[\r\b]/.test(content)) lines.push(createLine(content, number));
        else if (appendFrames(lines, content, number)) redrawn.push(lines.at(-1) as Line);
        nextNumber = number + 1;
      }
      number++;
    }
  }
  const isCiLog = hasCiTimestamps(lines);
  if (isCiLog) stripCiTimestamps(lines);
  const [first, last] = [redrawn[0], redrawn.at(-1)];
  if (first && last) {
    const note = createNote(formatPartialMarker("redrawn progress", first.first, last.last), redrawn);
    lines.splice(
      lines.findIndex((line) => line.first === first.first),
      0,
      note,
    );
  }
  return createDocument(lines, isCiLog);
}

/** Returns whether frames were dropped. */
function appendFrames(lines: Line[], text: string, number: number): boolean {
  const timestamp = text.slice(0, getCiTimestampLength(text));
  const { rows, hasDroppedFrames } = splitFrames(text.slice(timestamp.length));
  for (const row of rows) lines.push(createLine(timestamp + row, number));
  return hasDroppedFrames;
}

function joinLineEnds(text: string, number: number): string {
  const { startChars, endChars } = TRUNCATED_LINE;
  const end = text.slice(startChars).slice(-endChars);
  return (text.slice(0, startChars) + formatPartialMarker("text", number, number) + end).toWellFormed();
}
