import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

const details = buildLines(9, (index) => `  field ${createWord(index)} differs from the stored one`);

test("a report that a retry prints again is omitted", () => {
  expect(reduceEmbedded(`FAIL cart\n${details}retrying\nFAIL cart\n${details}`)).toBe(
    `FAIL cart\n${details}retrying\n[pith: 10 lines of a report shown above, lines 74-83]\n`,
  );
});

test("the same details of another test stay", () => {
  const output = `FAIL cart\n${details}FAIL fee\n${details}`;
  expect(reduceEmbedded(output)).toBe(output);
});
