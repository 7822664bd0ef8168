import { expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { BUILT_IN_RULES } from "../../src/rules/builtin.ts";
import { createRuleEngine } from "../../src/rules/engine.ts";
import { parseCommand } from "../../src/source/command.ts";
import { renderCase } from "../reduce/support.ts";
import { loadCases } from "../support/measure.ts";
import { ROOT } from "../support/pith.ts";
import { getPropertyOptions } from "../support/properties.ts";

const cases = loadCases(join(ROOT, "test/fixtures/outputs"));
const writtenCases = loadCases(join(ROOT, "test/golden"));

test.each(BUILT_IN_RULES.map(({ id }) => id))("%s shortens some golden case, beyond the general passes", (id) => {
  const { argv0 = ["git", "docker"], output: signatures = [] } = BUILT_IN_RULES.find((rule) => rule.id === id).match;
  const candidates = [...cases, ...writtenCases, ...loadCases()].filter(
    ({ command, output }) =>
      argv0.some((name) => command.includes(name)) || signatures.some((text) => `\n${output}`.includes(text)),
  );
  const isShorter = (testCase) =>
    renderCase(testCase).length < renderCase(testCase, undefined, [{ id, disabled: true }]).length - 20;
  expect(candidates.some(isShorter)).toBe(true);
});

const splitLines = ({ output }) => Bun.stripANSI(output).trimEnd().split(/\r?\n/);
const listFolds = (command, lines) =>
  Array.from(createRuleEngine(parseCommand(command)).evaluate(lines), (action) => action?.type === "omit");
const ruled = cases.filter((each) => listFolds(each.command, splitLines(each)).includes(true));

test("no built-in rule folds a stranger's error, wherever it lands", async () => {
  const errors = fc.constantFrom("Segmentation fault", "error: disk quota exceeded", "  Error: disk quota exceeded");
  await fc.assert(
    fc.property(fc.constantFrom(...ruled.map(({ name }) => name)), fc.nat(), errors, (name, place, error) => {
      const testCase = ruled.find((each) => each.name === name);
      const lines = splitLines(testCase);
      const at = place % (lines.length + 1);
      expect(listFolds(testCase.command, lines.toSpliced(at, 0, error))[at]).toBe(false);
    }),
    getPropertyOptions(2000),
  );
});

test("in `a; b`, nothing more of b is folded than when it runs alone", () => {
  const toolOf = ({ name }) => name.split("-")[0].replace("unzip", "zip");
  for (const second of cases) {
    const lines = splitLines(second);
    const alone = listFolds(second.command, lines);
    for (const first of ruled.filter((each) => toolOf(each) !== toolOf(second))) {
      const before = splitLines(first).slice(-60);
      const folds = listFolds(`${first.command}; ${second.command}`, [...before, ...lines]).slice(before.length);
      // Several tools speak TAP, and its passing tests are noise whoever prints them.
      const swallowed = lines.filter((line, at) => folds[at] && !alone[at] && !/^\s*(ok \d|1\.\.\d|$)/.test(line));
      expect([first.name, second.name, swallowed]).toEqual([first.name, second.name, []]);
    }
  }
});
