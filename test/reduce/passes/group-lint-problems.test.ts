import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

test("each message is stated once, with every location", () => {
  const createFile = (index) =>
    `/app/src/${createWord(index)}.ts\n  1:2  error  Unexpected any value in this position  no-any\n`;
  expect(reduceEmbedded(buildLines(4, createFile))).toBe(
    "In /app/:\nerror Unexpected any value in this position no-any\n src/qgz.ts:1:2, src/qhz.ts:1:2, src/qiz.ts:1:2, src/qjz.ts:1:2\n",
  );
});
