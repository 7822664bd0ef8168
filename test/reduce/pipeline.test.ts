import { expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { UNCHANGED_REASONS } from "../../src/reduce/index.ts";
import { PASSES } from "../../src/reduce/pipeline.ts";
import { CASE_DIRECTORIES, loadCases } from "../support/measure.ts";
import { buildPassingTests, reduceOutput, renderCase } from "./support.ts";

const reducedCases = CASE_DIRECTORIES.flatMap((directory) => loadCases(directory))
  .filter(({ output, command, exitCode }) =>
    [undefined, UNCHANGED_REASONS.noSaving].includes(reduceOutput(output, { command, exitCode }).leftAlone),
  )
  .sort((a, b) => a.output.length - b.output.length)
  .map((testCase) => ({ ...testCase, rendered: renderCase(testCase, PASSES) }));

test.each(PASSES.map(({ name }) => name))("%s changes a golden case, and has a file and a test of its own", (name) => {
  const otherPasses = PASSES.filter((pass) => pass.name !== name);
  expect(reducedCases.some((testCase) => renderCase(testCase, otherPasses) !== testCase.rendered)).toBe(true);
  expect(existsSync(join(import.meta.dir, "passes", `${name}.test.ts`))).toBe(true);
});

test("every file in passes/ is in PASSES, under its own name", () => {
  const files = readdirSync(join(import.meta.dir, "../../src/reduce/passes"));
  expect(PASSES.map(({ name }) => `${name}.ts`).sort()).toEqual(files.sort());
});

test("a cut names the passes behind it", () => {
  const { cuts } = reduceOutput(`${buildPassingTests(60)}${"   Compiling fee v1.0.0\n".repeat(9)}done\n`);
  expect(cuts).toEqual([{ first: 1, last: 69, passNames: ["omit-passing-tests", "omit-progress"] }]);
});

test("a saving of less than 100 tokens is skipped", () => {
  const prose = "an explanation that fills the output, word by word ".repeat(30);
  expect(reduceOutput(`${buildPassingTests(10)}${prose}\n`).isChanged).toBe(false);
  expect(reduceOutput(`${buildPassingTests(20)}${prose}\n`).isChanged).toBe(true);
});
