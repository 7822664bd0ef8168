import { getErrorMessage, UserError } from "../../system/errors.ts";
import { isRecord } from "../../system/validation.ts";
import type { TomlValues } from "../contract/index.ts";
import type { Editor, Owner } from "./editor.ts";
import { findLineStart, getIndent, insertAbove, removeLines, spliceText } from "./text.ts";
import { addPair, findPair, formatTomlString, removeHeaderComment, removePair } from "./toml-pairs.ts";
import { parseValue, scanToml } from "./toml-scan.ts";

/**
 * A comment above each value that pith set. It keeps the user's own value in their own file, where losing pith's
 * state cannot lose it: `# pith:host set "KEY" to "ours" in place of "'theirs'"`.
 */
interface MarkerComment {
  start: number;
  key: string;
  value: string;
  /** The earlier value as written. */
  previousSource?: string;
}

export const tomlEditor: Editor<TomlValues> = {
  entries(text, file, owner) {
    if (!mentionsOwner(text, owner)) return new Map();
    const table = ensureTable(parseToml(text), file.table);
    return new Map(findOwnKeys(text, file, owner).map((key) => [key, String(table[key])]));
  },

  write(original, file, owner) {
    let text = tomlEditor.remove(original, file, owner, {});
    const expected = parseToml(text);
    const table = ensureTable(expected, file.table);
    const values = Object.entries(file.values({ ...table }));
    if (Bun.deepEquals(tomlEditor.entries(original, file, owner), new Map(values))) return original;
    for (const [key, value] of values) {
      text = setValue(text, file, owner, key, value);
      table[key] = value;
    }
    return verifyEdit(text, expected, file);
  },

  remove(original, file, owner) {
    if (!mentionsOwner(original, owner)) return original;
    const expected = parseToml(original);
    const table = ensureTable(expected, file.table);
    const marks = findMarkerComments(original, owner);
    let text = marks.reduceRight((rest, { start }) => removeLines(rest, start, start), original);
    for (const key of findOwnKeys(original, file, owner).reverse()) {
      const previousSource = marks.find((mark) => mark.key === key)?.previousSource;
      const pair = findPair(text, [...file.table, key]);
      if (pair)
        text = previousSource ? spliceText(text, pair.valueStart, pair.end, previousSource) : removePair(text, pair);
      if (previousSource) table[key] = parseValue(previousSource);
      else delete table[key];
    }
    return verifyEdit(removeHeaderComment(text, file.table), expected, file);
  },
};

function mentionsOwner(text: string, { host, scriptsDir }: Owner): boolean {
  return text.includes(`# pith:${host} `) || text.includes(formatTomlString(scriptsDir).slice(1, -1));
}

/** A value that the user has changed since is theirs. One that leads to our scripts is ours even without its mark. */
function findOwnKeys(text: string, file: TomlValues, owner: Owner): string[] {
  const marks = findMarkerComments(text, owner);
  return Object.entries(ensureTable(parseToml(text), file.table))
    .filter(
      ([key, value]) =>
        marks.some((mark) => mark.key === key && mark.value === value) ||
        `${value}/`.startsWith(`${owner.scriptsDir}/`),
    )
    .map(([key]) => key);
}

function findMarkerComments(text: string, { host }: Owner): MarkerComment[] {
  const string = String.raw`("(?:\\["\\bfnrt]|\\u[\da-f]{4}|[^"\\\t])*")`;
  const mark = new RegExp(`^# pith:${RegExp.escape(host)} set ${string} to ${string}(?: in place of ${string})?\\s*$`);
  return scanToml(text).comments.flatMap(({ start, text: comment }) => {
    const [key, value, previousSource] = (mark.exec(comment) ?? []).slice(1).map((part) => part && JSON.parse(part));
    const isAlone = text.slice(findLineStart(text, start), start).trim() === "";
    return key !== undefined && isAlone ? [{ start, key, value, previousSource }] : [];
  });
}

function setValue(original: string, file: TomlValues, { host }: Owner, key: string, value: string): string {
  const path = [...file.table, key];
  const source = formatTomlString(value);
  const old = findPair(original, path);
  const text = old ? spliceText(original, old.valueStart, old.end, source) : addPair(original, path, source);
  const previousSource = old ? ` in place of ${formatTomlString(original.slice(old.valueStart, old.end))}` : "";
  const mark = `# pith:${host} set ${formatTomlString(key)} to ${source}${previousSource}`;
  const statement = findPair(text, path)?.statement ?? 0;
  return insertAbove(text, statement, getIndent(text, statement) + mark);
}

function parseToml(text: string): object {
  try {
    return Bun.TOML.parse(text);
  } catch (error) {
    throw new UserError(`not valid TOML: ${getErrorMessage(error)}`);
  }
}

/** The table at `path`, which is added to `document` if it is missing. */
function ensureTable(document: object, path: string[]): Record<string, unknown> {
  let table = document as Record<string, unknown>;
  for (const key of path) {
    table[key] ??= {};
    const next = table[key];
    if (!isRecord(next)) throw new UserError(`${path.join(".")} must be a table`);
    table = next;
  }
  return table;
}

/** The edit is made on text, so it is trusted only if a real parser finds nothing else changed. */
function verifyEdit(text: string, expected: object, file: TomlValues): string {
  try {
    const actual = parseToml(text);
    ensureTable(actual, file.table);
    if (Bun.deepEquals(actual, expected)) return text;
  } catch {}
  const table = file.table.join(".");
  throw new UserError(`pith cannot edit ${table} safely as it is written; give it a [${table}] header of its own`);
}
