// Patterns see a line without its indentation.

import type { LineFormat } from "./format.ts";

/** Verdicts that only a test runner prints. */
export const TEST_PASS_FORMATS: LineFormat[] = [
  { tools: "go", pattern: /^--- PASS: /, example: "--- PASS: TestFee (0.00s)" },
  { tools: "pytest", pattern: /^\S+::.* PASSED(?: +\[ *\d+%\])? *$/, example: "t/a.py::test_fee PASSED [ 10%]" },
  { tools: "pytest-xdist", pattern: /^\[gw\d+\] \[ *\d+%\] PASSED /, example: "[gw1] [ 5%] PASSED a.py::test_fee" },
  { tools: "cargo", pattern: /^test \S.* \.\.\. ok$/, example: "test fee::rounds ... ok" },
  { tools: "nextest", pattern: /^PASS \[ *[\d.]+s\] /, example: "PASS [   0.004s] shop fee::rounds" },
  { tools: "unittest", pattern: /^test\w* \(\S+\) \.\.\. ok$/, example: "test_fee (a.Fee.test_fee) ... ok" },
  { tools: "bun", pattern: /^\(pass\) /, example: "(pass) fee > rounds [0.10ms]" },
  { tools: "GoogleTest", pattern: /^\[ {7}OK \] /, example: "[       OK ] Fee.Rounds (0 ms)" },
  {
    tools: "CTest",
    pattern: /^\d+\/\d+ Test +#\d+: .*\. +Passed /,
    example: "3/9 Test #3: fee ....   Passed    0.01 sec",
  },
  { tools: "ExUnit", pattern: /^\* test .*\[L#\d+\]$/, example: "* test rounds the fee (0.03ms) [L#24]" },
  { tools: "Unity", pattern: /^\S+:\d+:\w+:PASS$/, example: "test/test_fee.c:12:test_rounds:PASS" },
  { tools: "doctest", pattern: /^\S+:\d+: SUCCESS: /, example: "fee.cpp:12: SUCCESS: CHECK( a == b ) is correct!" },
  { tools: "dotnet", pattern: /^Passed \S.* \[[<\d]/, example: "Passed Shop.FeeTests.Rounds [3 ms]" },
  {
    tools: "XCTest",
    pattern: /^Test [Cc]ase '.*' passed (?:on '.*' )?\([\d.]+ seconds\)/,
    example: "Test Case '-[ShopTests.FeeTests testRounds]' passed (0.001 seconds).",
  },
  {
    tools: "Swift Testing",
    pattern: /^\S{1,2} {1,2}Test (?!run with ).* passed after [\d.]+ seconds\.$/,
    example: "✔ Test rounds() passed after 0.001 seconds.",
  },
  { tools: "Gradle", pattern: /^\S+ > .* PASSED$/, example: "FeeTest > rounds() PASSED" },
];

/** Verdicts that scripts print too. They count only in the output of a test run. */
export const AMBIGUOUS_PASS_FORMATS: LineFormat[] = [
  {
    tools: "Jest, Mocha, Vitest",
    pattern: /^[✓✔√✅](?! ?\d+ \w+ (?:pass|compl)| Test run with )/,
    example: "✓ rounds the fee (3 ms)",
  },
  { tools: "TAP", pattern: /^ok(?: +\d|$)/, example: "ok 3 - rounds the fee" },
  { tools: "Automake", pattern: /^PASS: /, example: "PASS: test-fee" },
  { tools: "Criterion", pattern: /^\[ *(?:OK|PASS) *\] /, example: "[PASS] fee::rounds: (0.00s)" },
  { tools: "unittest, Deno", pattern: /\.\.\. ok(?: \(\d+\w+\))?$/, example: "Rounds the fee. ... ok" },
  { tools: "pytest -s", pattern: /^PASSED(?: +\[ *\d+%\])?$/, example: "PASSED" },
];

export const TEST_START_FORMATS: LineFormat[] = [
  { tools: "go", pattern: /^=== (?:RUN|PAUSE|CONT|NAME) /, example: "=== RUN   TestFee" },
  { tools: "GoogleTest", pattern: /^\[ RUN +\]/, example: "[ RUN      ] Fee.Rounds" },
  { tools: "CTest", pattern: /^Start +\d+: \S+$/, example: "Start 3: fee" },
  { tools: "XCTest", pattern: /^Test [Cc]ase '.*' started\b/, example: "Test Case 'FeeTests.testRounds' started." },
  {
    tools: "Swift Testing",
    pattern: /^\S{1,2} {1,2}Test (?!run started).* started\.$/,
    example: "◇ Test rounds() started.",
  },
  {
    tools: "Swift Testing",
    pattern:
      /^\S{1,2} {1,2}(?:(?:Test case p|P)assing \d+ arguments? \S+ → |Suite .* (?:started|passed after [\d.]+ seconds)\.$)/,
    example: "◇ Passing 1 argument cents → 5 to rounds(cents:)",
  },
  {
    tools: "XCTest",
    pattern: /^Test Suite '(?!All tests|Selected tests).*' started at /,
    example: "Test Suite 'FeeTests' started at 2026-05-12 14:10:00.000.",
  },
  { tools: "TAP", pattern: /^# Subtest: /, example: "# Subtest: rounds the fee" },
];

/** The name of a running test, whose verdict will follow on the same line. */
export const PENDING_TEST_FORMATS: LineFormat[] = [
  { tools: "pytest -v", pattern: /^\S+::.* $/, example: "t/a.py::test_fee " },
  { tools: "cargo, unittest", pattern: /^\S.* \.\.\. $/, example: "test fee::rounds ... " },
];

export const TEST_FILE_FORMATS: LineFormat[] = [
  { tools: "Jest", pattern: /^PASS +(?:\S+ +)?\S+\.\w+(?: \(.*\))?$/, example: "PASS src/fee.test.js (5.1 s)" },
  { tools: "Vitest", pattern: /^✓ .*\(\d+ tests?[ )]/, example: "✓ src/fee.test.ts (12 tests) 5ms" },
  { tools: "pytest", pattern: /^\S+\.py [.sx]+(?: +\[ *\d+%\])?$/, example: "tests/test_fee.py ..s. [ 10%]" },
  { tools: "prove", pattern: /^\S+\.t \.\.+ ok$/, example: "t/fee.t ..... ok" },
];

/** pytest's `SKIPPED [1] …` rows are absent on purpose: it prints them only on request. */
export const TEST_SKIP_FORMATS: LineFormat[] = [
  { tools: "bun", pattern: /^\(skip\) /, example: "(skip) fee > rounds" },
  { tools: "go", pattern: /^--- SKIP: /, example: "--- SKIP: TestFee (0.00s)" },
  { tools: "Jest, Vitest", pattern: /^○ skipped |^↓ \S+ > /, example: "○ skipped rounds the fee" },
  { tools: "cargo, unittest", pattern: /^test.* \.\.\. (?:skipped|ignored)\b/, example: "test fee ... ignored" },
  { tools: "pytest", pattern: /^\S+::.* (?:SKIPPED|XFAIL)\b/, example: "t/a.py::test_fee SKIPPED (no db) [ 5%]" },
];

/** Lines that show that an output is a test run. */
export const TEST_RUN_FORMATS: LineFormat[] = [
  {
    tools: "Mocha, pytest, Playwright, AVA",
    pattern: /^\W*\d+ (?:tests? )?pass(?:ed|ing)\b/,
    example: "12 passing (3s)",
  },
  {
    tools: "Jest, Vitest, PHPUnit",
    pattern: /^Tests?(?: Suites| Files)?:? +\d/,
    example: "Tests:  1 failed, 9 passed",
  },
  { tools: "node:test, tape, Automake", pattern: /^[#ℹ] (?:tests|pass|PASS:) +\d+$/, example: "ℹ pass 12" },
  { tools: "TAP", pattern: /^(?:TAP version \d+|1\.\.\d+)$/, example: "1..12" },
  { tools: "unittest, bun", pattern: /^Ran \d+ tests? /, example: "Ran 12 tests in 0.003s" },
  { tools: "cargo, Deno", pattern: /^running \d+ tests?\b/, example: "running 12 tests" },
  { tools: "pytest", pattern: /^=+ test session starts =/, example: "=== test session starts ===" },
  {
    tools: "RSpec, Jasmine, Minitest",
    pattern: /^\d+ (?:examples|specs|runs|tests), \d/,
    example: "9 specs, 0 failures",
  },
  { tools: "PHPUnit", pattern: /^OK \(\d+ tests?, /, example: "OK (12 tests, 30 assertions)" },
];

/** A test's start or verdict that names it, with the name as the only group. Patterns see the indentation. */
export const NAMED_TEST_EVENT_FORMATS: LineFormat[] = [
  { tools: "go", pattern: /^\s*(?:=== [A-Z]+ +|--- [A-Z]+: )(\S+)/, example: "--- FAIL: TestFee (0.00s)" },
  { tools: "XCTest", pattern: /^Test [Cc]ase '(.*?)' /, example: "Test Case 'FeeTests.testRounds' started." },
  {
    tools: "Swift Testing",
    pattern: /^\S{1,2} {1,2}Test (?!run )(.*) (?:started\.$|(?:passed|failed) after )/,
    example: "◇ Test rounds() started.",
  },
  {
    tools: "GoogleTest",
    pattern: /^\[ +(?:RUN|OK|FAILED|SKIPPED) +\] (\S+)/,
    example: "[  FAILED  ] Fee.Rounds (0 ms)",
  },
];

/** The verdict of a test that failed or was skipped. Patterns see the indentation. */
export const TEST_FAILURE_FORMATS: LineFormat[] = [
  {
    tools: "Jest, Vitest, Mocha",
    pattern: /^\s*(?:[✗✖×✘✕❌❯↓○-] |\d+\) |FAIL )/,
    example: "  ✕ rounds the fee (3 ms)",
  },
  { tools: "bun, TAP, go", pattern: /^\s*(?:\(fail\)|not ok|--- FAIL)/, example: "not ok 3 - rounds the fee" },
  {
    tools: "pytest, cargo, unittest, CTest",
    pattern: /\bFAILED\b|\.\.\. (?:FAIL|ERROR)$|\*\*\*Failed/,
    example: "test fee ... FAILED",
  },
];
