import { isDiagnosticContext, parseDiagnostic } from "../analysis/diagnostics.ts";
import { annotateLine, getIndent, isVisible, type Line, omitBlock } from "../document.ts";
import type { Pass } from "../pass.ts";

const COMPILER_MESSAGE = /^\S+:\d+(?::\d+)?: (?:(?:fatal )?error|warning|\w+Warning): /;

/** Omits a diagnostic that was printed before with the same location and notes, as for each file that includes a header. */
export default {
  name: "omit-repeated-diagnostics",
  lossless: false,
  run(document) {
    const { lines } = document;
    const seenTexts = new Set<string>();
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index] as Line;
      if ((line.kind !== "error" && line.kind !== "warning") || !isVisible(line) || !COMPILER_MESSAGE.test(line.text))
        continue;
      let end = index + 1 + (parseDiagnostic(lines, index)?.body.length ?? 0);
      while (isNoteLine(lines[end], lines[end - 1] as Line)) end++;
      const text = lines.slice(index, end).reduce((joined, each) => `${joined}\n${each.text}`, "");
      if (seenTexts.has(text)) {
        let start = index;
        while (start > 0 && isDiagnosticContext(lines[start - 1] as Line)) start--;
        const block = lines.slice(start, end);
        for (const each of block) annotateLine(each, { itemCount: Number(each === line) });
        omitBlock(document, block, { reason: "duplicate", label: "repeats of a diagnostic above", isCountable: true });
      }
      seenTexts.add(text);
      index = end - 1;
    }
  },
} satisfies Pass;

function isNoteLine(line: Line | undefined, previous: Line): boolean {
  if (!line || isDiagnosticContext(line)) return false;
  const continuesNote = previous.text.includes(": note: ") || previous.kind === "source";
  return line.text.includes(": note: ") || (continuesNote && getIndent(line) > 0);
}
