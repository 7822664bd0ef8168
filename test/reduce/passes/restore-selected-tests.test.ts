import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

const buildRun = (count) =>
  `${buildLines(count, (index) => `=== RUN   Test${createWord(index)}\n--- PASS: Test${createWord(index)} (0.00s)`)}PASS\n`;

test.each([
  "go test -v -run Fee",
  "go test -v -run=Fee",
  "cargo test fee",
  "pytest -v a.py::Fee",
  "npx jest -t fee",
  "npm test -- --grep fee",
])("`%s` keeps the names of 40 tests", (command) => {
  expect(reduceOutput(buildRun(40), { command }).text.match(/--- PASS/g)).toHaveLength(40);
});

test.each([
  ["go test -v -run Fee", 200],
  ["go test -v", 40],
  ["cargo test -p fee", 40],
])("`%s` omits %d tests", (command, count) => {
  expect(reduceOutput(buildRun(count), { command }).text).not.toContain("--- PASS");
});
