// What recording costs a call, and how long a million records take to report.
import { buildEmptyProgram, compareTimings, createProcessTimer } from "./timing.ts";

// The sandbox must be made after timing.ts has set up the temp directory.
const { PITH, createSandbox } = await import("../support/pith.ts");
const { encodeRecords, LOG } = await import("../stats/support.ts");

const RECORDS = 1_000_000;
const RULES = ["pytest", "vitest", "cargo-test", "git-log", "typescript", "eslint", ""];

/** A thousand a day, a third of them shortened, and one in a hundred a read. */
function record(_, index) {
  const kind = index % 100 === 99 ? "read" : index % 3 === 0 ? "cut" : "kept";
  const ids = kind === "kept" ? [] : [500_000_000_000 + index - (kind === "read" ? (index % 3) + 3 : 0)];
  const time = Date.UTC(2025, 0, 1) + index * 86_400;
  return encodeRecords({
    time,
    kind,
    host: `host-${index % 4}`,
    rule: RULES[index % 7],
    tokens: [index % 5000, 300],
    ids,
  });
}

const { cwd, env } = createSandbox();
const wrap = [PITH, "wrap", "--", "seq", "100"];
const calls = await compareTimings(
  {
    empty: createProcessTimer([await buildEmptyProgram()], { cwd, env }),
    on: createProcessTimer(wrap, { cwd, env }),
    off: createProcessTimer(wrap, { cwd, env: { ...env, PITH_STATS_ENABLED: "0" } }),
  },
  { rounds: 200 },
);
console.log(
  `Recording one call: ${(calls.on - calls.off).toFixed(2)} ms; an empty program: ${calls.empty.toFixed(2)} ms`,
);

const full = createSandbox();
full.write(LOG, Array.from({ length: RECORDS }, record).join(""));
const { report } = await compareTimings(
  { report: createProcessTimer([PITH, "stats", "--timezone", "America/St_Johns"], { cwd, env: full.env }) },
  { rounds: 5, warmup: 1 },
);
console.log(`Reporting a million records: ${report.toFixed(0)} ms`);
