import { fs } from "../system/fs.ts";
import { readJsonLines } from "./json-lines.ts";

/** A row can hold a pasted image or a whole file. A longer one is skipped, and never held in memory. */
export const MAX_ROW_BYTES = 32 * 1024 * 1024;

export interface ReadOptions {
  /** For a SQLite file: the query whose one column is a row's JSON, or several separated by `;\n`. Default: JSON Lines. */
  query?: string;
  /** For JSON Lines: only the rows that begin at these byte offsets, `to` not included. */
  from?: number;
  to?: number;
  /** Told now and then how many more bytes were read. */
  onProgress?(bytes: number): void;
}

export interface ReadResult {
  /** Rows that were truncated, too long, not an object, or that `onRow` threw on. */
  skipped: number;
}

/** Feeds a transcript's rows to `onRow` in order, in bounded memory. Throws only if the file cannot be read. */
export function readRows(file: string, onRow: (row: unknown) => void, options: ReadOptions = {}): ReadResult {
  // Opening a named pipe would wait forever.
  if (!fs.statSync(file).isFile()) throw new Error(`${file} is not a regular file`);
  let skipped = 0;

  /** Takes nothing for a row that is too long. */
  function parseRow(text: string | undefined): void {
    try {
      const row: unknown = JSON.parse(text ?? "");
      if (typeof row === "object" && row !== null) onRow(row);
      else skipped++;
    } catch {
      skipped++;
    }
  }

  if (options.query === undefined) {
    readJsonLines(file, parseRow, { ...options, maxBytes: MAX_ROW_BYTES });
    return { skipped };
  }
  for (const value of queryColumn(file, options.query)) {
    const text = typeof value === "string" ? value : "";
    parseRow(text.length <= MAX_ROW_BYTES ? text : undefined);
    options.onProgress?.(text.length);
  }
  return { skipped };
}

function* queryColumn(file: string, query: string): Generator<unknown> {
  const { Database, constants }: typeof import("bun:sqlite") = require("bun:sqlite");
  // Even a reader leaves a log and its index beside a database that has none, unless it is called immutable.
  const uri = `${Bun.pathToFileURL(file)}${fs.existsSync(`${file}-wal`) ? "" : "?immutable=1"}`;
  using database = new Database(uri, constants.SQLITE_OPEN_READONLY | constants.SQLITE_OPEN_URI);
  database.run("PRAGMA busy_timeout = 1000");
  const queries = query.split(";\n");
  let missingTableCount = 0;
  for (const sql of queries) {
    try {
      using statement = database.prepare<object, []>(sql);
      for (const row of statement.iterate()) yield Object.values(row)[0];
    } catch (error) {
      // Each major version of a host may have its own tables.
      if (!String(error).includes("no such table") || ++missingTableCount === queries.length) throw error;
    }
  }
}
