import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test("a search shows the project's own matches first, and counts the rest by file", () => {
  const buildMatches = (path, count) =>
    buildLines(count, (index) => `${path}:${index + 1}:use(${createWord(index)}, total)`);
  const { text } = reduceOutput(buildMatches("node_modules/a/index.js", 2000) + buildMatches("src/cart.ts", 30), {
    command: "grep -rn total .",
  });
  expect(text).toContain(`30:use(${createWord(29)}, total)\n`);
  expect(text).toEndWith("[pith: 2000 matches not shown, in node_modules/a/index.js 2000]\n");
});

test("a long match is truncated around the pattern", () => {
  const output = `dist/app.js:1:${"a();".repeat(5000)}needle(1);${"b();".repeat(5000)}\n`;
  expect(reduceOutput(output, { command: "grep -rn needle ." }).text).toMatch(
    /^dist\/app.js:1:a\(\).*\[pith: text cut from line 1\].*needle\(1\)/,
  );
});
