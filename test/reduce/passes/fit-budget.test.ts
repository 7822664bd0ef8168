import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

const buildProse = (start) =>
  buildLines(1500, (index) =>
    Array.from({ length: 2 + (index % 7) }, (_, n) => createWord(start + index * 9 + n)).join(" "),
  );

test("an error in the middle stays, with its context and the ending", () => {
  const report = "loading the tariffs\nTypeError: rate is undefined\n  for the northern zone\n";
  const { text } = reduceOutput(`${buildProse(0)}${report}${buildProse(20_000)}the end\n`, { budget: 2000 });
  expect(text).toContain(report);
  expect(text).toEndWith("the end\n");
});

test("a CI log shows its failed step, not the clean-up after it", () => {
  const failedStep =
    "##[group]Run make docs\n##[endgroup]\nthe page on tariffs has no title\n##[error]Process completed with exit code 2.\n";
  const { text } = reduceOutput(`${buildProse(0)}${failedStep}Post job cleanup.\n${buildProse(20_000)}`);
  expect(text).toContain(failedStep);
  expect(text.length).toBeLessThan(3000);
});

test("a marker counts the errors that it hides", () => {
  const errors = buildProse(0).replace(/^(?=.)/gm, "error: ");
  expect(reduceOutput(errors, { budget: 2000 }).text).toMatch(/\[pith: (\d+) lines cut, \1 with errors, lines /);
});
