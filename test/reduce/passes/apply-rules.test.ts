import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

const createRule = (label, scope = "user") => ({
  id: "mine",
  scope,
  match: {},
  fold: [{ label, lines: "^  checked " }],
});
const output = `${buildLines(30, (index) => `\n# area ${createWord(index)}\n  checked the ${createWord(index)} and all of the many, many parts that it has, one by one, twice over`)}done\n`;

test("a label is only text", () => {
  const reduceWithLabel = (label) => reduceOutput(output, { rules: [createRule(label)] }).text;
  expect(reduceWithLabel("passing checks")).toBe(
    reduceWithLabel("checks").replaceAll("of checks", "of passing checks"),
  );
  expect(reduceWithLabel("passing checks").match(/^# area/gm)).toHaveLength(30);
});

const checks = `${buildLines(80, (index) => `  checked the ${createWord(index)} part`)}done\n`;

test("the marker of a project's rule says so", () => {
  expect(reduceOutput(checks, { rules: [createRule("checks", "project")] }).text).toBe(
    "[pith: 80 lines of checks by the project's rule mine, lines 1-80]\ndone\n",
  );
});

test.each([
  "grep -rh checked .",
  "make; rg checked",
  "make | grep checked",
  "git log -p",
  "find . -type f",
  "tail -n 90 app.log",
])("a project's rule does not cut `%s`", (command) => {
  expect(reduceOutput(checks, { command, rules: [createRule("checks", "project")] }).text).toContain(createWord(40));
});
