/** The first and last lines of a test runner's output. Patterns see the indentation. */
export interface BlockFormat {
  tools: string;
  first: RegExp;
  last: RegExp;
  /** One run may print several lines that match `first` or `last`. */
  repeats?: boolean;
  example: [first: string, last: string];
}

export const TEST_BLOCK_FORMATS: BlockFormat[] = [
  {
    tools: "pytest",
    first: /^=+ test session starts =+$/,
    last: /^=+ .* in [\d.]+s\b.* =+$/,
    example: ["=== test session starts ===", "=== 8 passed in 0.10s ==="],
  },
  {
    tools: "Vitest",
    first: /^ RUN {2}v\d+\.\d/,
    last: /^ +Duration {2}\d/,
    example: [" RUN  v4.1.0 /home/user/shop", "   Duration  1.20s"],
  },
  {
    tools: "bun",
    first: /^bun test v\d+\.\d/,
    last: /^Ran \d+ tests? across /,
    example: ["bun test v1.5.0", "Ran 8 tests across 1 file. [9.00ms]"],
  },
  {
    tools: "GoogleTest",
    first: /^\[={10}\] Running \d/,
    last: /^\[={10}\] \d+ tests? from /,
    example: ["[==========] Running 8 tests from 1 test suite.", "[==========] 8 tests from 1 test suite ran."],
  },
  {
    tools: "CTest",
    first: /^Test project \S/,
    last: /^Total Test time /,
    example: ["Test project /home/user/build", "Total Test time (real) =   0.10 sec"],
  },
  {
    tools: "Playwright",
    first: /^Running \d+ tests? using \d+ worker/,
    last: /^ {2}\d+ passed \(/,
    example: ["Running 8 tests using 2 workers", "  8 passed (1.2s)"],
  },
  {
    tools: "Jest",
    first: /^ ?(?:PASS|FAIL) +\S+\.[cm]?[jt]sx?\b/,
    last: /^Tests: +\d/,
    repeats: true,
    example: ["PASS src/fee.test.js", "Tests:       8 passed, 8 total"],
  },
  {
    tools: "go",
    first: /^=== RUN {3}\S/,
    last: /^(?:ok {2}|FAIL)\t\S/,
    repeats: true,
    example: ["=== RUN   TestFee", "ok  \texample.com/shop\t0.004s"],
  },
  {
    tools: "go test -json",
    first: /^\{"Time":"[^"]+","Action":"(?:start|run)",/,
    last: /^\{"Time":"[^"]+","Action":"(?:pass|fail|skip)","Package":"[^"]+","Elapsed"/,
    repeats: true,
    example: [
      '{"Time":"2026-05-12T14:10:00Z","Action":"start","Package":"example.com/shop"}',
      '{"Time":"2026-05-12T14:10:01Z","Action":"pass","Package":"example.com/shop","Elapsed":0.4}',
    ],
  },
  {
    tools: "Maven",
    first: /^\[INFO\] Scanning for projects\.\.\.$/,
    last: /^\[INFO\] Finished at: /,
    example: ["[INFO] Scanning for projects...", "[INFO] Finished at: 2026-05-12T14:10:00Z"],
  },
  {
    tools: "cargo",
    first: /^running \d+ tests?$/,
    last: /^test result: /,
    repeats: true,
    example: ["running 8 tests", "test result: ok. 8 passed; 0 failed"],
  },
  {
    tools: "unittest",
    first: /^test\w* \(\S+\) \.\.\. /,
    last: /^Ran \d+ tests? in /,
    repeats: true,
    example: ["test_fee (a.Fee.test_fee) ... ok", "Ran 8 tests in 0.003s"],
  },
  {
    tools: "node:test, Mocha, Vitest",
    first: /^ *[✓✔] \S.* \(?[\d.]+ ?ms\)?$|^ {4,}✔ \S/,
    last: /^ℹ duration_ms |^ {2}\d+ passing \(|^ +Tests {2}\d/,
    repeats: true,
    example: ["✔ rounds the fee (0.5ms)", "ℹ duration_ms 41.2"],
  },
];
