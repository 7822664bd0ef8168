import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

test("a step that counts is progress, whatever its item", () => {
  const shown = reduceEmbedded(
    buildLines(30, (index) => `reading sources... [${String(index).padStart(3)}%] ${createWord(index)}`),
  );
  expect(shown).toBe(`[pith: 29 lines of progress, lines 63-91]\nreading sources... [ 29%] ${createWord(29)}\n`);
});

test("a bar keeps its last state, and any that says something else", () => {
  const createState = (index) =>
    `upload [${"#".repeat(2 + index).padEnd(40)}] ${index * 2}% 1.${index} MB/s${index === 9 ? " retrying" : ""}`;
  expect(reduceEmbedded(buildLines(30, createState)).match(/^upload.*/gm)).toEqual([9, 29].map(createState));
});

test.each([
  ["a verb", (index) => `Building index for shard ${index}`],
  ["a rate", (index) => `link ${index} sustained ${index}.5 MB/s`],
  ["a chart", (index) => `bucket ${index} [${"#".repeat(2 + index)}] ${index}%`],
  ["a bar with a metric", (index) => `train [${"#".repeat(2 + index)}] ${index}% loss=0.${99 - index}`],
])("%s is not progress", (_name, createLine) => {
  expect(reduceEmbedded(buildLines(30, createLine))).toBe(buildLines(30, createLine));
});

test("the step before an error stays", () => {
  expect(
    reduceEmbedded(`${buildLines(30, (index) => `   Compiling ${createWord(index)} v1.0.0`)}error: linking failed\n`),
  ).toContain(`${createWord(29)} v1.0.0\nerror:`);
});
