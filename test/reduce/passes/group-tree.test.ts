import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test("a tree is drawn by indentation, with adjacent leaves on one row", () => {
  const output = `.\n${buildLines(30, (index) => `├── ${createWord(index)}\n│   ├── a.ts\n│   └── b.ts`)}`;
  expect(reduceOutput(output, { command: "tree" }).text).toStartWith(".\n  qgz\n    a.ts, b.ts\n  qhz\n");
});
