import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

test("a header's error is shown once, however many files include it", () => {
  const error = "cart.h:3:9: error: conflicting types for ‘total’, which was declared with two arguments\n";
  const note = "base.h:1:5: note: previous declaration of ‘total’ with the type ‘int(int, int)’ was here";
  const shown = reduceEmbedded(buildLines(5, (index) => `FAILED: ${createWord(index)}.o\n${error}${note}`));
  expect(shown.split(error)).toHaveLength(2);
  expect(shown.match(/^FAILED/gm)).toHaveLength(5);
});
