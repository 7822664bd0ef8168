import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { getPropertyOptions } from "../support/properties.ts";
import { buildLines, CLOSING_LINE, createWord, findMarkedRanges, reduceOutput, reduceStream } from "./support.ts";

const RUNS = getPropertyOptions(150);

const MAX_IRREDUCIBLE_TOKENS = 100;

/** Each makes a line, or a few, of some tool's output around a word that no other line has. */
const FORMS = [
  (w) => `  ✓ passes ${w}`,
  (w) => `=== RUN   ${w}\n    a_test.go:9: a log line\n--- PASS: ${w} (0.00s)`,
  (w) => `test ${w} ... ok`,
  (w) => `   Compiling ${w} v1.0.0`,
  (w) => `error: ${w} went wrong`,
  (w) => `\x1b[31mFAIL\x1b[0m ${w}`,
  (w) => `src/${w}.c:3:1: warning: the same message as elsewhere`,
  (w) => `src/${w}.c:3:1: warning: the same message with source\n  3 | int ${w};\n    |     ^~~`,
  (w) => `    at ${w} (/app/node_modules/lib/index.js:1:2)`,
  (w) => `    at ${w} (/app/src/index.js:1:2)`,
  (w) => `  File "/usr/lib/python3.12/${w}.py", line 3, in f\n    call_${w}()`,
  (w) => `#1 0x5262 in walk (n=${w}) at tree.c:9`,
  (w) => `"${w}" #7 waiting\n\tat app.Pool.take(Pool.java:20)\n`,
  () => "goroutine 7 [chan send]:\nmain.work(0xc01)\n\t/app/pool.go:20 +0x4e\n",
  (w) => `  7 | let ${w};\n> 8 | use(${w});\n    |     ^\n  9 | drop(${w});`,
  (w) => `    setup(${w})\n>   assert ${w}\nE   assert no_${w}\n\ntests/${w}.py:3: AssertionError`,
  (w) => `2027-01-02 10:00:01 INFO served the page for ${w} in 3 ms`,
  (w) => `[${w}] the cache is warm\nok 1 equal`,
  (w) => `# ${w}\nok 1 equal`,
  (w) => `${w}.c: In function ‘f’:\nsrc/a.c:3:1: warning: the same message as elsewhere`,
  (w) => `  ! The same warning.\n   ,-[src/a.js:2:20]\n 2 | log(${w});\n`,
  (w) => `  [\n${`    "${w}",\n`.repeat(14)}-   1,\n+   2,\n  ]`,
  (w) => `A.java:3: error: the same error with source\n    ${w}.next();\n    ^`,
  (w) => `src/app.ts:12:  const ${w} = 1;`,
  (w) => `src/${w}.ts:const x = 1;`,
  (w) => `src/lib/${w}.ts`,
  (w) => `${w}.txt`,
  (w) => `./${w}:`,
  (w) => `-rw-r--r-- 1 ann staff  120 Jan  2 16:50 ${w}`,
  (w) => `│   ├── ${w}`,
  (w) => `ii   ${w}      1.0      amd64    a package`,
  (w) => `/app/src/${w}.ts\n  1:2  error  Unexpected any value in this place  no-any`,
  (w) => `commit ${"ab12".repeat(10)}\nAuthor: Ann <a@b.c>\nDate:   Thu Oct 29 14:13:00 2026 +0000\n\n    fix ${w}\n`,
  (w) => `--- a/${w}\n+++ b/${w}\n@@ -1 +1 @@\n-old ${w}\n+new ${w}`,
  (w) => `{\n  "${w}": 1\n}`,
  (w) => `10%\r50%\r${w} 日本語 😀\r`,
  (w) => `${w} ${"long ".repeat(400)}`,
  (w) => `  ${w}`,
  (w) => w,
  () => "the same line again, and a rather long one",
  () => "=".repeat(70),
  () => " ".repeat(200),
  () => "",
];

const toolOutput = fc
  .array(fc.tuple(fc.constantFrom(...FORMS), fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 60 }))), {
    maxLength: 40,
    size: "max",
  })
  .map((runs) => {
    let next = 0;
    return runs
      .flatMap(([form, count]) => Array.from({ length: count }, () => `${form(createWord(next++))}\n`))
      .join("");
  });
const anyText = fc.oneof(
  toolOutput,
  fc
    .array(fc.tuple(fc.string({ unit: "binary" }), fc.nat(80)))
    .map((runs) => runs.map(([text, count]) => `${text}\n`.repeat(count)).join("")),
  fc
    .array(fc.tuple(fc.constantFrom(" ", "\n", "=", "─", "\r", "a", "1 ", "\t", "\x1b[0m", "_ "), fc.nat(900)))
    .map((runs) => runs.map(([text, count]) => text.repeat(count)).join("")),
);
const command = fc.constantFrom("./run", "grep -rn x .", "find .", "ls -la; make", "git log", "git diff", "curl x");
const budget = fc.constantFrom(20_000, 20_000, 4000, 1000);

/** The numbers of the lines whose word is neither shown nor in a marked range. */
function findUnaccountedLines(output, shown) {
  const ranges = findMarkedRanges(shown);
  const words = new Set(shown.match(/q[g-z]+z/g));
  return output.split("\n").flatMap((line, index) => {
    const own = /q[g-z]+z/.exec(line)?.[0];
    const isMarked = ranges.some(([first, last]) => first <= index + 1 && index + 1 <= last);
    return own === undefined || words.has(own) || isMarked ? [] : `${index + 1}: ${line}`;
  });
}

test("there is never more out than in, in characters or in tokens", async () => {
  const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });
  await fc.assert(
    fc.property(anyText, command, budget, (output, command, budget) => {
      const { text, isChanged } = reduceOutput(output, { command, budget });
      if (!isChanged) return;
      expect(text.length + CLOSING_LINE.length).toBeLessThan(output.length);
      expect(tokens(text + CLOSING_LINE)).toBeLessThanOrEqual(tokens(output));
    }),
    RUNS,
  );
});

test("every line is shown, regrouped, or inside a marked range, and the whole fits the budget", async () => {
  await fc.assert(
    fc.property(toolOutput, command, budget, (output, command, budget) => {
      const { text, cuts } = reduceOutput(output, { command, budget });
      expect(findUnaccountedLines(output, text)).toEqual([]);
      // An output of a few ruled lines has fewer tokens than a marker and a closing line, and is never made longer.
      if (countTokens(output) > MAX_IRREDUCIBLE_TOKENS)
        expect(text.length).toBeLessThanOrEqual(budget + CLOSING_LINE.length);
      for (const { first, last } of cuts) expect(findMarkedRanges(text)).toContainEqual([first, last]);
    }),
    RUNS,
  );
});

test("the same holds for a slow command, wherever its output is broken off", async () => {
  await fc.assert(
    fc.property(toolOutput, command, fc.array(fc.nat(1000), { maxLength: 8 }), (output, command, thousandths) => {
      // Within a line, but not within a word, which the check looks for in one piece.
      const ends = thousandths
        .sort((a, b) => a - b)
        .map((at) => output.indexOf(" ", (output.length * at) / 1000) + 1 || output.length);
      const pieces = [0, ...ends].map((from, index) => output.slice(from, ends[index]));
      const shown = reduceStream(pieces, { command }).join("");
      expect(findUnaccountedLines(output, shown)).toEqual([]);
      const irreducibleChars = pieces
        .filter((piece) => countTokens(piece) <= 2 * MAX_IRREDUCIBLE_TOKENS)
        .join("").length;
      expect(shown.length).toBeLessThanOrEqual(20_000 + CLOSING_LINE.length + irreducibleChars);
      // Deferred lines that fit the budget all arrive, so their markers are the one addition that nothing pays for.
      const comparable = shown.includes("[pith: held back") ? shown.replace(/^\[pith: .*\n/gm, "") : shown;
      expect(comparable.length).toBeLessThanOrEqual(output.length);
    }),
    RUNS,
  );
});

test("a status log of any size shows every distinct status", async () => {
  const statusSets = fc.oneof(
    fc.uniqueArray(fc.integer({ min: 0, max: 599 }).map(String), { minLength: 2, maxLength: 10 }),
    fc.uniqueArray(fc.constantFrom(..."ok done stale lost late FAILED skipped None nan".split(" ")), { minLength: 2 }),
  );
  const formats = fc.constantFrom(
    (index, status) => `run ${index} of the suite finished with rc=${status}`,
    (index, status) => `10:00:${10 + (index % 50)} INFO job ${createWord(index)} status ${status} in ${index % 97} ms`,
    (index, status) => `${createWord(index)}    ${status}    ${index * 3}`,
    (index, status) => `{"id":${index},"status":"${status}"}`,
  );
  const lineCounts = fc.oneof(
    { weight: 9, arbitrary: fc.integer({ min: 20, max: 4000 }) },
    { weight: 1, arbitrary: fc.constant(60_000) },
  );
  await fc.assert(
    fc.property(
      statusSets,
      formats,
      lineCounts,
      fc.array(fc.nat(), { minLength: 10, maxLength: 40 }),
      (statuses, format, lineCount, positions) => {
        const statusByIndex = new Map(
          positions.map((position, index) => [position % lineCount, statuses[index % statuses.length]]),
        );
        const output = buildLines(lineCount, (index) => format(index, statusByIndex.get(index) ?? statuses[0]));
        const { text } = reduceOutput(output);
        for (const status of new Set(statusByIndex.values())) {
          expect(text).toMatch(
            new RegExp(`rc=${status}$|status ${status} in|z +${status} +\\d|"status":"${status}"`, "m"),
          );
        }
      },
    ),
    getPropertyOptions(60),
  );
});

test("chunking changes nothing", async () => {
  await fc.assert(
    fc.property(
      fc.oneof(anyText, fc.uint8Array()),
      command,
      fc.integer({ min: 1, max: 300 }),
      (output, command, chunk) => {
        expect(reduceOutput(output, { command, chunkSize: chunk })).toEqual(reduceOutput(output, { command }));
      },
    ),
    { ...RUNS, numRuns: RUNS.numRuns / 3 },
  );
});

test("with noOmit every word is shown", async () => {
  await fc.assert(
    fc.property(toolOutput, command, (output, command) => {
      const words = new Set(reduceOutput(output, { command, noOmit: true, budget: 1000 }).text.match(/q[g-z]+z/g));
      expect((output.match(/q[g-z]+z/g) ?? []).filter((each) => !words.has(each))).toEqual([]);
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 3 },
  );
});
