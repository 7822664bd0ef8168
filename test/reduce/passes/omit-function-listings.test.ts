import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

test("a gap in a function's source has its own marker", () => {
  const body = buildLines(20, (index) => `        total = add_item(total, ${createWord(index)})`);
  const shown = reduceEmbedded(
    `\n    def test_total():\n${body}>       assert total == 3\nE       assert 4 == 3\n\ntests/test_cart.py:30: AssertionError\n`,
  );
  expect(shown).toStartWith(
    `\n    def test_total():\n[pith: 14 lines of source context, lines 65-78]\n        total = add_item(total, ${createWord(14)})\n`,
  );
});
