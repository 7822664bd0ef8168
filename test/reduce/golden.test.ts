// Pins what the model reads of every case. `bun run golden` rewrites the expected.txt files.
import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { buildRequest, CASE_DIRECTORIES, findLostFacts, loadCases, normalizeOriginalPath } from "../support/measure.ts";
import { createSandbox } from "../support/pith.ts";
import { countTokens } from "../support/tokens.ts";

const sandbox = createSandbox();
const cases = CASE_DIRECTORIES.flatMap((directory) => loadCases(directory));

test.each(cases.map((testCase) => [testCase.name, testCase]))("%s", async (_name, testCase) => {
  const { inlineText, rawRef } = JSON.parse(
    (await sandbox.pith(["reduce-json"], { stdin: buildRequest(testCase) })).stdout,
  );
  const actual = normalizeOriginalPath(inlineText, rawRef?.path);
  if (process.env.UPDATE_GOLDEN) writeFileSync(testCase.expectedPath, actual);
  expect(actual).toBe(readFileSync(testCase.expectedPath, "utf8"));
  expect(rawRef ? readFileSync(rawRef.path, "utf8") : inlineText).toBe(testCase.output);
  expect(findLostFacts(testCase, inlineText)).toEqual([]);
  if (testCase.maxSize) {
    expect(countTokens(actual) / countTokens(testCase.output)).toBeLessThanOrEqual(testCase.maxSize);
  }
});
