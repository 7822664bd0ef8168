import { createNote, isVisible, type Line, replaceLines, setLineText } from "../document.ts";
import type { Pass } from "../pass.ts";
import { formatPartialMarker, MARKER_TOKENS } from "../render/markers.ts";
import { estimateTokens } from "../tokens.ts";

/** A horizontal rule, alone or around a title. */
const RULE = /([=_*#-])\1{11,}|([─━═⎯])\2{5,}|(_ )\3{9,}/g;
const MAY_HAVE_RULE = /^[=_*#─━═⎯-]{1,2}[ =_*#─━═⎯-]|[─━═⎯]$/;
/** The rule under a table's header shows the widths of its columns. */
const TABLE_RULE = /[=-][ |+]+[=-]{3}/;
/** The padding before a test runner's percentage. */
const PERCENTAGE_PADDING = / {2,}(?=\[ *\d+%\]$)/;
const SHORT_RULE_CHARS = 3;

/** Shortens the rules and the padding with which a test runner decorates its report. */
export default {
  name: "shorten-rules",
  lossless: false,
  appliesTo: ({ isTestRun, isCiLog }) => isTestRun || isCiLog,
  run(document) {
    const shortened = new Map<Line, string>();
    let savedTokens = 0;
    for (const line of document.lines) {
      const { text, kind } = line;
      if (!isVisible(line) || kind === "data" || kind === "source" || kind === "pointer") continue;
      const hasRule = MAY_HAVE_RULE.test(text) && !TABLE_RULE.test(text);
      if (!hasRule && !text.endsWith("%]")) continue;
      const short = hasRule
        ? text.replace(RULE, (rule) => rule.slice(0, SHORT_RULE_CHARS))
        : text.replace(PERCENTAGE_PADDING, " ");
      if (short === text) continue;
      shortened.set(line, short);
      // Tokenizers have no token for a run of this character, unlike for the others.
      savedTokens += text.includes("⎯")
        ? text.length - short.length
        : Math.max(1, estimateTokens(text) - estimateTokens(short));
    }
    if (savedTokens < 2 * MARKER_TOKENS) return;
    for (const [line, text] of shortened) setLineText(line, text);
    const lines = [...shortened.keys()];
    const [first, last] = [lines[0] as Line, lines.at(-1) as Line];
    replaceLines(
      document,
      new Map([[first, [createNote(formatPartialMarker("padding", first.first, last.last), lines), first]]]),
    );
  },
} satisfies Pass;
