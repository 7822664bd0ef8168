// Locates each reducible section in a list's output. A boundary that is uncertain yields no range, so the text stays.

import type { PrintedFile, Section } from "../../source/sections.ts";
import { runsTests } from "../../source/test-command.ts";
import { combineFormats } from "../formats/format.ts";
import { TEST_BLOCK_FORMATS } from "../formats/test-blocks.ts";
import { AMBIGUOUS_PASS_FORMATS, TEST_PASS_FORMATS } from "../formats/test-runners.ts";
import { stripEscapes } from "../input/terminal.ts";

const TEST_PASS = combineFormats([...TEST_PASS_FORMATS, ...AMBIGUOUS_PASS_FORMATS]);
/** The name of a file that may hold a tool's output. */
const TRANSCRIPT_NAME = /\.(?:log|out|txt|snap|golden|tap|md|rst)\b/;

/** The lines from index `start` up to `end`. */
interface LineRange {
  start: number;
  end: number;
}

export interface SectionRange extends LineRange {
  section: Section;
}

/** Returns the ranges of `lines` that are certain to be the output of a reducible section, in order. */
export function findReducibleRanges(sections: readonly Section[], lines: readonly string[]): SectionRange[] {
  const separatorIndices = findSeparators(sections, lines);
  const ranges: SectionRange[] = [];
  sections.forEach((section, index) => {
    if (section.isExact || section.command.programs.length === 0) return;
    const [previous, next] = [sections[index - 1], sections[index + 1]];
    const separators = separatorIndices.get(section) ?? [];
    // A separator may complete the last line of a file, so that line stays.
    const afterSeparator = separators[0] === undefined ? undefined : separators[0] + 1;
    const lineBound = index === 1 ? previous?.maxLineCount : undefined;
    const starts = previous ? [findFile(previous.lastFile, lines)?.end, afterSeparator, lineBound] : [0];
    let start = Math.min(...starts.map((each) => each ?? Number.POSITIVE_INFINITY));
    let end = next ? (findFile(next.firstFile, lines)?.start ?? separators.at(-1) ?? 0) : lines.length;
    const block = start > 0 || start >= end ? findTestBlock(section, sections, lines) : undefined;
    if (block) start = Math.min(start, block.start);
    // A host may append stderr to stdout, and so put the read before the block: its end alone proves nothing.
    if (block && end <= block.start) ({ start, end } = block);
    // The read may also print one error message.
    else if (next && end === 0 && section.usesOnlyStdout && index === sections.length - 2) {
      end = lines.length - next.maxLineCount - 1;
    }
    if (start < end && start >= (ranges.at(-1)?.end ?? 0)) ranges.push({ section, start, end });
  });
  return ranges;
}

/** Returns the line indices of the separators that occur exactly as often as the command prints them. */
function findSeparators(sections: readonly Section[], lines: readonly string[]): Map<Section, number[]> {
  const printed = sections.flatMap((section) => section.separators.map((text) => ({ section, text })));
  const indicesBySection = new Map<Section, number[]>();
  for (const [text, echoes] of Map.groupBy(printed, (each) => each.text)) {
    const matches = (line: string): boolean => line.trimEnd().endsWith(text.trimEnd());
    const indices = findIndices(lines, matches);
    if (indices.length !== echoes.length || isInPrintedFile(sections, matches)) continue;
    for (const [position, { section }] of echoes.entries()) {
      indicesBySection.getOrInsert(section, []).push(indices[position] as number);
    }
  }
  for (const indices of indicesBySection.values()) indices.sort((a, b) => a - b);
  return indicesBySection;
}

/** Returns the range of the file's text, if that occurs exactly once. */
function findFile(file: PrintedFile | undefined, lines: readonly string[]): LineRange | undefined {
  const fileText = file?.read();
  if (!fileText) return undefined;
  const output = lines.join("\n");
  const offset = output.indexOf(fileText.replace(/\n$/, ""));
  if (offset < 0 || output.includes(fileText.trimEnd(), offset + 1)) return undefined;
  const start = output.slice(0, offset).split("\n").length - 1;
  return { start, end: start + fileText.replace(/\n$/, "").split("\n").length };
}

/** Returns a test runner's block. One that has not ended extends to its latest passing test. */
function findTestBlock(
  section: Section,
  sections: readonly Section[],
  lines: readonly string[],
): LineRange | undefined {
  // With two runs, a block could span the read between them.
  const isOnlyRun = sections.every((each) => runsTests(each.command) === (each === section));
  if (!isOnlyRun || sections.some(mayPrintTranscript)) return undefined;
  const texts = lines.map((line) => stripEscapes(line).replace(/\r$/, ""));
  for (const { first, last, repeats } of TEST_BLOCK_FORMATS) {
    const starts = findIndices(texts, (text) => first.test(text));
    const start = starts[0];
    if (start === undefined) continue;
    const ends = findIndices(texts, (text) => last.test(text));
    if (!repeats && (starts.length > 1 || ends.length > 1)) return undefined;
    const isPass = (text: string): boolean => TEST_PASS.test(text.trimStart());
    const isEnd = ends.length > 0 ? (text: string) => last.test(text) : isPass;
    if (isInPrintedFile(sections, (text) => first.test(text) || isEnd(text))) return undefined;
    return { start, end: Math.max(start, texts.findLastIndex(isEnd)) + 1 };
  }
  return undefined;
}

/** Returns whether the section names a file that may hold a test run and that cannot be checked. */
function mayPrintTranscript({ isExact, command, files }: Section): boolean {
  const isChecked = (word: string): boolean => files.some((file) => file.path === word && file.read() !== undefined);
  const isUnchecked = (word: string): boolean => TRANSCRIPT_NAME.test(word) && !isChecked(word);
  return isExact && command.text.split(/[\s"';&|<>]+/).some(isUnchecked);
}

function isInPrintedFile(sections: readonly Section[], matches: (line: string) => boolean): boolean {
  return sections.some(({ files }) =>
    files.some((file) =>
      stripEscapes(file.read() ?? "")
        .split(/\r?\n/)
        .some(matches),
    ),
  );
}

function findIndices(lines: readonly string[], matches: (line: string) => boolean): number[] {
  return lines.flatMap((line, index) => (matches(line) ? index : []));
}
