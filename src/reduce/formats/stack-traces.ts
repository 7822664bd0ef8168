import type { LineFormat } from "./format.ts";

/** The line of a stack frame that has the location. */
export const FRAME_FORMATS: LineFormat[] = [
  { tools: "JavaScript", pattern: /^\s+at \S.*[:(]\S*\d\)?(?: \{)?$/, example: "    at load (/app/db.js:4:1)" },
  { tools: "JVM", pattern: /^\s+at \S.*\)(?: ~?\[.*\])?$/, example: "\tat app.Main.run(Native Method) ~[app.jar]" },
  { tools: ".NET", pattern: /^\s+at .*:line \d+$/, example: "   at Shop.Cart.Total() in /src/Cart.cs:line 12" },
  { tools: "Python", pattern: /^\s*File ".+", line \d+/, example: '  File "fee.py", line 3, in round_fee' },
  { tools: "pytest", pattern: /^(?:<frozen )?\S+:\d+: in \S+$/, example: "shop/fee.py:3: in round_fee" },
  {
    tools: "gdb, sanitizers, PHP",
    pattern: /^\s*#\d+ +(?:0x[\da-f]+ |\/\S+\(\d+\): )/,
    example: "#1 0x52 in walk a.c:9",
  },
  { tools: "Vitest", pattern: /^\s*❯ (?:\S+ )?\S+:\d+:\d+$/, example: " ❯ roundFee src/fee.ts:3:9" },
  { tools: "Ruby", pattern: /^\s*(?:from |# )?\S+:\d+:in [`']/, example: "\tfrom fee.rb:3:in 'round_fee'" },
  { tools: "Go", pattern: /^\t\S+\.(?:go|s):\d+(?: \+0x[\da-f]+)?$/, example: "\t/app/pool.go:20 +0x4e" },
];

/** Third-party packages, in which an error may well originate. */
export const PACKAGE_PATH_FORMATS: LineFormat[] = [
  { tools: "npm", pattern: /node_modules[\\/]/, example: "/app/node_modules/orm/query.js" },
  {
    tools: "pip, Cython",
    pattern: /(?:site|dist)-packages[\\/]|\.p(?:yx|xi):/,
    example: "/v/site-packages/orm/query.py",
  },
  { tools: "RubyGems", pattern: /[\\/]gems[\\/]/, example: "/var/lib/gems/3.1.0/orm.rb" },
  { tools: "cargo", pattern: /\.cargo[\\/]registry/, example: "/home/a/.cargo/registry/src/orm/lib.rs" },
  { tools: "go, Composer", pattern: /\/pkg\/mod\/|\bvendor\//, example: "/go/pkg/mod/orm@v1/query.go" },
];

/** A language's runtime and standard library. */
export const RUNTIME_PATH_FORMATS: LineFormat[] = [
  {
    tools: "Node, Bun",
    pattern: /\bnode:|\((?:<anonymous>|native|index \d+|native:[\d:]+)\)/,
    example: "node:internal/vm",
  },
  { tools: "Python, Ruby", pattern: /<frozen |<internal:/, example: "<frozen runpy>" },
  {
    tools: "standard libraries",
    pattern: /[\\/][Ll]ib(?:64)?[\\/](?:python[\d.]*|ruby|go[\d.-]*|gcc|x86_64[\w-]*)[\\/](?!(?:site|dist)-)/,
    example: "/usr/lib/python3.12/json/decoder.py",
  },
  { tools: "Rust", pattern: /\/rustc\//, example: "/rustc/abc/library/core/src/panicking.rs" },
  {
    tools: "C, C++",
    pattern: /\/usr\/(?:include|lib\/(?!python))|\/include\/c\+\+\/|libsanitizer|sysdeps\/|\/csu\/| in _start\b/,
    example: "../sysdeps/nptl/libc_start_call_main.h:58",
  },
  {
    tools: "Go",
    pattern: /\/go(?:\/[\d.]+\/\w+)?\/src\/(?:runtime|testing|reflect|net|sync)\//,
    example: "/usr/local/go/src/testing/testing.go",
  },
  {
    tools: "JVM",
    pattern:
      /\bat (?:java\.|javax\.|jdk\.|sun\.|kotlinx?\.|scala\.|org\.(?:apache|springframework|hibernate|eclipse|codehaus)\.)/,
    example: "at java.base/java.util.ArrayList.get(ArrayList.java:427)",
  },
  { tools: ".NET", pattern: /\bat (?:System|Microsoft)\./, example: "at System.Linq.Enumerable.First()" },
];

/** The internals of a test framework or of a panic. A failure that they raise originates in their caller. */
export const FRAMEWORK_PATH_FORMATS: LineFormat[] = [
  {
    tools: "JVM",
    pattern: /\bat (?:junit\.|worker\.org\.|org\.(?:junit|testng|gradle|mockito|opentest4j|assertj)\.)/,
    example: "at org.junit.Assert.fail(Assert.java:89)",
  },
  { tools: ".NET", pattern: /\bat (?:Xunit|NUnit)\./, example: "at Xunit.Assert.Equal()" },
  { tools: "unittest", pattern: /[\\/]unittest[\\/]case\.py/, example: "/usr/lib/python3.12/unittest/case.py" },
  { tools: "node:assert", pattern: /\bnode:(?:internal\/)?assert/, example: "at strictEqual (node:assert:12:3)" },
  {
    tools: "Go",
    pattern: /\/src\/(?:testing\/testing|runtime\/panic)\.go/,
    example: "/usr/local/go/src/runtime/panic.go",
  },
  { tools: "Rust", pattern: /\/library\/\w+\/src\/panicking\.rs/, example: "/rustc/abc/library/core/src/panicking.rs" },
  {
    tools: "JavaScript test runners",
    pattern: /node_modules[\\/](?:@?jest|@?vitest|mocha|chai|expect)/,
    example: "node_modules/mocha/a.js",
  },
  { tools: "pytest, RSpec", pattern: /[\\/](?:_pytest|pluggy|rspec-\w+-[\d.]+)[\\/]/, example: "/v/_pytest/runner.py" },
];

/** The frame of a test itself, wherever its package is installed. */
export const TEST_FRAME_FORMATS: LineFormat[] = [
  {
    tools: "Python",
    pattern: /[\\/](?:test_\w+|\w+_test|tests)\.py\b| in test_?\w*$/,
    example: "/v/orm/tests/test_query.py",
  },
  { tools: "JavaScript", pattern: /\.(?:test|spec)\.[cm]?[jt]sx?:/, example: "node_modules/orm/query.test.js:3:1" },
  { tools: "Go, Ruby", pattern: /_(?:test|spec)\.(?:go|rb):/, example: "/go/pkg/mod/orm@v1/query_test.go:9" },
  {
    tools: "JVM",
    pattern: /(?:Tests?|IT|Spec)\.(?:java|kt|scala):/,
    example: "at org.apache.FeeTest.run(FeeTest.java:9)",
  },
];
