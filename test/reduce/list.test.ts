import { expect, test } from "bun:test";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { TEST_BLOCK_FORMATS } from "../../src/reduce/formats/test-blocks.ts";
import { getPropertyOptions } from "../support/properties.ts";
import { buildLines, findMarkedRanges, reduceOutput, reduceStream } from "./support.ts";

const buildPasses = (count, name = "total") => buildLines(count, (index) => `t/a.py::test_${name}[${index}] PASSED`);
const buildRun = (count, name) =>
  `=== test session starts ===\n${buildPasses(count, name)}=== ${count} passed in 0.10s ===\n`;
const RUN = buildRun(300);
/** Sixty lines that the reducer would cut as duplicates. */
const FILE = buildLines(60, () => "    total += compute_the_rate(row)\t");
const BUILD = `${buildLines(200, (index) => `   Compiling crate${index} v1.0.0`)}    Finished in 2s\n`;

function createProject(files) {
  const cwd = mkdtempSync(join(tmpdir(), "list-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return cwd;
}

test.each([
  ["sed -n 1,60p a.py; pytest -v", FILE + RUN],
  ["cat a.py && pytest -v", FILE + RUN],
  ["pytest -v; cat a.py", RUN + FILE],
  ["cat a.py; pytest -v; cat b.py", FILE + RUN + FILE],
  ["bash -lc 'cd app && cat a.py; python -m pytest -v 2>&1 | tail -400'", FILE + RUN],
  ["ruff check; cat a.py; pytest -v", `All checks passed!\n${FILE}${RUN}`],
  ["nl -ba a.py | sed -n '1,20p;41,80p'; cargo build", FILE + BUILD],
  ["cd app; head -n 60 a.py; cargo build", FILE + BUILD],
  ["cat a.py; echo ---; cargo build", `${FILE}---\n${BUILD}`],
  ["cargo build; echo '== a.py =='; cat a.py", `${BUILD}== a.py ==\n${FILE}`],
  ["cat a.py; echo ---; cargo build; echo ---; cat b.py", `${FILE}---\n${BUILD}---\n${FILE}`],
  ["wc -l *.py; pytest -v", FILE + RUN],
  ["cargo build; echo ---; psql -c 'select 1'", `${BUILD}---\n${FILE}`],
  ["cargo build 2>&1; sed -n 1,60p a.py", BUILD + FILE],
  ["pytest -v; cat a.py # stderr is appended to stdout", FILE + RUN],
])("%s: the read stays exact and the rest is cut", (command, output) => {
  const { text, cuts } = reduceOutput(output, { command });
  expect(text.split(FILE).length).toBe(output.split(FILE).length);
  expect(text.replaceAll(FILE, "").length).toBeLessThan(400);
  const lines = output.split("\n");
  expect(findMarkedRanges(text)).toEqual(cuts.map(({ first, last }) => [first, last]));
  for (const { first, last } of cuts)
    for (const line of lines.slice(first - 1, last)) expect(line).toMatch(/PASSED|Compiling|session starts/);
});

test.each([
  ["cat a.py; cargo build", FILE + BUILD],
  ["cargo build; sed -n 1,60p a.py", BUILD + FILE],
  ["sed -n 1,5p *.py; cargo build", FILE + BUILD],
  ["head -n -5 a.py; cargo build", FILE + BUILD],
  ["tail -n +5 a.py; cargo build", FILE + BUILD],
  ["cat a.yml; echo ---; cargo build", `---\n${FILE}---\n${BUILD}`],
  ["cat a.yml; echo ---; cargo build", `---\n${FILE}end---\n${BUILD}`],
  ["cat a.py; pytest -v", buildRun(100, "quoted") + RUN],
  ["cat ci.log && pytest -v", RUN],
  ["pytest -v & cat a.py", FILE + RUN],
  ["show() { cat $1; }; head -1 a.py; show b.py", FILE],
  ['text=$(cat b.py); head -1 a.py; true; echo "$text"; make', FILE],
  ["PITH_RAW=1 pytest -v; cat a.py", RUN + FILE],
])("%s: an uncertain boundary keeps the text", (command, output) => {
  expect(reduceOutput(output, { command }).isChanged).toBe(false);
});

test("a file's text locates its read, and a test run that the file quotes stays", () => {
  const quoted = buildRun(100, "quoted");
  const cwd = createProject({ "a.py": FILE, "quotes.py": quoted });
  expect(reduceOutput(FILE + BUILD, { command: "cat a.py; cargo build", cwd }).text).toStartWith(`${FILE}[pith: `);
  expect(reduceOutput(BUILD + FILE, { command: "cargo build; cat a.py", cwd }).text).toEndWith(
    `Finished in 2s\n${FILE}`,
  );
  const { text } = reduceOutput(quoted + RUN, { command: "cat quotes.py; pytest -v", cwd });
  expect(text).toStartWith(`${quoted}[pith: 300 passing tests`);
  expect(reduceOutput(quoted, { command: "nl quotes.py && pytest -v", cwd }).isChanged).toBe(false);
});

test("a read stays exact past the budget, and the run keeps its error", () => {
  const log = buildLines(3000, (index) => (index === 1500 ? "error: disk full" : `step ${index} done`));
  const { text } = reduceOutput(`${FILE.repeat(20)}---\n${log}`, { command: "cat a.py; echo ---; ./deploy" });
  expect(text).toStartWith(FILE.repeat(20));
  expect(text).toContain("error: disk full");
  expect(text.length).toBeLessThan(FILE.length * 20 + 5100);
});

test("without a boundary, a list with a query is unchanged within the budget", () => {
  expect(reduceOutput(BUILD + FILE, { command: "cargo build; sqlite3 a.db 'select 1'" }).isChanged).toBe(false);
});

test("a build's stderr may follow a read, so without 2>&1 the read's line count is no evidence", () => {
  expect(reduceOutput(FILE + BUILD, { command: "cargo build; sed -n 1,60p a.py" }).isChanged).toBe(false);
});

test.each([3000, 60_000])(
  "a query of %d lines in a list is cut to the budget, and the run's ending stays",
  (lineCount) => {
    const rows = buildLines(lineCount, (index) => `row ${index} of the table is open`);
    const command = "psql -c 'select 1'; pytest -v";
    const whole = reduceOutput(rows + RUN, { command, chunkSize: 65_536 }).text;
    const slow = reduceStream([rows.slice(0, 2700), rows.slice(2700), RUN], { command }).join("");
    for (const text of [whole, slow]) {
      expect(text.length).toBeLessThan(20_000);
      expect(text).toEndWith("=== 300 passed in 0.10s ===\n");
      expect(text).toContain(`-${lineCount - 1}]\nrow ${lineCount - 1} of the table is open\n`);
    }
  },
);

test("beside a search, a test's id and a diagnostic are not taken for matches", () => {
  const matches = "src/a.py:3:total = 1\nsrc/a.py:9:    total += 1\n";
  const errors = "src/b.c:4:1: error: expected a name\nsrc/b.c:8:1: error: expected a type\n";
  expect(reduceOutput(matches + RUN + errors, { command: "grep -rn total src; pytest -v; make" }).text).toBe(
    `src/a.py\n3:total = 1\n9:    total += 1\n[pith: 300 passing tests in t/a.py, 1 line of session header, lines 3-303]\n=== 300 passed in 0.10s ===\n${errors}`,
  );
});

test("a read that is not UTF-8 is unchanged", () => {
  const output = Buffer.concat([Buffer.from([0xe9, 10]), Buffer.from(RUN)]);
  expect(reduceOutput(output, { command: "head -1 a.py; pytest -v" }).isChanged).toBe(false);
});

test.each([
  ["cat a.py; pytest -v", FILE + RUN, "pytest"],
  ["git status; ls; pytest -v", RUN, "pytest"],
  ["ls && cargo build", BUILD, "cargo"],
])("%s: the program that was cut is credited", (command, output, expected) => {
  expect(reduceOutput(output, { command }).program).toBe(expected);
});

test.each([
  ["cat a.py; pytest -v", FILE + RUN],
  ["sed -n 1,60p a.py; pytest -v", FILE + RUN],
  ["pytest -v; echo ---; cat a.py", `${RUN}---\n${FILE}`],
  ["pytest -v; cat a.py", RUN + FILE],
  ["pytest -v; jq -r .a b.json", RUN + FILE],
])(
  "%s: however a slow command's output is split, the read is exact and every line is shown or marked",
  async (command, output) => {
    const lines = output.split("\n");
    await fc.assert(
      fc.property(fc.uniqueArray(fc.nat(output.length), { maxLength: 4 }), fc.boolean(), (offsets, isForced) => {
        const bounds = [0, ...offsets.sort((a, b) => a - b), output.length];
        const chunks = bounds.slice(1).map((end, index) => output.slice(bounds[index], end));
        const text = reduceStream(chunks, { command, isForced: () => isForced }).join("");
        expect(text).toContain(FILE);
        expect(text.length).toBeLessThan(output.length * 0.75);
        const ranges = findMarkedRanges(text);
        const isMarked = (number) => ranges.some(([first, last]) => first <= number && number <= last);
        expect(lines.filter((line, index) => !text.includes(line) && !isMarked(index + 1))).toEqual([]);
      }),
      getPropertyOptions(30),
    );
  },
);

test.each(TEST_BLOCK_FORMATS.map((format) => [format.tools, format]))(
  "the block of %s",
  (_, { first, last, example }) => {
    expect(example[0]).toMatch(first);
    expect(example[1]).toMatch(last);
  },
);
