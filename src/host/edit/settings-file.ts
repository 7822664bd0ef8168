import { SETTINGS_VERSION } from "../../settings/files.ts";
import { UserError } from "../../system/errors.ts";
import { checkWritable, commitChanges } from "./commit.ts";
import { appendChild, findMember, hasNoValue, parseObject, removeChild, replaceChild } from "./json.ts";
import { readSnapshot, runWithPathContext } from "./snapshot.ts";

/** Sets one value in pith's own settings file, or removes it if `value` is undefined. Comments and layout stay. */
export function writeSetting(path: string, keys: [section: string, key: string], value: unknown): void {
  const [before, after] = runWithPathContext(path, () => {
    const snapshot = readSnapshot(path);
    checkWritable(snapshot);
    return [snapshot, editSetting(snapshot.text ?? "", keys, value)] as const;
  });
  if (after !== (before.text ?? "")) commitChanges([{ before, after, entries: [], editRecord: {}, host: "pith" }]);
}

function editSetting(original: string, [sectionName, key]: [string, string], value: unknown): string {
  if (value === undefined && hasNoValue(original)) return original;
  const separator = /[^\n]$/.test(original) ? "\n" : "";
  const text = hasNoValue(original) ? `${original}${separator}{\n  "version": ${SETTINGS_VERSION}\n}\n` : original;
  const root = parseObject(text);
  const version = findMember(root, "version")?.value ?? SETTINGS_VERSION;
  if (version !== SETTINGS_VERSION)
    throw new UserError(`has version ${version}, and this pith writes version ${SETTINGS_VERSION}`);
  const section = findMember(root, sectionName);
  const node = findMember(section, key);
  if (value === undefined) return node ? removeChild(text, node) : text;
  if (!section) return appendChild(text, root, { [key]: value }, sectionName);
  if (section.type !== "object") throw new UserError(`${sectionName} must be an object`);
  return node ? replaceChild(text, node, value) : appendChild(text, section, value, key);
}
