import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test("each file keeps its row, its order, and the fields in which it differs", () => {
  const createRow = (index) =>
    `-rw-r--r-- 1 ${index === 1 ? "bob" : "ann"} staff   ${index} Jan  ${index === 2 ? 9 : 2} 16:50 ${createWord(40 - index)}`;
  const rows = reduceOutput(buildLines(40, createRow), { command: "ls -lt" }).text.split("\n");
  expect(rows.slice(0, 4)).toEqual([
    "[pith: unless a row differs: 1 ann staff, Jan 2 16:50]",
    "-rw-r--r-- 0 qigz",
    "-rw-r--r-- 1 bob staff 1 qhqz",
    "-rw-r--r-- 2 Jan 9 16:50 qhzz",
  ]);
  expect(rows).toHaveLength(42);
});
