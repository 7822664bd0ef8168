import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

const createReport = (sign) => (index) =>
  `  ${sign} Console statement here.\n   ,-[src/${createWord(index)}.js:2:20]\n 2 | log(${index});\n  help: Delete it.\n`;

test("a warning that takes a paragraph is shown once", () => {
  expect(reduceEmbedded(`\n${buildLines(5, createReport("!"))}`)).toContain(
    `${createReport("!")(0)}  also at src/qhz.js:2:20, src/qiz.js:2:20, src/qjz.js:2:20, src/qkz.js:2:20\n`,
  );
});

test("an error's paragraph is shown every time", () => {
  expect(reduceEmbedded(`\n${buildLines(5, createReport("x"))}`).match(/,-\[src/g)).toHaveLength(5);
});
