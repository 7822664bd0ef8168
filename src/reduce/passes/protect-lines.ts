import { getEchoedLines } from "../../source/command.ts";
import { annotateLine, type Line } from "../document.ts";
import type { Pass, PassContext } from "../pass.ts";

const MAX_SEPARATOR_COUNT = 50;

/** Protects the last line, a prompt, the remainder of a line that was emitted in part, and what `echo` printed. */
export default {
  name: "protect-lines",
  lossless: true,
  run({ lines }, context) {
    const boundaryLines = [context.stream?.resumesLine ? lines[0] : undefined, findLatestLine(lines, context)];
    for (const line of boundaryLines) if (line && line.kind !== "data") annotateLine(line, { isProtected: true });

    const literals = getEchoedLines(context.command);
    const echoed = literals.size > 0 ? lines.filter(({ text, kind }) => kind !== "data" && literals.has(text)) : [];
    // A literal that a loop prints many times is an ordinary repeat.
    for (const sameText of Map.groupBy(echoed, ({ text }) => text).values()) {
      if (sameText.length <= MAX_SEPARATOR_COUNT)
        for (const line of sameText) annotateLine(line, { isProtected: true });
    }
  },
} satisfies Pass;

function findLatestLine(lines: readonly Line[], { chunk, isFinal, stream }: PassContext): Line | undefined {
  if (!isFinal && !chunk.endsLine) return lines.at(-1);
  return isFinal || stream?.showsLatestLine ? lines.findLast(({ text }) => text.trim() !== "") : undefined;
}
