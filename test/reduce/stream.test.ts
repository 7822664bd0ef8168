import { expect, test } from "bun:test";
import { splitIntoChunks } from "../../src/system/collections.ts";
import { CASE_DIRECTORIES, findLostFacts, loadCases } from "../support/measure.ts";
import {
  BUDGET,
  buildLines,
  buildPassingTests,
  createReducer,
  createWord,
  findMarkedRanges,
  reduceStream,
} from "./support.ts";

const buildRequestLine = (index) => `2027-01-02 10:00:01 INFO served request ${index} in 3 ms`;

test("a prompt is shown at once, and the rest of its line once", () => {
  const shown = reduceStream([`${buildPassingTests(60)}Overwrite? [y/N] `, `y\n${buildPassingTests(60)}done\n`]);
  expect(shown).toEqual([
    "[pith: 60 passing tests, lines 1-60]\nOverwrite? [y/N] ",
    "y\n[pith: 60 passing tests, lines 62-121]\ndone\n",
  ]);
});

test("a character that a flush splits comes out whole", () => {
  const bytes = Buffer.from(`${buildPassingTests(60)}naïve ✓ end\n`);
  const at = bytes.length - 6;
  expect(reduceStream([bytes.subarray(0, at), bytes.subarray(at)]).join("")).toEndWith("naïve ✓ end\n");
});

test("a short slow command comes back exactly", () => {
  const pieces = ["\x1b[32mstarting\x1b[0m\n", "10%\r", "100%\n", "done"];
  expect(reduceStream(pieces)).toEqual(pieces);
});

test("a slow test run is compacted, without a marker for each flush", () => {
  const chunks = [...Array(100).fill(buildPassingTests(6)), "Tests: 600 passed\n"];
  const shown = reduceStream(chunks, { isForced: () => false }).join("");
  expect(shown.length).toBeLessThan(1500);
  expect(shown).toMatch(/\[pith: \d+ passing tests, lines \d+-600\]\nTests: 600 passed\n$/);
});

test("a forced flush shows a count and the latest line", () => {
  const chunks = [buildPassingTests(60), buildPassingTests(30), buildPassingTests(31), ""];
  expect(reduceStream(chunks, { isForced: (index) => index === 2 }).slice(1, 3)).toEqual([
    "",
    `[pith: 60 passing tests, lines 61-120]\n(pass) basket > adds ${createWord(30)} [3.00ms]\n`,
  ]);
});

test("a slow command's lines that differ all arrive if they fit the budget", () => {
  const createLine = (index) => `run ${index} of the suite finished with rc=${index % 5}`;
  const chunks = Array.from({ length: 40 }, (_, chunk) => buildLines(10, (index) => createLine(chunk * 10 + index)));
  const shown = reduceStream(chunks, { isForced: (index) => index % 10 === 0 }).join("");
  for (let index = 0; index < 400; index++) expect(shown).toContain(`${createLine(index)}\n`);
});

test("past its share, a new status is shown at once", () => {
  const buildChunk = (chunk, status) =>
    buildLines(50, (index) => `run ${chunk * 50 + index} finished with rc=${index === 20 ? status : 0}`);
  const chunks = Array.from({ length: 40 }, (_, chunk) => buildChunk(chunk, chunk === 30 ? 137 : 0));
  expect(reduceStream(chunks, { isForced: () => false })[30]).toContain("run 1520 finished with rc=137\n");
});

test("live pieces leave the ending its room", () => {
  const talk = (piece) =>
    buildLines(50, (index) => `${createWord(piece * 50 + index)} is what the tool has to say of ${createWord(index)}`);
  const ending = buildLines(40, (index) => `error: ${createWord(index)} is broken beyond any repair`);
  const shown = reduceStream([...Array.from({ length: 10 }, (_, piece) => talk(piece)), ending], { budget: 10_000 });
  expect(shown.at(-1)).toEndWith(ending);
  expect(shown.join("").length).toBeLessThanOrEqual(10_000);
});

test("what had no room while the command ran is shown at its end, if there is room then", () => {
  const talk = buildLines(240, (index) => `${createWord(index)} is what the tool has to say of ${createWord(index)}`);
  const errors = buildLines(30, (index) => `error: ${createWord(index)} is broken beyond any repair`);
  const shown = reduceStream([buildPassingTests(300) + talk, errors, "the end\n"]);
  expect(shown.at(-1)).toContain("[pith: held back earlier, lines ");
  for (const line of (talk + errors).split("\n")) expect(shown.join("")).toContain(line);
});

test("after an hour a server's new errors and rare lines still get through, and little else", () => {
  const chatter = (piece) =>
    buildLines(30, (index) => `${buildRequestLine(index)}\nuser ${createWord(piece * 30 + index)} came by`);
  const news = "error: the pool is exhausted\nswitched to the standby database\n";
  const shown = reduceStream([...Array.from({ length: 900 }, (_, piece) => chatter(piece)), chatter(900) + news, ""], {
    isForced: (index) => Number.isInteger(Math.log2(index)),
  });
  expect(shown.at(-2)).toContain(news);
  expect(shown.slice(0, -1).join("").length).toBeLessThan(30_000);
});

test("line numbers run on from piece to piece", () => {
  const shown = reduceStream([
    `${buildPassingTests(60)}one\n`,
    `${buildPassingTests(60)}two\n`,
    `${buildPassingTests(60)}three\n`,
  ]).join("");
  expect(findMarkedRanges(shown)).toEqual([
    [1, 60],
    [62, 121],
    [123, 182],
  ]);
});

test("JSON that comes slowly comes back exactly", () => {
  const json = JSON.stringify(
    Array.from({ length: 200 }, (_, id) => ({ id, state: "waiting for the provider" })),
    null,
    2,
  );
  const pieces = [json.slice(0, 6000), json.slice(6000, 12_000), json.slice(12_000)];
  expect(reduceStream(pieces)).toEqual(pieces);
});

test("a flush with nothing new shows nothing", () => {
  expect(createReducer().flush(20_000).text ?? "").toBe("");
});

test.each([5, 8, 20])("every long failing run keeps its facts when it arrives in %d chunks", (chunkCount) => {
  const cases = CASE_DIRECTORIES.flatMap((directory) => loadCases(directory)).filter(
    ({ family, exitCode, output }) => ["test", "log"].includes(family) && exitCode !== 0 && output.length > BUDGET,
  );
  expect(cases.length).toBeGreaterThan(10);
  for (const testCase of cases) {
    const lines = testCase.output.split(/(?<=\n)/);
    const chunks = splitIntoChunks(lines, Math.ceil(lines.length / chunkCount)).map((chunk) => chunk.join(""));
    const text = reduceStream(chunks, { ...testCase, isForced: () => false }).join("");
    expect([testCase.name, findLostFacts(testCase, text)]).toEqual([testCase.name, []]);
  }
});

test("a running command that has used its share still shows an error's line whole", () => {
  const error = `saving failed with an error while moving ${"/data/shard".repeat(14)}: Is a directory\n`;
  const chunks = [buildLines(600, (index) => createWord(index).repeat(5)), error, "done\n"];
  expect(reduceStream(chunks).join("")).toContain(error);
});
