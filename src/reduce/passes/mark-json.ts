import { parseJson } from "../analysis/json.ts";
import { MAX_OUTLINE_CHARS, outlineJson } from "../analysis/json-outline.ts";
import { annotateLine, countVisibleChars, type Line, replaceRange } from "../document.ts";
import type { Pass } from "../pass.ts";

/** Marks the JSON documents among other lines as data, and outlines those that alone exceed the budget. */
export default {
  name: "mark-json",
  lossless: true,
  run(document, { budgetChars }) {
    for (let index = 0; index < document.lines.length; index++) {
      let block = findJsonBlock(document.lines, index);
      const value = block && parseJson(block.map(({ text }) => text).join("\n"));
      if (!block || value === undefined) continue;
      if (countVisibleChars(block) > budgetChars) {
        const outline = outlineJson(value, block, budgetChars);
        replaceRange(document, index, index + block.length, outline);
        block = outline;
      } else for (const line of block) annotateLine(line, { kind: "data", role: "json" });
      index += block.length - 1;
    }
  },
} satisfies Pass;

/** Returns one long line, or the lines from a bracket in the first column to the next unindented line. */
function findJsonBlock(lines: readonly Line[], start: number): Line[] | undefined {
  const line = lines[start] as Line;
  if (line.kind === "data" || (line.text[0] !== "{" && line.text[0] !== "[")) return undefined;
  if (line.text.length > 2) return line.text.length > MAX_OUTLINE_CHARS ? [line] : undefined;
  let end = start + 1;
  while (/^\s/.test(lines[end]?.text ?? "")) end++;
  return lines.slice(start, end + 1);
}
