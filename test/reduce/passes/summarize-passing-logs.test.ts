import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { getPropertyOptions } from "../../support/properties.ts";
import { buildLines, createWord, reduceOutput } from "../support.ts";

const buildGoTest = (index, message, verdict = "PASS") =>
  `=== RUN   Test${createWord(index)}\n    a_test.go:${index + 9}: ${message}\n--- ${verdict}: Test${createWord(index)} (0.00s)`;
const buildGoRun = (getMessage, count = 80) =>
  `${buildLines(count, (index) => buildGoTest(index, getMessage(index)))}PASS\n`;

test("a message that many passing tests print is summarised, and a rare value keeps its test", () => {
  const output = buildGoRun((index) => `seeded ${100 + index} rows, cache ${index === 41 ? "stale" : "warm"}`);
  const { text } = reduceOutput(output, { command: "go test -v ./..." });
  expect(text).toContain("[pith: 80 lines like the next; seeded: 100 to 179; cache: warm ×79, stale ×1]\n");
  expect(text).toContain(buildGoTest(41, "seeded 141 rows, cache stale"));
  expect(text.match(/seeded \d+ rows/g)).toHaveLength(4);
});

test("the values of a short table-driven test stay", () => {
  const output = buildGoRun((index) => `fee for case ${index} is ${index * 37}`, 40);
  expect(reduceOutput(output, { command: "go test -v" }).text.match(/fee for case/g)).toHaveLength(40);
});

test("a message that few tests print, or that a filter selected, stays", () => {
  const getMessage = (index) => (index % 10 === 0 ? `total is ${index * 7}` : `seeded ${index} rows`);
  expect(reduceOutput(buildGoRun(getMessage), { command: "go test -v" }).text.match(/total is/g)).toHaveLength(8);
  expect(reduceOutput(buildGoRun(getMessage), { command: "go test -v -run Cart" }).text.match(/seeded/g)).toHaveLength(
    72,
  );
});

test("in a parallel run with a failure, a line that any test may have printed stays", () => {
  const output = buildLines(
    40,
    (index) =>
      `=== RUN   Test${index}\n=== CONT  Test${index}\nslot ${index} taken${" by one of the workers".repeat(4)}\n--- PASS: Test${index} (0.00s)`,
  );
  const countShown = (ending) => reduceOutput(output + ending, { command: "go test -v" }).text.match(/^slot/gm).length;
  expect(countShown("--- FAIL: TestLast (0.00s)\n")).toBe(40);
  expect(countShown("PASS\n")).toBe(3);
});

const RUNNERS = {
  jest: (file, verdict, messages) =>
    `${verdict} ${file}\n  ● Console\n\n${messages.map((message) => `    console.log\n      ${message}\n\n      at log (${file}:3:9)\n\n`).join("")}`,
  "jest --verbose": (file, verdict, messages) =>
    `${messages.map((message) => `  console.log\n    ${message}\n\n      at log (${file}:3:9)\n\n`).join("")}${verdict} ${file}\n`,
  vitest: (file, verdict, messages) =>
    `${messages.map((message, index) => `stdout | ${file} > adds item ${index}\n${message}\n\n`).join("")} ${verdict === "PASS" ? "✓" : "❯"} ${file} (20 tests) 5ms\n`,
};

test.each(Object.keys(RUNNERS))(
  "%s: a failing file keeps its whole log, and so does a run within the budget",
  async (command) => {
    const buildRun = (fileCount, failingFile) =>
      Array.from({ length: fileCount }, (_, file) => {
        const messages = Array.from({ length: 20 }, (_, index) => `loaded the fixture with id ${file * 20 + index}.`);
        return RUNNERS[command](`${createWord(file)}.test.js`, file === failingFile ? "FAIL" : "PASS", messages);
      }).join("");
    expect(reduceOutput(buildRun(5, 0), { command }).text.match(/loaded the fixture/g)).toHaveLength(100);
    await fc.assert(
      fc.property(fc.integer({ min: 0, max: 19 }), (failingFile) => {
        const { text } = reduceOutput(buildRun(20, failingFile), { command });
        for (let index = 0; index < 20; index++) expect(text).toContain(`with id ${failingFile * 20 + index}.\n`);
        expect(text.match(/loaded the fixture/g).length).toBeLessThan(30);
        expect(text).not.toMatch(/● Console\n\n(?:PASS|FAIL)/);
      }),
      getPropertyOptions(10),
    );
  },
);

test("a Go test that failed or did not finish keeps its log, however usual", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 2, max: 78 }), fc.boolean(), (failing, hasVerdict) => {
      const output = buildLines(80, (index) =>
        buildGoTest(index, `seeded ${index} rows`, index === failing ? "FAIL" : "PASS"),
      );
      const { text } = reduceOutput(hasVerdict ? output : output.replace(/--- FAIL.*\n/, ""), {
        command: "go test -v",
      });
      expect(text).toContain(`Test${createWord(failing)}\n    a_test.go:${failing + 9}: seeded ${failing} rows\n`);
    }),
    getPropertyOptions(30),
  );
});
