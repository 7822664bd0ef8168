import { getNodeValue, type Node } from "jsonc-parser";
import { UserError } from "../../system/errors.ts";
import type { HooksFile } from "../contract/index.ts";
import type { EditRecord } from "./edit-record.ts";
import type { Editor } from "./editor.ts";
import { findEntries, type HookEntry, mayContainEntries } from "./hook-entries.ts";
import {
  appendChild,
  findMember,
  findNodeAtPath,
  getEndOffset,
  getInnerText,
  hasNoValue,
  parseObject,
  removeChild,
  replaceChild,
} from "./json.ts";
import { detectLineEnding, spliceText } from "./text.ts";

/** The file is parsed again for each call that is removed. */
const MAX_CALLS = 100;

export const hooksEditor: Editor<HooksFile> = {
  entries(text, file, { host }) {
    const byArray = Map.groupBy(parseHookEntries(text, host), ({ path }) => path.join("."));
    const named = [...byArray].flatMap(([array, entries]) =>
      entries.map(({ value }, index) => [`${array}[${index}]`, JSON.stringify(value)] as const),
    );
    const members = (file.members ?? []).flatMap(({ at }) => {
      const node = findOwnMember(text, at);
      return node ? [[at.join("."), JSON.stringify(getNodeValue(node))] as const] : [];
    });
    return new Map([...named, ...members]);
  },

  write(original, file, { host }, editRecord) {
    let text = original;
    if (hasNoValue(text)) {
      editRecord.blank = text;
      text = appendEmptyObject(text);
    }
    const root = parseObject(text, file.comments === true);
    const missing = Object.entries(file.required ?? {}).filter(([key]) => !findMember(root, key));
    if (missing.length > 0) editRecord.added = { keys: missing.map(([key]) => key), hash: hashText(text) };
    for (const [key, value] of missing) text = appendValue(text, [], value, editRecord, key);

    const expectedEntries = Object.entries(file.entries).map(([event, entries]) => ({
      path: [...file.at, event],
      entries,
    }));
    for (const { path, entries } of expectedEntries) text = setEntries(text, path, entries, host, editRecord);
    for (const { at, value } of file.members ?? []) text = setMember(text, at, value, editRecord);
    const isStale = (entry: HookEntry): boolean =>
      !expectedEntries.some(({ path }) => Bun.deepEquals(path, entry.path));
    return removeEntries(text, (current) => parseHookEntries(current, host).find(isStale), editRecord);
  },

  remove(original, file, { host }, editRecord) {
    let text = removeEntries(original, (current) => parseHookEntries(current, host)[0], editRecord);
    for (const { at } of file.members ?? []) text = setMember(text, at, undefined, editRecord);
    if (text === original) return text;
    if (editRecord.added) {
      const bare = editRecord.added.keys.reduce((rest, key) => removeMember(rest, key, editRecord), text);
      // Hooks that were added since may depend on the required keys.
      if (hashText(bare) === editRecord.added.hash || parseObject(bare).children?.length === 0) text = bare;
    }
    return editRecord.blank !== undefined && text === appendEmptyObject(editRecord.blank) ? editRecord.blank : text;
  },
};

export function parseHookEntries(text: string, host: string): HookEntry[] {
  const entries = mayContainEntries(text, host) && !hasNoValue(text) ? findEntries(parseObject(text), host) : [];
  const calls = entries.flatMap(({ node, mixedCommands }) => mixedCommands ?? node);
  if (calls.length > MAX_CALLS) throw new UserError(`calls pith's hook more than ${MAX_CALLS} times`);
  return entries;
}

/** Entries keep their indices where possible, since a host may record trust by position. */
function setEntries(
  original: string,
  path: string[],
  expectedEntries: object[],
  host: string,
  editRecord: EditRecord,
): string {
  const findCurrentEntries = (text: string): HookEntry[] =>
    parseHookEntries(text, host).filter((entry) => Bun.deepEquals(entry.path, path));
  const values = findCurrentEntries(original).map(({ value }) => value);
  if (Bun.deepEquals(values, JSON.parse(JSON.stringify(expectedEntries)))) return original;

  let text = removeEntries(
    original,
    (now) => findCurrentEntries(now).find((entry, i) => entry.mixedCommands || !expectedEntries[i]),
    editRecord,
  );
  for (const [index, value] of expectedEntries.entries()) {
    const old = findCurrentEntries(text)[index];
    text = old ? replaceChild(text, old.node, value) : appendValue(text, path, value, editRecord);
  }
  if (findCurrentEntries(text).length !== expectedEntries.length) {
    throw new UserError(`the plugin's ${path.at(-1)} entries must each call hookCommand(), or none could be removed`);
  }
  return text;
}

/** Sets the member at `path`, or removes it if `value` is undefined. */
function setMember(text: string, path: string[], value: unknown, editRecord: EditRecord): string {
  const node = findOwnMember(text, path);
  const parentPath = path.slice(0, -1);
  if (value === undefined) return node ? removeEmptyContainer(removeChild(text, node), parentPath, editRecord) : text;
  if (!node) return appendValue(text, parentPath, value, editRecord, path.at(-1));
  return Bun.deepEquals(getNodeValue(node), value) ? text : replaceChild(text, node, value);
}

/** A file without the last key is not parsed, so it is not rejected if it is invalid. */
function findOwnMember(text: string, path: string[]): Node | undefined {
  const mayContain = text.includes(JSON.stringify(path.at(-1))) && !hasNoValue(text);
  return mayContain ? findNodeAtPath(parseObject(text), path) : undefined;
}

/** Adds an element to the array at `path`, or a member to the object there, and creates what leads to it. */
function appendValue(text: string, path: string[], value: unknown, editRecord: EditRecord, key?: string): string {
  const container = findNodeAtPath(parseObject(text), path);
  if (!container) {
    delete editRecord.empties?.[JSON.stringify(path)];
    return appendValue(
      text,
      path.slice(0, -1),
      key === undefined ? [value] : { [key]: value },
      editRecord,
      path.at(-1),
    );
  }
  const expected = key === undefined ? "array" : "object";
  if (container.type !== expected) throw new UserError(`"${path.join(".")}" must be an ${expected}`);
  if (container.children?.length === 0) {
    editRecord.empties = { ...editRecord.empties, [JSON.stringify(path)]: getInnerText(text, container) };
  }
  return appendChild(text, container, value, key);
}

/** Each edit shifts the offsets, so `next` is called again until it returns undefined. */
function removeEntries(
  original: string,
  next: (text: string) => HookEntry | undefined,
  editRecord: EditRecord,
): string {
  let text = original;
  for (let entry = next(text); entry; entry = next(text)) {
    text = removeEmptyContainer(removeChild(text, entry.mixedCommands?.[0] ?? entry.node), entry.path, editRecord);
  }
  return text;
}

function removeMember(text: string, key: string, editRecord: EditRecord): string {
  const node = findMember(parseObject(text), key);
  return node ? removeEmptyContainer(removeChild(text, node), [], editRecord) : text;
}

/** Removes the container at `path` if it is now empty, unless it predates the install or contains a comment. */
function removeEmptyContainer(text: string, path: string[], editRecord: EditRecord): string {
  const container: Node | undefined = findNodeAtPath(parseObject(text), path);
  if (container?.children?.length !== 0) return text;
  const originalInnerText = editRecord.empties?.[JSON.stringify(path)] ?? (path.length === 0 ? "" : undefined);
  if (getInnerText(text, container).trim() !== (originalInnerText ?? "").trim()) return text;
  if (originalInnerText !== undefined)
    return spliceText(text, container.offset + 1, getEndOffset(container) - 1, originalInnerText);
  return removeEmptyContainer(removeChild(text, container), path.slice(0, -1), editRecord);
}

function appendEmptyObject(blank: string): string {
  const eol = detectLineEnding(blank);
  return `${blank}${blank === "" || blank.endsWith("\n") ? "" : eol}{}${eol}`;
}

function hashText(text: string): string {
  return Bun.hash(text).toString(36);
}
