import { UserError } from "../../system/errors.ts";
import type { Paragraph } from "../contract/index.ts";
import type { Editor, Owner } from "./editor.ts";
import { appendBlock, detectLineEnding, removeBlock, spliceText } from "./text.ts";

export const paragraphEditor: Editor<Paragraph> = {
  entries: (text, _, owner) =>
    new Map(findParagraphs(text, owner).map(({ start, end }, index) => [String(index), text.slice(start, end)])),

  write(text, file, owner) {
    const [begin, end] = getMarkers(owner);
    const lines = [begin, ...file.text.split("\n"), end];
    const [first, ...copies] = findParagraphs(text, owner);
    if (!first) return appendBlock(text, lines);
    const eol = detectLineEnding(text.slice(first.start));
    return spliceText(removeParagraphs(text, copies), first.start, first.end, lines.join(eol));
  },

  remove: (text, _, owner) => removeParagraphs(text, findParagraphs(text, owner)),
};

interface Range {
  start: number;
  end: number;
}

function getMarkers({ host }: Owner): [string, string] {
  return [`<!-- pith:${host} begin -->`, `<!-- pith:${host} end -->`];
}

function findParagraphs(text: string, owner: Owner): Range[] {
  const [begin, end] = getMarkers(owner);
  const found = [...text.matchAll(new RegExp(`^(${RegExp.escape(begin)}|${RegExp.escape(end)})[ \\t]*$`, "gm"))];
  const ranges: Range[] = [];
  for (let index = 0; index < found.length; index += 2) {
    const [opening, closing] = [found[index], found[index + 1]];
    if (opening?.[1] !== begin || closing?.[1] !== end) {
      throw new UserError(`the lines ${begin} and ${end} do not pair up, so pith cannot tell which text is its own`);
    }
    ranges.push({ start: opening.index, end: closing.index + end.length });
  }
  return ranges;
}

function removeParagraphs(text: string, ranges: Range[]): string {
  return ranges.reduceRight((rest, { start, end }) => removeBlock(rest, start, end), text);
}
