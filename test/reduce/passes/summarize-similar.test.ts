import { expect, test } from "bun:test";
import { buildLines, reduceOutput } from "../support.ts";

test("the summary counts each status and gives each range", () => {
  const createLine = (index) =>
    `request ${index} returned ${index % 5 === 2 ? 500 : 200} after ${100 + (index % 70)}ms`;
  expect(reduceOutput(buildLines(3000, createLine)).text).toStartWith(
    "[pith: 3000 lines like the next; request: 0 to 2999; returned: 200 ×2400, 500 ×600; after: 100ms to 169ms]\n",
  );
});

test("no heading is left empty", () => {
  const createSection = (section) =>
    `Pull request ${section}:\n${buildLines(200, (index) => `  ada left review ${index} of ${section} on the change`).trimEnd()}`;
  expect(
    reduceOutput(buildLines(40, createSection)).text.match(
      /^Pull request \d+:\n(?:\[pith: \d+ lines like.*\n)? {2}ada/gm,
    ),
  ).toHaveLength(40);
});

test("errors with different ids all stay if they fit", () => {
  const output = buildLines(6000, (index) =>
    index % 100 === 7 ? `10:00:00 ERROR transfer TR-${index} is frozen` : `10:00:00 INFO settled batch ${index}`,
  );
  expect(reduceOutput(output).text.match(/^10:00:00 ERROR/gm)).toHaveLength(60);
});

test("errors that do not fit are counted", () => {
  const { text } = reduceOutput(buildLines(6000, (index) => `10:00:00 ERROR transfer TR-${index} is frozen`));
  expect(text).toStartWith("[pith: 6000 lines like the next; transfer: 6000 distinct values]\n");
});
