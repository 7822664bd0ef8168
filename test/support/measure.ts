// The measure that test/corpus/README.md defines.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const WINDOW_LINE_COUNT = 40;
/** A host shows this many characters from each end of a long output. */
const HOST_END_CHARS = 15_000;
const EXTRA_REQUEST_TOKENS = 3000;

/** The directories whose cases have an expected.txt. */
export const CASE_DIRECTORIES = ["corpus", "faults", "fixtures/outputs", "golden"].map((name) =>
  join(import.meta.dir, "..", name),
);

export function loadCases(directory = CASE_DIRECTORIES[0]) {
  return readdirSync(directory)
    .filter((name) => existsSync(join(directory, name, "case.json")))
    .sort()
    .map((name) => ({
      name,
      expectedPath: join(directory, name, "expected.txt"),
      ...JSON.parse(readFileSync(join(directory, name, "case.json"), "utf8")),
      output: readFileSync(join(directory, name, "output.txt"), "utf8"),
    }));
}

export function buildRequest({ command, output, exitCode }) {
  return JSON.stringify({ toolName: "exec", command, combinedText: output, exitCode });
}

/** Replaces the random path of the saved original with a fixed one of the default length. */
export function normalizeOriginalPath(text, path) {
  return path ? text.replaceAll(path, "/tmp/pith-1000/499770/400854") : text;
}

const normalizeText = (text) => Bun.stripANSI(text).replace(/\s+/g, " ").trim();

/** Returns the facts, exact strings and implications of `testCase` that `result` lacks. */
export function findLostFacts({ facts, exact = [], implies = [], verbatim, output }, result) {
  if (verbatim) return result === output ? [] : ["verbatim"];
  const lines = result.split("\n").map(normalizeText);
  const joinWindow = (start, count) =>
    lines
      .slice(start, start + count)
      .filter(Boolean)
      .join(" ");
  const windows = lines.map((_, start) => joinWindow(start, WINDOW_LINE_COUNT));
  const isShown = (...atoms) => windows.some((window) => atoms.every((atom) => window.includes(normalizeText(atom))));
  return [
    ...facts.filter((atoms) => !isShown(...atoms)),
    ...exact.filter((text) => !result.includes(text)),
    ...implies.filter(([premise, conclusion]) => isShown(premise) && !isShown(conclusion)),
  ];
}

/** Returns the tokens of `text` after a host's cut, plus those of a second read if that lacks a fact. */
export function calculateCharge(testCase, text, countTokens) {
  const applyHostCut = (full) =>
    full.length > 2 * HOST_END_CHARS ? `${full.slice(0, HOST_END_CHARS)}\n${full.slice(-HOST_END_CHARS)}` : full;
  const shown = applyHostCut(text);
  const isComplete = findLostFacts(testCase, shown).length === 0;
  return countTokens(shown) + (isComplete ? 0 : countTokens(applyHostCut(testCase.output)) + EXTRA_REQUEST_TOKENS);
}
