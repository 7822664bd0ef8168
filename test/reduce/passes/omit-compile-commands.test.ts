import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

test("the first invocation with each set of flags stays", () => {
  const createCommand = (index) =>
    `gcc ${index === 20 ? "-O0" : "-O2"} -Wall -Wextra -c -o ${createWord(index)}.o ${createWord(index)}.c`;
  expect(reduceEmbedded(buildLines(30, createCommand)).match(/^gcc.*/gm)).toEqual([0, 20].map(createCommand));
});
