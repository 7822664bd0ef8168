import { expect, test } from "bun:test";
import { UNCHANGED_REASONS } from "../../src/reduce/index.ts";
import { buildPassingTests, reduceEmbedded, reduceOutput } from "./support.ts";

test("colour goes, and redrawn frames go under a marker", () => {
  expect(reduceEmbedded("\x1b[31mred\x1b[0m\n10% a\r50% a\rskipped row 3\r100% a\n")).toBe(
    "red\n[pith: redrawn progress cut from line 64]\n50% a\nskipped row 3\n100% a\n",
  );
});

test.each([
  ["records", ["1,alice,35.8", "2,alice,50.2", "3,alice,7.1"]],
  ["measurements", ["sensor 1 reads 45", "sensor 2 reads 47", "sensor 3 reads 48"]],
  ["percentages that fall", ["disk 90%", "disk 12%", "disk 40%"]],
  ["percentages of different items", ["disk 1 at 10%", "disk 2 at 12%", "disk 3 at 40%"]],
])("%s that end in a carriage return all stay", (_name, rows) => {
  expect(reduceEmbedded(`${rows.join("\r")}\r\n`)).toBe(`${rows.join("\n")}\n`);
});

test("a CI service's timestamps go, and a logger's stay", () => {
  const addPrefix = (prefix) => `${buildPassingTests(60)}the end\n`.replace(/^(?=.)/gm, prefix);
  expect(reduceOutput(addPrefix("2027-01-02T10:00:00.1234567Z ")).text).toBe(
    "[pith: 60 passing tests, lines 1-60]\nthe end\n",
  );
  expect(reduceOutput(addPrefix("2027-01-02T10:00:00.123Z ")).text).toContain("2027-01-02T10:00:00.123Z the end");
});

test("blank lines and trailing spaces stay", () => {
  const text = "one  \n\n\n   \ntwo\n";
  expect(reduceEmbedded(text)).toBe(text);
});

test("a small output keeps even its colour", () => {
  expect(reduceOutput(`\x1b[32m${buildPassingTests(15)}`)).toMatchObject({
    isChanged: false,
    leftAlone: UNCHANGED_REASONS.small,
  });
});
