import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

test("consecutive repeats of a line are counted", () => {
  expect(reduceEmbedded(buildLines(30, () => "waiting for the lock"))).toBe(
    "waiting for the lock\n[pith: 29 repeats of the line above, lines 64-92]\n",
  );
});

test("consecutive repeats of a block are counted", () => {
  const block = "connecting to the broker\n  no answer\n";
  expect(reduceEmbedded(block.repeat(20))).toBe(`${block}[pith: 19 repeats of the 2 lines above, lines 65-102]\n`);
});

test("a repeat under another record stays", () => {
  const output = buildLines(
    30,
    (index) => `host ${createWord(index)}\n  all volumes are mounted, and every one of them has plenty of free space`,
  );
  expect(reduceEmbedded(output)).toBe(output);
});
