import { UserError } from "../../system/errors.ts";
import { checkDepth } from "./text.ts";

/** A `key = value`, with offsets into the text. */
export interface Pair {
  /** From the top of the document. */
  path: string[];
  start: number;
  valueStart: number;
  end: number;
  /** Where the line-level pair begins that this one is, or is inside. */
  statement: number;
}

/** A place that holds pairs: the top of the document, what follows a `[header]`, or an inline table. */
export interface Table {
  kind: "top" | "header" | "inline";
  path: string[];
  /** The offset of its opening bracket. */
  start: number;
  pairs: Pair[];
}

export interface Layout {
  tables: Table[];
  comments: { start: number; text: string }[];
}

const STRING = String.raw`"(?:\\.|[^"\\])*"|'[^']*'`;
const KEY_PART = new RegExp(String.raw`[ \t]*(${STRING}|[^\s.=\]]+)[ \t]*`, "y");
const SCALAR = new RegExp(
  String.raw`"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|${STRING}|[^\s,\]}#]+(?: \d\d:[^\s,\]}#]+)?`,
  "y",
);

/**
 * Returns the offsets of the tables, pairs and comments in a valid document. Bun.TOML returns values, but no offsets.
 */
export function scanToml(text: string): Layout {
  const layout: Layout = { tables: [], comments: [] };
  let offset = 0;

  function consumePattern(pattern: RegExp): RegExpExecArray {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (!match) throw new UserError(`pith cannot follow the TOML on line ${text.slice(0, offset).split("\n").length}`);
    offset = pattern.lastIndex;
    return match;
  }

  /** Returns the next character that is not space, a comma or a comment. */
  function peekCharacter(): string | undefined {
    for (consumePattern(/[\s,]*/y); text[offset] === "#"; consumePattern(/[\s,]*/y)) {
      layout.comments.push({ start: offset, text: consumePattern(/[^\r\n]*/y)[0] });
    }
    return text[offset];
  }

  function scanKey(): string[] {
    const part = consumePattern(KEY_PART)[1] ?? "";
    const name = /^["']/.test(part) ? (parseValue(part) as string) : part;
    return consumePattern(/\.?/y)[0] ? [name, ...scanKey()] : [name];
  }

  function openTable(kind: Table["kind"], path: string[], start: number): Table {
    const table: Table = { kind, path, start, pairs: [] };
    layout.tables.push(table);
    return table;
  }

  function scanPair(table: Table, statement: number): void {
    const start = offset;
    const path = [...table.path, ...scanKey()];
    consumePattern(/=[ \t]*/y);
    const valueStart = offset;
    scanValue(path, statement);
    table.pairs.push({ path, start, valueStart, end: offset, statement });
  }

  function scanValue(path: string[], statement: number): void {
    checkDepth(path.length);
    if (text[offset] === "{") {
      const table = openTable("inline", path, offset++);
      while (peekCharacter() !== "}") scanPair(table, statement);
      offset++;
    } else if (text[offset] === "[") {
      offset++;
      while (peekCharacter() !== "]") scanValue([...path, "[]"], statement);
      offset++;
    } else consumePattern(SCALAR);
  }

  let table = openTable("top", [], 0);
  while (peekCharacter() !== undefined) {
    const start = offset;
    const brackets = consumePattern(/\[{0,2}/y)[0];
    if (brackets === "") scanPair(table, start);
    else {
      table = openTable("header", brackets === "[" ? scanKey() : [...scanKey(), "[]"], start);
      consumePattern(/\]+/y);
    }
  }
  return layout;
}

export function parseValue(source: string): unknown {
  return (Bun.TOML.parse(`value = ${source}`) as { value: unknown }).value;
}
