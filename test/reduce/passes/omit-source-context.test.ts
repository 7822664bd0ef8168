import { expect, test } from "bun:test";
import { createWord, reduceEmbedded } from "../support.ts";

test("an excerpt keeps the line that it points at", () => {
  const createSource = (number) => `${number} | const ${createWord(number)} = basket.add(item, ${number});\n`;
  expect(
    reduceEmbedded(`  ${createSource(7)}  ${createSource(8)}> ${createSource(9)}    |       ^\n ${createSource(10)}`),
  ).toBe(`> ${createSource(9)}[pith: 4 lines of source context cut from lines 63-67]\n`);
});
