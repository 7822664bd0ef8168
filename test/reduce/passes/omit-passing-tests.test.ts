import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test("the marker counts tests and names their files", () => {
  const output = `${buildLines(60, (index) => `tests/test_${index < 30 ? "cart" : "fee"}.py::test_${createWord(index)} PASSED`)}60 passed\n`;
  expect(reduceOutput(output).text).toBe(
    "[pith: 60 passing tests in tests/test_cart.py tests/test_fee.py, lines 1-60]\n60 passed\n",
  );
});

test("a test's start line is not counted", () => {
  const output = `${buildLines(60, (index) => `=== RUN   Test${index}\n--- PASS: Test${index} (0.00s)`)}PASS\n`;
  expect(reduceOutput(output).text).toBe("[pith: 60 passing tests, lines 1-120]\nPASS\n");
});

test("each reason for a skip is shown once", () => {
  const output = `${buildLines(60, (index) => `a.py::test_${index} SKIPPED (${index === 40 ? "no GPU" : "no database"}) [ 5%]`)}60 skipped\n`;
  expect(reduceOutput(output).text.match(/SKIPPED \(.*\)/g)).toEqual(["SKIPPED (no database)", "SKIPPED (no GPU)"]);
});
