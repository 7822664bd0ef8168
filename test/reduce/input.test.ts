import { expect, test } from "bun:test";
import { MAX_BUFFERED_BYTES, UNCHANGED_REASONS } from "../../src/reduce/index.ts";
import { buildLines, buildPassingTests, createReducer, createWord, findMarkedRanges, reduceOutput } from "./support.ts";

const routine = buildLines(100_000, (index) => `2027-01-02 10:00:01 INFO served request ${index} in 3 ms`);

test("the middle of a huge output gives up its errors and rare lines, at their true line numbers", () => {
  const error = "error: shard 7 is corrupt\n  while reading segment 12\n";
  const output = `${routine}${error}${routine}switched to the standby database\n${routine}bye\n`;
  const { text } = reduceOutput(output, { chunkSize: 70_001 });
  expect(text).toContain(error);
  expect(text).toContain("switched to the standby database\n");
  expect(text).toEndWith("bye\n");
  expect(findMarkedRanges(text.slice(text.indexOf("standby")))[0][0]).toBe(200_004);
  expect(reduceOutput(output, { chunkSize: 4093 }).text).toBe(text);
});

test("an error is found among lines that are all different", () => {
  const distinct = (from) => buildLines(400_000, (index) => createWord(from + index));
  const { text } = reduceOutput(`${distinct(0)}fatal: out of inodes\n${distinct(400_000)}`, { chunkSize: 65_536 });
  expect(text).toContain("fatal: out of inodes\n");
  expect(text.length).toBeLessThanOrEqual(20_000);
});

test.each([50_000, 6_000_000])("a line of %d characters keeps its two ends, and its cut is marked", (length) => {
  const { text } = reduceOutput(`before\nSTART ${"é ".repeat(length / 2)}END\nafter\n`, { chunkSize: 65_536 });
  expect(text).toMatch(/^before\nSTART [é ]+\[pith: text cut from line 2\][é ]+END\nafter\n$/);
});

test("nothing but escape codes leaves only a marker", () => {
  expect(reduceOutput("\x1b[0m".repeat(2_000_000), { chunkSize: 65_536 }).text.length).toBeLessThan(100);
});

test.each([
  [
    "binary",
    Buffer.concat([
      Buffer.from([127, 69, 76, 70, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
      Buffer.from(buildPassingTests(900)),
    ]),
  ],
  [
    "Latin-1",
    Buffer.from(
      buildLines(2000, () => "le café est déjà prêt"),
      "latin1",
    ),
  ],
  ["UTF-16", Buffer.from(buildPassingTests(900), "utf16le")],
  ["one stray byte within the budget", Buffer.concat([Buffer.from(buildPassingTests(90)), Buffer.from([0xe9, 10])])],
])("%s is left alone", (_name, bytes) => {
  expect(reduceOutput(bytes)).toMatchObject({ isChanged: false, leftAlone: UNCHANGED_REASONS.binary });
});

test("one stray byte does not keep a long log from being cut", () => {
  const { text } = reduceOutput(
    Buffer.concat([Buffer.from(buildPassingTests(900)), Buffer.from("bad \xe9 byte\n", "latin1")]),
  );
  expect(text).toBe("[pith: 900 passing tests, lines 1-900]\nbad \\xe9 byte\n");
});

test.each([
  ["text in another encoding", Buffer.alloc(MAX_BUFFERED_BYTES, "caf\xe9\n", "latin1"), {}],
  ["a picture", Buffer.from("data:image/png;base64,AAAA"), {}],
  ["more than can be held with nothing left out", Buffer.alloc(MAX_BUFFERED_BYTES + 1, "a\n"), { noOmit: true }],
])("%s passes through before the caller has to let go of it", (_name, bytes, options) => {
  const reducer = createReducer("./run", options);
  reducer.push(bytes);
  expect(reducer.passThroughReason).toBeDefined();
});

test.each([300, 100, 20, 0, -40])("a budget of %d still gives a marker, and the error if it fits", (budget) => {
  const { text } = reduceOutput(`${buildLines(300, (index) => createWord(index))}error: no disk\n`, { budget });
  expect(findMarkedRanges(text).length).toBeGreaterThan(0);
  expect(text.length).toBeLessThanOrEqual(Math.max(budget, 60));
  expect(text.includes("error: no disk")).toBe(budget >= 100);
});

test.each([1, 3])("%d stray NULs do not make text binary, and are shown escaped", (count) => {
  const output = `${"(fail) rejects \0 in a path\n".repeat(count)}${buildPassingTests(90)}done\n`;
  expect(reduceOutput(output, { chunkSize: 7 }).text).toStartWith("(fail) rejects \\x00 in a path\n");
});
