// The kinds of fault that users report against other compactors, through the compiled binary.
import { expect, test } from "bun:test";
import { createSandbox } from "../support/pith.ts";
import { buildLines, buildPassingTests, createWord } from "./support.ts";

const sandbox = createSandbox();

async function compactOutput(command, combinedText, exitCode = 1) {
  const { stdout } = await sandbox.pith(["reduce-json"], {
    stdin: JSON.stringify({ toolName: "exec", command, combinedText, exitCode }),
  });
  const { inlineText, classification } = JSON.parse(stdout);
  return { text: inlineText, family: classification.family };
}

/** What the command itself said, without what pith added. */
const ownLines = (text) => text.split("\n").filter((line) => line.trim() !== "" && !line.startsWith("[pith: "));

const pytestPasses = (count) =>
  buildLines(count, (index) => `tests/test_cart.py::test_${createWord(index)} PASSED [ 10%]`);

test("an import error during collection is not shown as no tests", async () => {
  const frames = buildLines(
    30,
    (index) => `/usr/lib/python3.12/importlib/${createWord(index)}.py:90: in import_module\n    return load(name)`,
  );
  const { text } = await compactOutput(
    "pytest -q",
    `=== ERRORS ===\n___ ERROR collecting tests/test_tax.py ___\n${frames}tests/test_tax.py:2: in <module>\n    import rates\nE   ModuleNotFoundError: No module named 'rates'\nno tests ran in 0.10s\n`,
    2,
  );
  expect(text).toContain("lines of library frames");
  expect(text).toMatch(/ERROR collecting tests\/test_tax.py.*test_tax.py:2.*No module named 'rates'/s);
});

test("a compiler that never ran is not shown as clean", async () => {
  const output = `${buildLines(60, (index) => `  Downloaded ${createWord(index)} v1.0.0`)}sh: 1: tsc: not found\n`;
  const { text } = await compactOutput("npx tsc --noEmit", output, 127);
  expect(ownLines(text)).toEqual(["sh: 1: tsc: not found"]);
});

test("uv run pytest is a test run, not an install", async () => {
  const failure = "FAILED tests/test_cart.py::test_total - assert 3 == 4\n=== 1 failed, 80 passed in 1.20s ===\n";
  const { text, family } = await compactOutput(
    "uv run pytest -v",
    `Installed 12 packages in 9ms\n${pytestPasses(80)}${failure}`,
  );
  expect(family).toBe("test");
  expect(text).toContain(failure);
  expect(text).not.toContain("PASSED");
});

test("the second command of a list is not swallowed by the first one's rule", async () => {
  const second = buildLines(25, (index) => `  step ${createWord(index)} takes the ${createWord(index + 50)} route`);
  const { text } = await compactOutput(
    "pytest -v; ./plan.sh",
    `${pytestPasses(80)}=== 80 passed in 1.20s ===\n${second}`,
    0,
  );
  expect(text).toContain(second);
  expect(text).not.toContain("PASSED");
});

test("a record's text is not left under another record's heading", async () => {
  const headings = ["primary", ...Array(12).fill("replica")];
  const output = buildLines(
    13,
    (index) =>
      `Checking the health of the ${headings[index]} in the eastern region of the cluster\n  ${index === 9 ? "disk is nearly full" : "all volumes are mounted, and every one of them has plenty of room to spare"}`,
  );
  const { text } = await compactOutput("./health.sh", buildPassingTests(40) + output);
  expect(text).toContain("replica in the eastern region of the cluster\n  disk is nearly full");
});

test("a message that repeats is shown for each record that has it", async () => {
  const message =
    "   ^-- Double quote this word to prevent globbing and word splitting, as the manual says you should.";
  const output = buildLines(
    8,
    (index) => `In ${createWord(index)}.sh line 3:\necho $${createWord(index)}\n${message}\n`,
  );
  const { text } = await compactOutput("./lint.sh", buildPassingTests(40) + output);
  expect(text).toContain(output.trimEnd());
});

test("a failure is shown though a pipe made the status 0", async () => {
  const failure = "  ✕ rounds half up (3 ms)\n    Expected: 3\n    Received: 2\n";
  const { text } = await compactOutput(
    "npm test 2>&1 | tail -200",
    `${buildPassingTests(90)}${failure}${buildPassingTests(90)}Done in 2s\n`,
    0,
  );
  expect(text).toContain(failure);
  expect(text.length).toBeLessThan(500);
});

test("JSON still parses: alone, among other lines, and past the budget", async () => {
  const items = (count) =>
    Array.from({ length: count }, (_, id) => ({ id, status: "waiting for the payment provider" }));
  const pretty = `${JSON.stringify(items(100), null, 2)}\n`;
  expect((await compactOutput("./report", pretty, 0)).text).toBe(pretty);
  expect((await compactOutput("./report", buildPassingTests(40) + pretty, 0)).text).toContain(pretty);
  const [outline] = ownLines(
    (await compactOutput("./report", JSON.stringify({ items: items(5000), next: "c9" }), 0)).text,
  );
  expect(JSON.parse(outline)).toEqual({ items: [...items(10), "[pith: 4990 more items]"], next: "c9" });
});

test.each([
  ["padded", (index) => `run ${index}    ${index * 3}.5 ms    ${index * 7} rows`],
  ["with bars", (index) => `| run ${index} | ${index * 3} | ok |`],
  ["CSV", (index) => `2027-01-02 10:00:${10 + (index % 50)},order,${index * 3}`],
  ["a matrix", (index) => `[${index} 0 0 0 0 0 0 0 0 0 0 0 0 0]`],
])("a table of results, %s, is not folded as repetition", async (_name, row) => {
  const table = buildLines(90, row);
  expect((await compactOutput("python report.py", table, 0)).text).toBe(table);
});

test.each([
  "main.c:3:1: Fehler: »zähler« nicht deklariert",
  "erreur : impossible d'ouvrir le fichier",
  "Main.java:2: エラー: シンボルを見つけられません",
  "ошибка: нет такого файла",
  "tiedostoa ei voitu avata",
])("a message that is not in English is kept in a long log: %s", async (message) => {
  const noise = (from) => buildLines(2000, (index) => `Verarbeite Datensatz ${from + index} für ${createWord(index)}`);
  expect((await compactOutput("./import", `${noise(0)}${message}\n${noise(2000)}`)).text).toContain(message);
});

test("CRLF gives the same result as LF", async () => {
  const output = `${buildPassingTests(90)}  ✕ rounds half up\n    at round (/app/node_modules/a/index.js:1:1)\nTests: 1 failed, 90 passed\n`;
  const [unix, windows] = await Promise.all([
    compactOutput("npm test", output),
    compactOutput("npm test", output.replaceAll("\n", "\r\n")),
  ]);
  expect(unix.text).toStartWith("[pith: 90 passing tests, lines 1-90]\n");
  expect(windows.text.split("\n").slice(0, -2)).toEqual(unix.text.split("\n").slice(0, -2));
});
