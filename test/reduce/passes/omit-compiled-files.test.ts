import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

const buildListing = (sourceCount) =>
  buildLines(sourceCount, (index) => `shop/${createWord(index)}.py`) +
  buildLines(40, (index) => `shop/__pycache__/${createWord(index)}.cpython-312.pyc`);

test("bytecode files are omitted from a listing", () => {
  expect(reduceOutput(`${buildListing(40)}README\n`, { command: "find shop" }).text).toContain(
    "[pith: 40 compiled files, lines 41-80]",
  );
});

test("a search for them keeps them", () => {
  expect(reduceOutput(buildListing(0), { command: "find shop -name '*.pyc'" }).text).toContain(
    `${createWord(20)}.cpython-312.pyc`,
  );
});
