import { parseJson, startsLikeJson } from "../analysis/json.ts";
import { outlineJson } from "../analysis/json-outline.ts";
import { createLine, replaceRange } from "../document.ts";
import type { Pass } from "../pass.ts";

/** Replaces an output that is one JSON document past the budget with its outline. */
export default {
  name: "outline-json",
  lossless: false,
  appliesTo: (_, { chunk: { text = "" }, budgetChars }) => text.length > budgetChars && startsLikeJson(text),
  run(document, { chunk, firstLineNumber, budgetChars }) {
    // The chunk's text is complete even where the document has only samples of it.
    const value = parseJson(chunk.text ?? "");
    if (value === undefined) return;
    const source = createLine("", firstLineNumber, firstLineNumber + chunk.newlineCount - Number(chunk.endsLine));
    replaceRange(document, 0, document.lines.length, outlineJson(value, [source], budgetChars));
  },
} satisfies Pass;
