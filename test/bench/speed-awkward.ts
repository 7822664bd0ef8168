import { appendFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createSandbox, PITH } from "../support/pith.ts";
import {
  buildPithCall,
  CORPUS,
  createPrinter,
  measurePeakMb,
  printRows,
  TEST_RUNS,
  writePayloadFile,
} from "./speed-inputs.ts";
import { compareTimings } from "./timing.ts";

const HOOK = ["hook", "codebuddy"];
const buildLines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
/** Letters only, so that lines do not look alike once their digits are set aside. */
const createWord = (index) => index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
const createWrapCall = (sandbox, content) => ({ args: ["wrap", "--", createPrinter(sandbox, "emit", content)] });
const testRun = (sandbox) => ({ args: HOOK, stdin: writePayloadFile(sandbox, TEST_RUNS[0]) });

// Each is run at a tenth of its size too: ten times the work must not take much more than ten times as long.
const SHAPES = {
  "one 100 MB line": (sandbox, scale) =>
    createWrapCall(sandbox, Buffer.alloc(100e6 * scale, "some words and 12 numbers ")),
  "5 million distinct short lines": (sandbox, scale) => createWrapCall(sandbox, buildLines(5e6 * scale, createWord)),
  "a million distinct errors": (sandbox, scale) =>
    createWrapCall(
      sandbox,
      buildLines(
        1e6 * scale,
        (index) => `src/${createWord(index)}.c:${index}: error: no member ${createWord(index * 7)}`,
      ),
    ),
  "100 MB of escape codes": (sandbox, scale) =>
    createWrapCall(sandbox, Buffer.alloc(100e6 * scale, "\x1b[31m\x1b[2K\x1b[0m")),
  "a 20 MB hook payload": (sandbox, scale) => {
    const output = Buffer.alloc(20e6 * scale, CORPUS.map((call) => call.output).join("")).toString();
    return { args: HOOK, stdin: writePayloadFile(sandbox, { command: "make", output }) };
  },
  "a 1 MB command with a here-document": (sandbox, scale) => {
    const command = `python3 - <<EOF\n${buildLines(4e4 * scale, (index) => `print("$HOME", ${index + 1e6})`)}EOF`;
    return { args: HOOK, stdin: writePayloadFile(sandbox, { ...TEST_RUNS[0], command }) };
  },
  "200 user rules": (sandbox, scale) => {
    for (let index = 0; index < 200 * scale; index++) {
      const rule = {
        id: `r${index}`,
        family: "test",
        match: { argv0: [createWord(index)] },
        filters: { skipPatterns: [`^${index}:`] },
      };
      sandbox.write(`home/.config/pith/rules/${index}.json`, JSON.stringify(rule));
    }
    return testRun(sandbox);
  },
  "50 hooks at once": (sandbox, scale) => ({ ...testRun(sandbox), copies: 50 * scale }),
  "a hook beside 100,000 saved originals": (sandbox, scale) => {
    fillStore(sandbox, 1e5 * scale);
    return testRun(sandbox);
  },
  "ls of 100,000 saved originals": (sandbox, scale) => {
    fillStore(sandbox, 1e5 * scale);
    return { args: ["ls"] };
  },
};

function fillStore(sandbox, count) {
  buildPithCall(sandbox, ["wrap", "--store", "--", "echo"])();
  const [{ path, ...entry }] = JSON.parse(buildPithCall(sandbox, ["ls", "--format", "json"])().stdout);
  const serials = Array.from({ length: count }, (_, index) => 100_000 + index * 9);
  for (const serial of serials) writeFileSync(join(dirname(path), String(serial)), "");
  const index = serials.map((serial) => `${JSON.stringify({ ...entry, id: entry.id.replace(/\d+$/, serial) })}\n`);
  appendFileSync(join(dirname(path), "index.jsonl"), index.join(""));
}

const rows = [["Awkward input", "ms", "at a tenth", "growth", "peak MB"]];
for (const [name, prepare] of Object.entries(SHAPES)) {
  const [full, tenth] = [1, 0.1].map((scale) => {
    const sandbox = createSandbox();
    const { args, stdin, copies = 1 } = prepare(sandbox, scale);
    const start = () =>
      Bun.spawn([PITH, ...args], { cwd: sandbox.cwd, env: sandbox.env, stdin, stdout: "ignore" }).exited;
    return {
      run: () => Promise.all(Array.from({ length: copies }, start)),
      peak: () => measurePeakMb(sandbox, args, stdin),
    };
  });
  const ms = await compareTimings({ full, tenth }, { rounds: 3, warmup: 1 });
  rows.push([name, ms.full, ms.tenth, ms.full / ms.tenth, String(await full.peak())]);
}
printRows(rows);
