import { beforeEach, expect, test } from "bun:test";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { parseCommand } from "../../src/source/command.ts";
import { createStreamCounter } from "../../src/stats/record.ts";
import { buildReport } from "../../src/stats/report.ts";
import { findByName } from "./support.ts";

beforeEach(() => {
  process.env.HOME = mkdtempSync(join(process.env.TMPDIR, "home"));
});

/** Shows 1,000 characters whole; of more, 100 after success and 1,000 after failure. */
const host = {
  name: "h",
  compaction: { limit: () => 1000, shownUnaided: (chars, code) => (chars > 1000 && code === 0 ? 100 : 1000) },
};
/** Four characters a token. */
const text = (tokens) => Buffer.from(" the".repeat(tokens));
const report = () => buildReport("UTC").report;

function run(command, printed, shown, outcome, through = host) {
  const tally = createStreamCounter(parseCommand(command), through ?? undefined);
  tally.countInput(text(printed));
  tally.countOutput(text(shown));
  tally.record({ exitCode: 1, ...outcome });
}

test("a saving is measured from what the host would have shown", () => {
  run("make", 100_000, 50, { originalId: "500000-111111" });
  expect(report().total).toMatchObject({ printed: 100_000, tokensIn: 250, tokensOut: 50, saved: 200 });
});

test("showing more than the host would have is a loss", () => {
  run("make", 100_000, 200, { originalId: "500000-111111", exitCode: 0 });
  expect(report().total).toMatchObject({ tokensIn: 25, tokensOut: 200, saved: -175 });
});

test("what is passed on uncut is neither a gain nor a loss", () => {
  run("cat big.txt", 100_000, 100_000);
  expect(report().total).toMatchObject({ outputs: 1, shortened: 0, tokensIn: 250, saved: 0 });
});

test("with no known host, no more than 10,000 characters are claimed", () => {
  run("make", 100_000, 500, { originalId: "500000-111111" }, null);
  expect(findByName(report().hosts, "saved")).toEqual({ wrap: 2000 });
});

test("reads of an original count in full against the rule that cut it, and it went back once", () => {
  run("pytest", 200, 50, { rule: "pytest", originalId: "500000-111111" });
  run("pytest", 200, 50, { rule: "pytest", originalId: "500000-222222" });
  run("make", 200, 50, { rule: "make", originalId: "500000-333333" });
  run("sed -n 1,90p /tmp/pith-501/500000/333333", 120, 120);
  run("pith cat 500000-333333 --grep x", 60, 60);
  run("cat /tmp/pith-501/500000/*", 10, 10);
  const { rules, total } = report();
  expect(findByName(rules, "saved")).toEqual({ pytest: 300, make: -30, "(unknown)": -10 });
  expect(findByName(rules, "wentBack")).toEqual({ pytest: 0, make: 1, "(unknown)": 0 });
  expect(total).toMatchObject({ outputs: 3, reads: 3, readTokens: 190, saved: 260 });
});

test("stdout and stderr are one output under one cut, and either original can be read", () => {
  const command = parseCommand("make");
  const streams = [createStreamCounter(command, host), createStreamCounter(command, host)];
  for (const stream of streams) stream.countInput(text(5000));
  for (const [index, stream] of streams.entries()) {
    stream.countOutput(text(20));
    stream.record({ rule: "make", exitCode: 1, originalId: `500000-11111${index}` });
  }
  expect(report().total).toMatchObject({ outputs: 1, tokensIn: 250, tokensOut: 40 });
  run("pith cat 500000-111111", 5, 5);
  expect(findByName(report().rules, "wentBack")).toEqual({ make: 1 });
  run("pith cat 500000-111110", 5, 5);
  expect(report().total).toMatchObject({ shortened: 1, wentBack: 1, reads: 2 });
});

test("a host's own word on what it showed comes before its usual cut", () => {
  const tally = createStreamCounter(parseCommand("make"), host, 400);
  tally.countInput(text(5000));
  tally.countOutput(text(20));
  tally.record({ originalId: "500000-111111" });
  expect(report().total).toMatchObject({ tokensIn: 100, tokensOut: 20 });
});

test("a host that cuts by lines is told how many there were", () => {
  const byLines = { name: "h", compaction: { shownUnaided: (chars, _, lines) => (chars * 2000) / lines } };
  const tally = createStreamCounter(parseCommand("seq"), byLines);
  tally.countInput(Buffer.from("123\n".repeat(10_000)));
  tally.record({});
  expect(report().total.tokensIn / 4000).toBeCloseTo(1, 2);
});

test("no output, no record", () => {
  run("true", 0, 0);
  expect(report().total.outputs).toBe(0);
});
