import { describe, expect, test } from "bun:test";
import { buildHostileOutput, HOSTILE_OUTPUTS } from "./hostile-outputs.ts";
import { BUDGET, reduceOutput, reduceStream } from "./support.ts";

const collapseWhitespace = (text) => text.replace(/[ \t|,]+/g, " ").trim();

describe.each(Object.entries(HOSTILE_OUTPUTS))("%s", (_name, hostile) => {
  const { command, also = [] } = hostile;

  test("at 2 KB every distinct line is shown", () => {
    const { output } = buildHostileOutput(hostile, 2000);
    const { text } = reduceOutput(output, { command });
    const shownLines = new Set(Bun.stripANSI(text).split(/[\r\n]+/));
    expect(
      Bun.stripANSI(output)
        .split(/[\r\n]+/)
        .filter((line) => !shownLines.has(line)),
    ).toEqual([]);
  });

  test.each([30_000, 200_000])("at %d bytes the special line is shown", (byteCount) => {
    const { output, specialLine } = buildHostileOutput(hostile, byteCount);
    const { text } = reduceOutput(output, { command });
    for (const expected of [specialLine, ...also])
      expect(collapseWhitespace(text)).toContain(collapseWhitespace(expected));
    expect(text.length).toBeLessThanOrEqual(BUDGET);
  });

  test("the special line is shown when 200 KB arrive in 100 chunks", () => {
    const { output, specialLine } = buildHostileOutput(hostile, 200_000);
    const lines = output.split(/(?<=\n|\r(?!\n))/);
    const size = Math.ceil(lines.length / 100);
    const chunks = Array.from({ length: 100 }, (_, index) => lines.slice(index * size, (index + 1) * size).join(""));
    const text = reduceStream(chunks, { command, isForced: (index) => index % 30 === 0 }).join("");
    expect(collapseWhitespace(Bun.stripANSI(text))).toContain(collapseWhitespace(specialLine));
    expect(text.length).toBeLessThanOrEqual(BUDGET * 1.1);
  });
});
