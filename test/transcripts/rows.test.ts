import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { MAX_ROW_BYTES, readRows } from "../../src/transcripts/rows.ts";
import { getPropertyOptions } from "../support/properties.ts";

const newPath = (name = "t.jsonl") => join(mkdtempSync(join(process.env.TMPDIR, "rows")), name);

function writeTranscript(content) {
  const file = newPath();
  writeFileSync(file, content);
  return file;
}

function readAllRows(file, options) {
  const rows = [];
  return { rows, ...readRows(file, (row) => rows.push(row), options) };
}

test("a byte-order mark, CRLF, blank lines and a missing last line end change nothing", () => {
  expect(readAllRows(writeTranscript('\uFEFF{"a":1}\r\n\r\n{"a":2}'))).toEqual({
    rows: [{ a: 1 }, { a: 2 }],
    skipped: 0,
  });
});

test("truncated rows, rows that are no object and rows that the reader throws on are skipped and counted", () => {
  const file = writeTranscript('{"a":\nnull\n7\n{"bad":true}\n{"a":1}\n');
  const rows = [];
  const { skipped } = readRows(file, (row) => {
    if (row.bad) throw new Error("unknown");
    rows.push(row);
  });
  expect({ rows, skipped }).toEqual({ rows: [{ a: 1 }], skipped: 4 });
});

test("a row over the limit is skipped, and the next is read", () => {
  const file = writeTranscript(`{"a":"${"x".repeat(MAX_ROW_BYTES)}"}\n{"a":1}\n`);
  expect(readAllRows(file)).toMatchObject({ rows: [{ a: 1 }], skipped: 1 });
});

test("two ranges that meet give every row once, wherever they meet", async () => {
  const row = fc.record({ text: fc.string({ unit: "grapheme" }), times: fc.constantFrom(1, 1, 30_000) });
  const property = fc.property(fc.array(row, { maxLength: 6 }), fc.nat(), (specs, cut) => {
    const rows = specs.map(({ text, times }) => ({ text: text.repeat(times) }));
    const bytes = Buffer.from(rows.map((each) => `${JSON.stringify(each)}\n`).join(""));
    const offset = cut % (bytes.length + 1);
    const file = writeTranscript(bytes);
    expect([...readAllRows(file, { to: offset }).rows, ...readAllRows(file, { from: offset }).rows]).toEqual(rows);
  });
  await fc.assert(property, getPropertyOptions(60));
});

test("only a regular file is opened", () => {
  const pipe = newPath();
  Bun.spawnSync(["mkfifo", pipe]);
  expect(() => readAllRows(pipe)).toThrow("not a regular file");
});

test("a database is read while its host writes it, and afterwards without leaving a file", () => {
  const file = newPath("odd ?#% name.db");
  const query = "SELECT data FROM part ORDER BY rowid";
  const host = new Database(file);
  host.run(`PRAGMA journal_mode = WAL; CREATE TABLE part (data); INSERT INTO part VALUES ('{"a":1}'), ('{'), (NULL)`);
  expect(readAllRows(file, { query })).toMatchObject({ rows: [{ a: 1 }], skipped: 2 });

  host.close();
  const before = readdirSync(dirname(file));
  expect(readAllRows(file, { query })).toMatchObject({ rows: [{ a: 1 }], skipped: 2 });
  expect(readAllRows(file, { query: `SELECT data FROM absent;\n${query}` })).toEqual(readAllRows(file, { query }));
  expect(() => readAllRows(file, { query: "SELECT data FROM absent;\nSELECT data FROM gone" })).toThrow(
    "no such table",
  );
  expect(() => readAllRows(file, { query: "DELETE FROM part RETURNING data" })).toThrow("readonly");
  expect(readdirSync(dirname(file))).toEqual(before);
});
