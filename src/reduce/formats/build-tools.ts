import type { LineFormat } from "./format.ts";

/** The prefix that a task runner adds to each line of a task. */
export const TASK_PREFIX_FORMATS: LineFormat[] = [
  { tools: "BuildKit", pattern: /^#\d+ \d+\.\d+ /, example: "#12 3.45 npm warn deprecated" },
  { tools: "Turborepo", pattern: /^[@a-z][\w@/.-]*:[a-z][\w:-]*: /, example: "web:test: ok" },
  { tools: "docker compose", pattern: /^[a-z][\w.-]*[-_]\d+ +\| /, example: "api-1  | listening" },
  { tools: "pnpm -r", pattern: /^\S+\/\S+ [a-z][\w:-]*: (?= |[✓✔])/, example: "packages/web test:  ✓ renders" },
];

/** What a compiler prints before a diagnostic to show its context. */
export const DIAGNOSTIC_CONTEXT_FORMATS: LineFormat[] = [
  { tools: "GCC, Clang", pattern: /^In file included from |^ +from \S+:\d+/, example: "In file included from a.c:1:" },
  { tools: "GCC, mypy", pattern: /^\S+: (?:note: )?In (?:\w+ )+[‘'"]/, example: "a.c: In function ‘main’:" },
];

/** Build output that may stand between two diagnostics of one project. */
export const BUILD_STATUS_FORMATS: LineFormat[] = [
  { tools: "compilers", pattern: /: note: /, example: "a.c:1:5: note: declared here" },
  { tools: "Ninja", pattern: /^FAILED: \S+\.o\b/, example: "FAILED: a.o" },
  { tools: "make", pattern: /^make(?:\[\d+\])?: \*\*\* /, example: "make: *** [a.o] Error 1" },
];

/** A compiler invocation for one file, as a build tool echoes it. */
export const COMPILE_COMMAND_FORMATS: LineFormat[] = [
  {
    tools: "make, libtool",
    pattern: /^(?:libtool: compile: +|ccache )?\S*(?:cc|[gc]\+\+|clang(?:\+\+)?|gfortran)(?:-\d+)? (?:.* )?-c /,
    example: "gcc -O2 -Wall -c -o fee.o fee.c",
  },
];
