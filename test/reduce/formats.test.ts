import { expect, test } from "bun:test";

const modules = Object.values(import.meta.glob("../../src/reduce/formats/*.ts", { eager: true }));
const rows = modules
  .flatMap((module) => Object.entries(module))
  // The rows of TEST_BLOCK_FORMATS have two patterns, and list.test.ts checks them.
  .filter(([name, table]) => Array.isArray(table) && name !== "TEST_BLOCK_FORMATS")
  .flatMap(([name, table]) => table.map((row) => [name, row.tools, row]));

test.each(rows)("%s: the row for %s matches its example", (_name, _tools, { pattern, example }) => {
  expect(example).toMatch(pattern);
  // `combineFormats` joins only the sources.
  expect(pattern.flags).toBe("");
});
