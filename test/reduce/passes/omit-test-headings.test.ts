import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test("a suite with only passing tests goes, and a test file's name stays", () => {
  const createFile = (index) =>
    `\ntest/${createWord(index)}.test.js\n  suite ${index}\n${buildLines(9, (n) => `    ✓ adds item ${n} to the basket`)}`;
  const { text } = reduceOutput(`${buildLines(9, createFile)}81 passing\n`);
  expect(text).not.toContain("suite");
  expect(text.match(/\.test\.js$/gm)).toHaveLength(9);
});

test("the name of a passing test goes, and a failing test's name and a harness's comment stay", () => {
  const createTest = (index) =>
    `# ${createWord(index)} ${createWord(index + 40)}\n${index === 9 ? "not ok" : "ok"} ${index + 1} equal`;
  const comment = "# cannot reach the store, using a stub\nok 31 equal\n";
  const { text } = reduceOutput(`${buildLines(60, createTest)}${comment}${buildLines(9, createTest)}# tests 70\n`);
  expect(text).toContain(`${createTest(9)}\n`);
  expect(text).toContain("# cannot reach the store");
  expect(text).not.toContain(createWord(20));
});
