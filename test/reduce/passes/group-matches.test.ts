import { expect, test } from "bun:test";
import { buildLines, reduceOutput } from "../support.ts";

test("matches go under their file with their indentation, and a long group repeats the name", () => {
  const output = `${buildLines(50, (index) => `src/shop/cart.ts:${index + 1}:\t  total += ${index};`)}src/a.ts:3:  total\n`;
  const { text } = reduceOutput(output, { command: "grep -rn total src" });
  expect(text).toStartWith("src/shop/cart.ts\n1:\t  total += 0;\n2:\t  total += 1;\n");
  expect(text).toContain("36:\t  total += 35;\nsrc/shop/cart.ts\n37:\t  total += 36;\n");
  expect(text).toEndWith("src/a.ts:3:  total\n");
});

test("a file's name stands once over several blocks of context", () => {
  const output = buildLines(30, (n) => `src/my-shop/cart.py-${n}-    if a:\nsrc/my-shop/cart.py:${n}:        b()\n--`);
  expect(reduceOutput(output, { command: "grep -rn -B1 b src" }).text).toStartWith(
    "src/my-shop/cart.py\n0-    if a:\n0:        b()\n--\n1-    if a:\n",
  );
});

test("matches that differ only in indentation are not counted as one", () => {
  const output = buildLines(60, (index) => `src/shop/cart.py:${" ".repeat(index < 30 ? 4 : 8)}return total`);
  expect(reduceOutput(output, { command: "grep -r total src" }).text).toBe(
    "src/shop/cart.py:\n    return total [pith: 30 times]\n        return total [pith: 30 times]\n",
  );
});
