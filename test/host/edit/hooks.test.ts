import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { buildCommandLine } from "../../../src/host/command.ts";
import { hooksEditor } from "../../../src/host/edit/hooks.ts";
import { getPropertyOptions } from "../../support/properties.ts";

const owner = { host: "demo", scriptsDir: "/scripts" };
const command = (host = "demo") => buildCommandLine("/opt/it's here/pith", ["hook", host], "posix");
const group = (host?) => ({ matcher: "Bash", hooks: [{ type: "command", command: command(host) }] });
const file = (more = {}) => ({
  kind: "hooks",
  path: "/settings.json",
  at: ["hooks"],
  entries: { Post: [group()], Start: [{ command: command() }] },
  comments: true,
  ...more,
});
const writeHooks = (text, editRecord = {}, more = {}) => hooksEditor.write(text, file(more), owner, editRecord);
const removeHooks = (text, editRecord = {}) => hooksEditor.remove(text, file(), owner, editRecord);
const theirs = { type: "command", command: "echo hook demo" };

function parseJson(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  expect(errors).toEqual([]);
  return JSON.parse(JSON.stringify(value ?? {}));
}

const listComments = (text) => text.match(/note\d/g) ?? [];
const GAPS = ["", "", " ", "\n", "\r\n", "\n\t", "\n\n    ", " // note1, ] }\n", " /* note2, // */ ", " //note3 \r\n "];
const gaps = fc.array(fc.constantFrom(...GAPS), { minLength: 1, maxLength: 40, size: "max" });

function runRoundTrip(list) {
  let index = 0;
  return () => list[index++ % list.length];
}

/** JSON with the given space between any two tokens, and some trailing commas. */
function formatJson(value, gap) {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const items = Array.isArray(value)
    ? value.map((item) => gap() + formatJson(item, gap) + gap())
    : Object.entries(value).map(([key, item]) => `${gap()}"${key}"${gap()}:${gap()}${formatJson(item, gap)}${gap()}`);
  const inner = items.join(",") + (items.length > 0 && gap() === " " ? "," : "") + gap();
  return Array.isArray(value) ? `[${inner}]` : `{${inner}}`;
}

const entries = fc.array(fc.constantFrom(theirs, { hooks: [theirs] }, { hooks: [] }, group("other")), { maxLength: 3 });
const optional = { requiredKeys: [], noNullPrototype: true };
const settings = fc.record(
  {
    model: fc.constantFrom("a // b", 1, null, [], {}),
    hooks: fc.record({ Post: entries, Start: entries, Stop: entries }, optional),
    version: fc.constant(1),
  },
  optional,
);
const documents = fc.tuple(settings, gaps).map(([value, spaces]) => {
  const gap = runRoundTrip(spaces);
  return gap() + formatJson(value, gap) + gap();
});
const check = (...args) => fc.assert(fc.property(...args), getPropertyOptions(250));

describe("any settings file", () => {
  test("gains just our entries, once, and gets its bytes back", () => {
    check(documents, fc.constantFrom({}, { version: 1 }), (text, required) => {
      const editRecord = {};
      const installed = writeHooks(text, editRecord, { required });
      const { hooks = {}, ...rest } = parseJson(text);
      const Post = [...(hooks.Post ?? []), group()];
      const Start = [...(hooks.Start ?? []), { command: command() }];
      expect(parseJson(installed)).toEqual({ ...required, ...rest, hooks: { ...hooks, Post, Start } });
      expect(listComments(installed)).toEqual(listComments(text));
      expect(writeHooks(installed, editRecord, { required })).toBe(installed);
      expect(removeHooks(installed, editRecord)).toBe(text);
    });
  });

  test("gets its bytes back after a change of features", () => {
    check(documents, (text) => {
      const editRecord = {};
      const other = { entries: { Post: [{ ...group(), matcher: "Edit" }, group()], Stop: [group()] } };
      expect(
        removeHooks(writeHooks(writeHooks(writeHooks(text, editRecord), editRecord, other), editRecord), editRecord),
      ).toBe(text);
    });
  });

  test("loses just our entries, wherever they were moved, with no memo", () => {
    const mixed = fc.shuffledSubarray([theirs, { command: command() }, { hooks: [theirs, group().hooks[0]] }, group()]);
    check(mixed, gaps, (Post, spaces) => {
      const text = formatJson({ a: 1, hooks: { Post: [...Post] } }, runRoundTrip(spaces));
      const kept = Post.flatMap((entry) => (entry === theirs ? theirs : entry.hooks?.[1] ? { hooks: [theirs] } : []));
      const left = parseJson(removeHooks(text));
      expect(left.a).toBe(1);
      expect(left.hooks?.Post ?? []).toEqual(kept);
    });
  });
});

test.each([
  "",
  "\n",
  "{}",
  "{ }",
  "{\n}\n",
  '{"hooks":{}}',
  '{"hooks": {"Post": []}}',
  "// nothing yet",
  "/* a */\r\n",
])("%j comes back exactly", (text) => {
  const editRecord = {};
  const installed = writeHooks(text, editRecord);
  expect(parseJson(installed).hooks.Post).toEqual([group()]);
  expect(removeHooks(installed, editRecord)).toBe(text);
});

test("new lines follow the file's indentation and line endings", () => {
  const installed = writeHooks('{\r\n\t"a": 1 // one\r\n}', {}, { entries: { Start: [{ command: command() }] } });
  const entry = `\t\t\t{\r\n\t\t\t\t"command": ${JSON.stringify(command())}\r\n\t\t\t}`;
  expect(installed).toBe(`{\r\n\t"a": 1, // one\r\n\t"hooks": {\r\n\t\t"Start": [\r\n${entry}\r\n\t\t]\r\n\t}\r\n}`);
});

test("a file on one line stays on one line", () => {
  expect(writeHooks('{"a":1}')).toBe(JSON.stringify({ a: 1, hooks: file().entries }));
});

test("an entry that changes keeps its position", () => {
  const text = JSON.stringify({ hooks: { Post: [{ command: "/old/pith hook demo" }, theirs] } });
  expect(parseJson(writeHooks(text)).hooks.Post).toEqual([group(), theirs]);
});

test("a command that the user added to our group stays through both edits", () => {
  const shared = { matcher: "Bash", hooks: [group().hooks[0], theirs] };
  const text = JSON.stringify({ hooks: { ...file().entries, Post: [shared] } });
  expect(writeHooks(text)).toBe(text);
  expect(parseJson(removeHooks(text))).toEqual({ hooks: { Post: [{ matcher: "Bash", hooks: [theirs] }] } });
});

test("a required key stays once the user's own hooks may depend on it", () => {
  const editRecord = {};
  const installed = parseJson(writeHooks("", editRecord, { required: { version: 1 } }));
  installed.hooks.Stop = [theirs];
  expect(parseJson(removeHooks(JSON.stringify(installed), editRecord))).toEqual({
    version: 1,
    hooks: { Stop: [theirs] },
  });
});

test("of two keys with one name, the one that the host reads is edited", () => {
  expect(JSON.parse(writeHooks('{"hooks": {"A": []}, "hooks": {}}')).hooks).toEqual(file().entries);
});

test.each([
  ['{\n"a": 1 // c\n}', "line 2: a comment, which this host does not read"],
  ['{"a": 1,}', "line 1: a comma before the closing bracket"],
  ['{"a": ', "not valid JSON: line 1: value expected"],
  ["// only this", "a comment, which this host does not read"],
  ["[]", "the top level is not a JSON object"],
  ['{"hooks": null}', '"hooks" must be an object'],
  ['{"hooks": {"Post": {}}}', '"hooks.Post" must be an array'],
  [`{"a": ${"[".repeat(50_000)}`, "nested more than 200 levels deep"],
])("refusal %#", (text, cause) => {
  expect(() => writeHooks(text, {}, { comments: false })).toThrow(cause);
});

test("an entry that could never be found again is not written", () => {
  expect(() => writeHooks("{}", {}, { entries: { Post: [theirs] } })).toThrow("must each call hookCommand()");
});
