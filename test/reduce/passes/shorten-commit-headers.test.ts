import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test("a commit takes one row, and an address is stated once", () => {
  const createCommit = (index) =>
    `commit ${"ab12".repeat(10)}\nAuthor: Ann <a@b.c>\nDate:   Thu Oct 29 14:13:00 2026 +0000\n\n    fix ${createWord(index)}\n`;
  expect(reduceOutput(buildLines(20, createCommit), { command: "git log" }).text).toStartWith(
    "[pith: full commit headers cut from lines 1-119]\nab12ab12ab fix qgz (Ann <a@b.c>, Oct 29 2026 14:13 +0000)\nab12ab12ab fix qhz (Ann, Oct 29 2026 14:13)\n",
  );
});
