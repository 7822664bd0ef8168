import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded, reduceOutput } from "../support.ts";

test("hunks stay byte for byte", () => {
  const diff = `--- a/a.txt\n+++ b/a.txt\n@@ -0,0 +1,60 @@\n${buildLines(60, () => "+  ✓ the same line   \r")}`;
  expect(reduceEmbedded(diff)).toBe(diff);
});

test("a carriage return within a hunk's line stays", () => {
  const diff = "--- a/a.txt\n+++ b/a.txt\n@@ -0,0 +1,2 @@\n+one\rtwo\n+10%\r20%\n";
  expect(reduceEmbedded(diff)).toBe(diff);
});

test("past the budget every file keeps its name", () => {
  const createDiff = (index) =>
    `diff --git a/${createWord(index)} b/${createWord(index)}\n--- a/x\n+++ b/x\n@@ -0,0 +1,200 @@\n${buildLines(200, (n) => `+line ${n} of the file`)}`;
  expect(reduceOutput(buildLines(20, createDiff), { command: "git diff" }).text.match(/^diff --git/gm)).toHaveLength(
    20,
  );
});
