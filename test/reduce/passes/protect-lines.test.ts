import { expect, test } from "bun:test";
import { buildLines, buildPassingTests, createWord, reduceOutput } from "../support.ts";

test("the last line stays, even if it is noise", () => {
  expect(reduceOutput(buildPassingTests(60)).text).toBe(
    `[pith: 59 passing tests, lines 1-59]\n(pass) basket > adds ${createWord(59)} [5.00ms]\n`,
  );
});

test("a separator that the command echoes stays", () => {
  const separator = "Compiling separator v1.0.0";
  const progress = buildLines(40, (index) => `Compiling ${createWord(index)} v1.0.0`);
  expect(
    reduceOutput(`${progress}${separator}\n${progress}done\n`, { command: `a; echo ${separator}; b` }).text,
  ).toContain(separator);
});
