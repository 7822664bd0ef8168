import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { buildFileViews } from "../../src/preview/view/file.ts";
import { getPropertyOptions } from "../support/properties.ts";

const buildView = (before, after, layout = "inline") =>
  buildFileViews([{ path: "/a", status: "modified", before, after }], layout)[0];
const splitTriples = (numbers) =>
  Array.from({ length: numbers.length / 3 }, (_, at) => numbers.slice(at * 3, at * 3 + 3));

function words(before, after) {
  const { text, removedWords, addedWords } = buildView(before, after).unified;
  const cut = ([row, start, end]) => Buffer.from(text.split("\n")[row]).subarray(start, end).toString();
  return [removedWords, addedWords].map((spans) => splitTriples(spans).map(cut));
}

test("changed words are given in bytes", () => {
  expect(words("same\né😀 = one(x)\n", "same\né😀 = two(x, y)\n")).toEqual([["one"], ["two", ", y"]]);
});

test("a rewritten line, or a whole new one, has no words marked", () => {
  expect(words("alpha beta gamma\n", "one two three four\n")).toEqual([[], []]);
  expect(words("keep this one\n", "keep this two\nbrand new\n")).toEqual([["one"], ["two"]]);
});

test("CRLF and a byte-order mark are hidden only while the edit keeps them", () => {
  expect(buildView("\uFEFFa\r\n", "\uFEFFb\r\n", "tab").sides).toMatchObject({
    before: { text: "a" },
    after: { text: "b" },
  });
  expect(buildView("\uFEFFa\r\n", "a\n", "tab").sides.before.text).toBe("\uFEFFa\r");
});

test("a long file is unified in every layout", () => {
  expect(buildView("", "x\n".repeat(100_001), "tab")).toContainKey("unified");
});

test("the title says what the lines cannot", () => {
  expect(buildView("a\n", "a").notes).toEqual(["no final newline"]);
  expect(buildView("a", "a\n").notes).toEqual(["adds the final newline"]);
  expect(buildView("a", "a").notes).toEqual(["no change"]);
  expect(buildView("a", "b").notes).toEqual([]);
});

test("both files can be read back from the unified view, and words lie in changed rows", async () => {
  const file = fc.array(fc.constantFrom("a b c", "a é c", "", "b", "a b 😀"), { minLength: 1 });
  await fc.assert(
    fc.property(file, file, (before, after) => {
      const { unified, added, removed } = buildView(`${before.join("\n")}\n`, `${after.join("\n")}\n`);
      const rows = unified.text.split("\n");
      const kinds = rows.map(() => "same");
      for (const [row, minus, plus] of splitTriples(unified.hunks)) {
        kinds.fill("removed", row, row + minus).fill("added", row + minus, row + minus + plus);
      }
      expect(rows.filter((_, row) => kinds[row] !== "added")).toEqual(before);
      expect(rows.filter((_, row) => kinds[row] !== "removed")).toEqual(after);
      expect(added - removed).toBe(after.length - before.length);
      for (const kind of ["removed", "added"]) {
        for (const [row, , end] of splitTriples(unified[`${kind}Words`])) {
          expect([kinds[row], end <= Buffer.byteLength(rows[row])]).toEqual([kind, true]);
        }
      }
    }),
    getPropertyOptions(300),
  );
});
