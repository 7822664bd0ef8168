import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput, reduceStream } from "../support.ts";

/** The lines have no shape in common, so no summary can stand for them. */
const buildSteps = (count, start = 0) =>
  buildLines(count, (line) =>
    Array.from({ length: 3 + (line % 7) }, (_, word) => createWord((start + line) * 10 + word)).join(" "),
  );
const buildWarning = (index) => `src/a.c:${index + 1}:5: warning: ${createWord(index)} shadows a global\n`;
const output = `${Array.from({ length: 20 }, (_, index) => buildSteps(60, index * 60) + buildWarning(index)).join("")}Built shop\n`;

test("a long successful build keeps every warning and its ending, and leaves most of the budget unused", () => {
  const { text } = reduceOutput(output, { command: "make -j8", exitCode: 0 });
  for (let index = 0; index < 20; index++) expect(text).toContain(buildWarning(index));
  expect(text).toEndWith("Built shop\n");
  expect(text.length).toBeLessThan(13_000);
  expect(reduceOutput(buildSteps(1200), { command: "npm run build", exitCode: 0 }).text.length).toBeLessThan(2600);
});

test.each([
  ["make", 2],
  ["make report", 0],
  ["make -n", 0],
  ["make && ./shop", 0],
  ["./export.sh", 0],
])("`%s` with exit code %d gets the whole budget", (command, exitCode) => {
  expect(reduceOutput(buildSteps(1200), { command, exitCode }).text.length).toBeGreaterThan(15_000);
});

test("an error gets the whole budget even if a pipe hid the exit status", () => {
  const failure = `${buildSteps(1200)}make: *** [all] Error 2\n`;
  expect(reduceOutput(failure, { command: "make 2>&1 | tee log", exitCode: 0 }).text.length).toBeGreaterThan(15_000);
});

test("a build that fits the budget stays whole", () => {
  expect(reduceOutput(buildSteps(200), { command: "make", exitCode: 0 }).isChanged).toBe(false);
});

test("a slow build that succeeds does not end with the lines that it held back", () => {
  const chunks = [buildSteps(600), buildSteps(600, 600), "Built shop\n"];
  const getEndingChars = (exitCode) => reduceStream(chunks, { command: "make", exitCode }).at(-1).length;
  expect(getEndingChars(0)).toBeLessThan(1500);
  expect(getEndingChars(2)).toBeGreaterThan(8000);
});
