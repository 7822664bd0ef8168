import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

test("a compared value keeps its changes, and the fields that contain them", () => {
  const buildUnchanged = (start) =>
    buildLines(20, (index) => `      "${createWord(start + index)}": "a value that did not change",`);
  const value = `  {\n    "rates": {\n${buildUnchanged(0)}-     "tax": 1,\n+     "tax": 2,\n${buildUnchanged(20)}    },\n  }\n`;
  expect(reduceEmbedded(`error: not equal\n${value}`, { command: "bun test" })).toMatch(
    /"rates": \{\n\[pith: 16 unchanged lines, .*\n(?: .*\n){4}- +"tax": 1,\n\+ +"tax": 2,\n(?: .*\n){4}\[pith: \d+ unch/,
  );
});
