import { expect, test } from "bun:test";
import { classifyLine } from "../../../src/reduce/analysis/classify.ts";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test.each([
  ["test-pass", "  ✓ throws TypeError: bad input (2 ms)"],
  ["test-pass", "test parse::error_is_reported ... ok"],
  ["test-pass", "web:test:  ✔ renders"],
  ["test-file", "PASS src/fee.test.js"],
  ["plain", "✔ Created the orders table"],
  ["summary", "✓ 12 tests passed"],
  ["summary", "Tests run: 3, Failures: 0, Errors: 0"],
  ["error", "src/a.ts(3,1): error TS2304: Cannot find name 'x'."],
  ["error", 'time="10:00" level=error msg="no route"'],
  ["error", "java.lang.IllegalStateException: closed"],
  ["warning", "npm warn deprecated glob@7.2.3"],
  ["possible-error", '10.0.0.1 - - "GET /cart HTTP/1.1" 503 12'],
  ["frame", "\tat com.acme.App.main(App.java:14)"],
  ["frame", "<frozen importlib._bootstrap>:1387: in _gcd_import"],
  ["error", "[+] error: the vault refused the key"],
  ["plain", "[+] port 22 is open"],
  ["plain", "* test the login before the release"],
  ["plain", "| login | 3.5 ms | PASS |"],
  ["plain", "disk one has 7 GB free: PASS"],
  ["plain", "copied src/error.ts to lib/fail/error.js"],
])("in a test run, a line of kind %s: %s", (kind, line) => {
  expect(classifyLine(line, true)).toBe(kind);
});

test.each([
  ["./setup.sh", "finished", false],
  ["npm test", "finished", true],
  ["./check.sh", "  60 passing (2s)", true],
])("ticks from `%s` that end in `%s` are tests: %p", (command, lastLine, isTestRun) => {
  const output = `${buildLines(60, (index) => `  ✔ created the ${createWord(index)} table`)}${lastLine}\n`;
  expect(reduceOutput(output, { command }).isChanged).toBe(isTestRun);
});
