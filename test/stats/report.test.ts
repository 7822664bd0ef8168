import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { createDayFormatter, parseSince } from "../../src/stats/calendar.ts";
import { getPropertyOptions } from "../support/properties.ts";
import { createStatsSandbox, encodeRecords, findByName, LOG } from "./support.ts";

test("the sample of format 1 opens, as it must in every release", async () => {
  const sandbox = createStatsSandbox();
  sandbox.write(LOG, readFileSync(join(import.meta.dir, "../fixtures/stats/version-1.jsonl")));
  expect((await sandbox.pith(["stats", "--timezone", "utc", "--format", "csv"])).stdout.split("\n")).toEqual([
    "day,host,rule,program,outputs,shortened,wentBack,reads,printed,tokensIn,tokensOut,readTokens,saved",
    "2027-01-01,codex,(none),sed,1,0,0,0,700,700,700,0,0",
    "2027-01-01,codex,pytest,pytest,1,1,1,0,52000,10000,900,0,9100",
    "2027-01-02,codex,pytest,pytest,0,0,0,1,0,0,300,300,-300",
    "2027-01-02,wrap,generic,(other),1,1,0,0,4000,2500,3000,0,-500",
    "",
  ]);
  const { stdout } = await sandbox.pith(["stats", "--timezone", "utc"]);
  expect(stdout).toStartWith("pith saved about 8.3K tokens, 62% of shell output, since 2027-01-01\n");
  expect(stdout).toMatch(/^2027-01-01 .* █+░+$/m);
  expect(stdout).toMatch(/^2027-01-02 .* -800 +-32% +█+\++$/m);
  expect(stdout).toMatch(/^pytest .* 1 of 1$/m);
  expect(stdout).toContain("Tokens are estimates");
  expect(stdout).toContain("Skipped 1 record:");
});

test("records of a later version and junk are skipped and counted, in a file of many chunks", async () => {
  const sandbox = createStatsSandbox();
  const good = encodeRecords({}).repeat(10_000);
  const junk = ['[2,"later"]', "{}", "\0".repeat(600_000), encodeRecords({ tokens: [-1, "x"] }).trim()];
  sandbox.write(LOG, `${junk.map((line) => `${good}\n${line}`).join("")}${good}`);
  expect(await sandbox.stats()).toMatchObject({ total: { outputs: 50_000, saved: 3_000_000 }, skipped: 4 });
});

test("a log that cannot be read is named, not skipped", async () => {
  const sandbox = createStatsSandbox();
  sandbox.write(`${LOG}/inside`, "");
  expect((await sandbox.pith(["stats"])).stderr).toMatch(
    /^pith: cannot read the statistics in .*log.jsonl: EISDIR.*\n$/,
  );
});

test("a loss is the headline, and a bad rule is listed however many good ones there are", async () => {
  const sandbox = createStatsSandbox();
  const good = Array.from({ length: 15 }, (_, index) => ({ rule: `good-${index}` }));
  sandbox.store(...good, { rule: "bad", tokens: [100, 2000] });
  const { stdout } = await sandbox.pith(["stats"]);
  expect(stdout).toStartWith("pith added about 1K tokens");
  expect(stdout).toMatch(/^bad .* -1.9K .*\nand 5 more$/m);
});

test("a rule's name stays text in a spreadsheet and on a terminal", async () => {
  const sandbox = createStatsSandbox();
  const rules = ["=1+1", " +1", "@SUM(A1)", "-2", 'a,"b"', "a;=1", "\u001b[2Jx\ny", "__proto__"];
  sandbox.store(...rules.map((rule) => ({ rule, time: "2027-01-01T12:00Z" })));
  const csv = (await sandbox.pith(["stats", "--format", "csv", "--timezone", "utc"])).stdout;
  const cells = [...csv.matchAll(/^2027-01-01,h,(.*),git,/gm)].map(([, cell]) => cell);
  const expected = ["'=1+1", "' +1", "'@SUM(A1)", "'-2", '"a,""b"""', `"a;'=1"`, "?[2Jx?y", "__proto__"];
  expect(cells.sort()).toEqual(expected.sort());
  expect((await sandbox.pith(["stats"])).stdout).toContain("\n?[2Jx?y ");
});

test("--timezone and --since agree on where a day starts", async () => {
  const sandbox = createStatsSandbox();
  sandbox.store({ time: "2026-06-01T18:14:59Z" }, { time: "2026-06-01T18:15:00Z" });
  const days = async (...flags) => findByName((await sandbox.stats(...flags)).days, "outputs");
  expect(await days("--timezone", "utc")).toEqual({ "2026-06-01": 2 });
  expect(await days("--timezone", "Asia/Kathmandu")).toEqual({ "2026-06-01": 1, "2026-06-02": 1 });
  expect(await days("--timezone", "Asia/Kathmandu", "--since", "2026-06-02")).toEqual({ "2026-06-02": 1 });
  const local = await sandbox.pith(["stats", "--format", "json"], { env: { TZ: "Pacific/Chatham" } });
  expect(findByName(JSON.parse(local.stdout).days, "outputs")).toEqual({ "2026-06-02": 2 });
});

test("a read after --since is charged to the rule of an original from before it", async () => {
  const sandbox = createStatsSandbox();
  sandbox.store({ time: "2020-01-01", rule: "old", ids: [1] }, { kind: "read", tokens: [0, 30], ids: [1] });
  expect(findByName((await sandbox.stats("--since", "1h")).rules, "saved")).toEqual({ old: -30 });
});

test("days agree with Intl across daylight saving, odd offsets and a skipped midnight", async () => {
  for (const timeZone of ["America/St_Johns", "Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu"]) {
    const dayOf = createDayFormatter(timeZone);
    const intl = new Intl.DateTimeFormat("sv", { timeZone });
    const changes = fc.constantFrom("2026-03-08", "2026-04-05", "2026-09-06", "2026-10-04", "2026-11-01");
    const property = fc.property(changes, fc.integer({ min: -100, max: 200 }), (date, quarters) => {
      const time = Date.parse(date) + quarters * 900_000;
      for (const moment of [time - 1, time]) expect(dayOf(moment)).toBe(intl.format(moment));
    });
    await fc.assert(property, getPropertyOptions(1000));
  }
});

test("--since counts whole days of the zone, across a change of its clocks", () => {
  const since = (rawText) => new Date(parseSince(rawText, "America/New_York", Date.parse("2026-03-09T15:00Z")));
  expect(since("today")).toEqual(new Date("2026-03-09T04:00Z"));
  expect(since("2d")).toEqual(new Date("2026-03-08T05:00Z"));
  expect(since("1w")).toEqual(new Date("2026-03-03T05:00Z"));
  expect(since("2h")).toEqual(new Date("2026-03-09T13:00Z"));
});

test.each([
  [["--since", "2026-02-30"], "--since must be like"],
  [["--since", "0d"], "--since must be like"],
  [["--timezone", "Mars/Olympus"], "--timezone must be"],
  [["7d"], "takes only options"],
  [["--clear", "--since", "7d"], "takes no --since"],
])("%j is refused in one line", async (flags, message) => {
  const { stderr, exitCode } = await createStatsSandbox().pith(["stats", ...flags]);
  expect(stderr).toContain(message);
  expect([stderr.split("\n").length, exitCode]).toEqual([2, 1]);
});

test("--source selects one host, and --by-source adds a report for each", async () => {
  const { store, stats, pith } = createStatsSandbox();
  store({ host: "a", tokens: [100, 40] }, { host: "b", tokens: [100, 90] });
  expect((await stats("--source", "b")).total.saved).toBe(10);
  const { total, sources } = await stats("--by-source");
  expect([total.saved, ...sources.map(({ source, report }) => [source, report.total.saved])]).toEqual([
    70,
    ["a", 60],
    ["b", 10],
  ]);
  expect((await pith(["stats", "--by-source"])).stdout).toContain("Source: b\npith saved about 10 tokens");
});
