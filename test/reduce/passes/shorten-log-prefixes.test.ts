import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

const PREFIX = "INFO     shop.cart:cart.py:39 ";
const log = buildLines(40, (index) => `${PREFIX}added ${createWord(index)}`);

test("a shared header is stated once, and every message stays", () => {
  const inner = buildLines(38, (index) => `added ${createWord(index + 1)}`);
  expect(reduceOutput(`${log}1 failed\n`, { command: "pytest" }).text).toBe(
    `${PREFIX}added ${createWord(0)}\n[pith: the prefix "INFO shop.cart:cart.py:39" cut from lines 2-39]\n${inner}${PREFIX}added ${createWord(39)}\n1 failed\n`,
  );
});

test("a warning keeps its header", () => {
  const output = `${log}${PREFIX}WARNING low stock\n${log}1 failed\n`;
  expect(reduceOutput(output, { command: "pytest" }).text).toContain(`\n${PREFIX}WARNING low stock\n${PREFIX}added`);
});

test("a program's own log is unchanged", () => {
  expect(reduceOutput(log, { command: "python sync.py" }).isChanged).toBe(false);
});
