import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded } from "../support.ts";

test("a trace keeps the project's frames and the library's frame that failed", () => {
  const library = buildLines(6, (index) => `    at ${createWord(index)} (/app/node_modules/orm/lib/query.js:10:3)`);
  expect(reduceEmbedded(`Error: no table\n${library}    at load (/app/src/db.js:4:1)\n`)).toBe(
    "Error: no table\n    at qgz (/app/node_modules/orm/lib/query.js:10:3)\n[pith: 5 lines of library frames, lines 65-69]\n    at load (/app/src/db.js:4:1)\n",
  );
});

test("a crash in an installed package's test keeps the failing frame and the test's", () => {
  const createFrame = (path, name) => `  File "/venv/lib/python3.12/site-packages/${path}", line 7 in ${name}\n`;
  const failed = createFrame("arrays/core.py", "reshape");
  const test = createFrame("arrays/tests/test_core.py", "test_reshape");
  const runner = buildLines(9, (index) => createFrame("_pytest/runner.py", createWord(index)).trimEnd());
  const trace = `${failed}${createFrame("arrays/api.py", "call")}${test}${runner}  File "<frozen runpy>", line 88 in _run_code\n`;
  const shown = reduceEmbedded(
    `Fatal Python error: Segmentation fault\n\nCurrent thread 0x7f (most recent call first):\n${trace}`,
  );
  expect(shown).toContain(failed);
  expect(shown).toContain(test);
  expect(shown).not.toContain("runpy");
});

test("a recursion keeps three calls at each end, and calls from other addresses all stay", () => {
  const buildTrace = (getAddress) =>
    buildLines(20, (depth) => `#${depth} 0x${getAddress(depth)} in walk (n=${createWord(depth)}) at tree.c:9`);
  const listCalls = (text) => reduceEmbedded(`Segmentation fault\n${text}`).match(/^#\d+/gm);
  expect(listCalls(buildTrace(() => "5262"))).toEqual(["#0", "#1", "#2", "#17", "#18", "#19"]);
  expect(listCalls(buildTrace((depth) => 5000 + depth))).toHaveLength(20);
});
