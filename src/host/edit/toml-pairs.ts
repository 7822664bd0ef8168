import {
  appendBlock,
  findLineEnd,
  findLineStart,
  getIndent,
  insertAbove,
  insertLines,
  removeBlock,
  removeLines,
  spliceText,
} from "./text.ts";
import { type Pair, scanToml, type Table } from "./toml-scan.ts";

// `removePair` undoes `addPair` to the byte.

const HEADER_COMMENT = " # added by pith";

export function findPair(text: string, path: string[]): (Pair & { table: Table }) | undefined {
  for (const table of scanToml(text).tables) {
    const pair = table.pairs.find((candidate) => Bun.deepEquals(candidate.path, path));
    if (pair) return { ...pair, table };
  }
  return undefined;
}

/** Adds the key where its table is defined, be that under a header, inline or by dotted keys. */
export function addPair(text: string, path: string[], source: string): string {
  const parent = path.slice(0, -1);
  const parentTable = scanToml(text)
    .tables.filter((table) => hasPrefix(parent, table.path))
    .sort((a, b) => b.path.length - a.path.length)
    .find(
      (table) =>
        table.kind === "inline" ||
        (table.kind === "header" && table.path.length === parent.length) ||
        table.pairs.some((pair) => hasPrefix(pair.path, parent)),
    );
  const pair = `${formatTomlKey(path.slice((parentTable?.path ?? parent).length))} = ${source}`;
  if (!parentTable)
    return parent.length > 0
      ? appendBlock(text, [`[${formatTomlKey(parent)}]${HEADER_COMMENT}`, pair])
      : insertAbove(text, 0, pair);

  const last = parentTable.pairs.at(-1);
  if (parentTable.kind === "inline") {
    return last
      ? spliceText(text, last.end, last.end, `, ${pair}`)
      : spliceText(text, parentTable.start + 1, parentTable.start + 1, pair);
  }
  return insertLines(text, last?.end ?? parentTable.start, [getIndent(text, last?.start ?? parentTable.start) + pair]);
}

export function removePair(text: string, pair: Pair & { table: Table }): string {
  const { table } = pair;
  if (table.kind === "inline") {
    const previous = table.pairs.findLast(({ start }) => start < pair.start);
    if (previous && /^[\s,]*$/.test(text.slice(previous.end, pair.start)))
      return spliceText(text, previous.end, pair.end);
    return spliceText(text, pair.start, pair.end + (/^\s*,[ \t]*/.exec(text.slice(pair.end))?.[0].length ?? 0));
  }
  const rest = removeLines(text, pair.start, pair.end);
  const header = text.slice(findLineStart(text, table.start), findLineEnd(text, table.start));
  const isEmptyOwnTable = table.kind === "header" && table.pairs.length === 1 && header.endsWith(HEADER_COMMENT);
  return isEmptyOwnTable ? removeBlock(rest, table.start, table.start) : rest;
}

/** A header that we added becomes the user's once they have put keys under it. */
export function removeHeaderComment(text: string, path: string[]): string {
  const header = `[${formatTomlKey(path)}]`;
  const table = scanToml(text).tables.find(({ start }) => text.startsWith(header + HEADER_COMMENT, start));
  return table ? spliceText(text, table.start, table.start + header.length + HEADER_COMMENT.length, header) : text;
}

/** JSON's escapes are TOML's, but TOML also forbids a bare DEL. */
export function formatTomlString(value: string): string {
  return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
}

function formatTomlKey(path: string[]): string {
  return path.map((part) => (/^[\w-]+$/.test(part) ? part : formatTomlString(part))).join(".");
}

function hasPrefix(path: string[], prefix: string[]): boolean {
  return prefix.every((part, index) => path[index] === part);
}
