import { expect, test } from "bun:test";
import { buildLines, buildPassingTests, createWord, reduceOutput } from "../support.ts";

const PASSES = buildPassingTests(20);
const buildTicks = () => buildLines(20, (index) => `    ✔ adds ${createWord(index)}`);

test("one marker counts the passing tests between all failures", () => {
  const output = `${PASSES}(fail) a\n${PASSES}(fail) b\n${PASSES}2 fail\n`;
  expect(reduceOutput(output).text).toBe("[pith: 60 passing tests cut from lines 1-62]\n(fail) a\n(fail) b\n2 fail\n");
});

test("the heading of a file that passed moves to the marker", () => {
  const output = `a.test.ts:\n${PASSES}\nb.test.ts:\n${PASSES}(fail) b\n\nc.test.ts:\n${PASSES}\n1 fail\n`;
  expect(reduceOutput(output).text).toBe(
    "[pith: 60 passing tests in a.test.ts b.test.ts c.test.ts cut from lines 1-66]\n\nb.test.ts:\n(fail) b\n\n1 fail\n",
  );
});

test("a suite's heading is never left empty", () => {
  const output = `${["cart", "fee", "zone"].map((name) => `  ${name}\n${buildTicks()}\n`).join("")}  60 passing (9ms)\n`;
  expect(reduceOutput(output).text).toContain("  fee\n[pith: 20 passing tests, lines 24-43]\n");
});
