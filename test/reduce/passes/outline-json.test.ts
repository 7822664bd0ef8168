import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test("an outline of a few large items shows each of them", () => {
  const createItem = (name) => ({
    name,
    files: Object.fromEntries(Array.from({ length: 900 }, (_, n) => [createWord(n), createWord(n).repeat(40)])),
  });
  const { text } = reduceOutput(JSON.stringify(["a", "b", "c"].map(createItem)), { budget: 3000 });
  expect(JSON.parse(text.split("\n")[0]).map(({ name }) => name)).toEqual(["a", "b", "c"]);
});

test("JSON that is nested too deeply for an outline is cut as text", () => {
  expect(reduceOutput(`${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`).text).toContain(
    "[pith: text cut from line 1]",
  );
});

test("numbers keep their digits", () => {
  const { text } = reduceOutput(`[${buildLines(2000, () => '{"id":12345678901234567890,"price":1.50},')}1]`);
  expect(text).toStartWith('[{"id":12345678901234567890,"price":1.50},');
});

test("the removal of white space is marked", () => {
  const value = Array.from({ length: 900 }, (_, id) => ({ id: [id] }));
  const { text } = reduceOutput(JSON.stringify(value, null, 2));
  expect(text).toBe(`${JSON.stringify(value)}\n[pith: white space cut from lines 1-4502]`);
});
