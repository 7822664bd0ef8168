import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

const buildTicks = (getLog) =>
  `${buildLines(60, (index) => `${getLog(index)}  ✓ adds ${createWord(index)} to the basket`)}60 passing\n`;

test("a log keeps its test's name and verdict, also where tests run in parallel", () => {
  const passes = buildLines(40, (index) => `=== RUN   Test${index}\n--- PASS: Test${index} (0.00s)`);
  const { text } = reduceOutput(
    `=== RUN   TestSlow\n    a_test.go:9: retrying\n${passes}--- PASS: TestSlow (1.00s)\n${passes}PASS\n`,
  );
  expect(text).toStartWith(
    "=== RUN   TestSlow\n    a_test.go:9: retrying\n[pith: 40 passing tests, lines 3-82]\n--- PASS: TestSlow (1.00s)\n",
  );
});

test("a logged error keeps the verdict that shows its test passed", () => {
  const { text } = reduceOutput(buildTicks((index) => (index === 30 ? "ERROR the gateway is down\n" : "")));
  expect(text).toContain(`ERROR the gateway is down\n  ✓ adds ${createWord(30)} to the basket\n[pith:`);
});

test("a log that an earlier passing test had goes with its test", () => {
  const { text } = reduceOutput(buildTicks((index) => `the cache is ${index === 20 ? "stale" : "warm"}\n`));
  expect(text.match(/^the cache.*/gm)).toEqual(["the cache is warm", "the cache is warm", "the cache is stale"]);
});

test("output that -s requested stays, with its verdict", () => {
  const output = `${buildLines(60, (index) => `a.py::test_${index} ${index % 20 === 5 ? "state: open\nPASSED" : "PASSED"}`)}60 passed\n`;
  expect(reduceOutput(output, { command: "pytest -v -s" }).text.match(/ state: open\nPASSED\n/g)).toHaveLength(3);
});
