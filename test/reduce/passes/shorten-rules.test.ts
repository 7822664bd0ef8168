import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

const report = buildLines(9, (index) => `${"_ ".repeat(40)}\nframe ${createWord(index)}`);

test("a test runner's rules are shortened under a marker", () => {
  expect(reduceEmbedded(report, { command: "pytest" })).toStartWith(
    "[pith: padding cut from lines 63-79]\n_ _\nframe qgz\n",
  );
});

test("any other program's rules stay", () => {
  expect(reduceEmbedded(report)).toBe(report);
});
