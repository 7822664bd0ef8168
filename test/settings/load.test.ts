import { afterEach, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { findSettingsProblems } from "../../src/settings/check.ts";
import { loadSettings } from "../../src/settings/load.ts";
import { defineBoolean, defineChoice, defineInteger, defineSection, defineString } from "../../src/settings/section.ts";
import { getPropertyOptions } from "../support/properties.ts";

const section = defineSection({
  name: "demo",
  settings: {
    maxSize: defineInteger(10, 1),
    on: defineBoolean(true),
    mode: defineChoice(["a", "b"], "a"),
    label: defineString(),
  },
  projectKeys: ["maxSize"],
});
const DEFAULTS = { maxSize: 10, on: true, mode: "a", label: "" };

function writeSettings({ user, project }) {
  const root = mkdtempSync(join(process.env.TMPDIR, "settings"));
  process.env.XDG_CONFIG_HOME = root;
  const paths = { user: join(root, "pith/settings.json"), project: join(root, "repo/.pith/settings.json") };
  for (const [path, content] of [
    [paths.user, user],
    [paths.project, project],
  ]) {
    mkdirSync(dirname(path), { recursive: true });
    if (content !== undefined) writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  }
  const cwd = join(root, "repo/src/deep");
  mkdirSync(cwd, { recursive: true });
  return { ...paths, cwd };
}

afterEach(() => {
  for (const name of Object.keys(process.env)) if (/^(PITH_DEMO|XDG_CONFIG)/.test(name)) delete process.env[name];
});

test("the environment beats the project, which beats the user, who beats the defaults", () => {
  const { cwd } = writeSettings({ user: { demo: { maxSize: 20, on: false } }, project: { demo: { maxSize: 30 } } });
  expect(loadSettings(section).values).toEqual({ ...DEFAULTS, maxSize: 20, on: false });
  expect(loadSettings(section, cwd).values.maxSize).toBe(30);
  Object.assign(process.env, { PITH_DEMO_MAX_SIZE: "40", PITH_DEMO_ON: "1", PITH_DEMO_LABEL: "12" });
  expect(loadSettings(section, cwd)).toEqual({
    getSource: expect.any(Function),
    values: { ...DEFAULTS, maxSize: 40, label: "12" },
    problems: [],
  });
});

test("a project sets only what its section allows", () => {
  const { cwd, project } = writeSettings({ project: { demo: { on: false } } });
  expect(loadSettings(section, cwd)).toEqual({
    getSource: expect.any(Function),
    values: DEFAULTS,
    problems: [`${project}: demo.on is not a project's to set`],
  });
});

test("a project's settings do not reach into a repository inside it", () => {
  const { cwd } = writeSettings({ project: { demo: { maxSize: 30 } } });
  writeFileSync(join(cwd, ".git"), "gitdir: elsewhere");
  expect(loadSettings(section, cwd).values.maxSize).toBe(10);
});

test("a wrong value is named with its place, and the rest still applies", () => {
  const { user } = writeSettings({ user: { demo: { maxSize: 0, mode: "b", typo: 1 } } });
  process.env.PITH_DEMO_ON = "maybe";
  const { values, problems } = loadSettings(section);
  expect(values).toEqual({ ...DEFAULTS, mode: "b" });
  expect(problems).toEqual([
    `${user}: demo.maxSize must be a whole number, 1 or more`,
    `${user}: demo.typo is not a setting`,
    "PITH_DEMO_ON must be true or false",
  ]);
});

test.each([
  ["a byte-order mark", '\ufeff{"demo": {"maxSize": 5}}'],
  ["CRLF, tabs and a trailing comma", '{\r\n\t"demo": {\r\n\t\t"maxSize": 5,\r\n\t},\r\n}\r\n'],
  ["comments", '// mine\n{"demo": {/* small */ "maxSize": 5}}'],
  ["version 1", '{"version": 1, "demo": {"maxSize": 5}}'],
])("reads a file with %s", (_, user) => {
  writeSettings({ user });
  expect(loadSettings(section)).toEqual({
    getSource: expect.any(Function),
    values: { ...DEFAULTS, maxSize: 5 },
    problems: [],
  });
});

test.each([
  ["bad JSON", '{"demo": '],
  ["an array", "[]"],
  ["a later version", '{"version": 2, "demo": {"maxSize": 5}}'],
  ["nesting without end", "[".repeat(200_000)],
  ["more than a megabyte", `{"demo": {"label": "${"x".repeat(1 << 20)}"}}`],
])("skips a file with %s, and names it", (_, content) => {
  const { user } = writeSettings({ user: content });
  expect(loadSettings(section)).toEqual({
    getSource: expect.any(Function),
    values: DEFAULTS,
    problems: [expect.stringContaining(user)],
  });
});

test("does not read a device that a repository links to", () => {
  const { cwd, project } = writeSettings({});
  symlinkSync("/dev/zero", project);
  expect(loadSettings(section, cwd).problems).toEqual([`${project}: is not a regular file`]);
});

test("names a section that no feature has", async () => {
  const { cwd, user } = writeSettings({ user: { compakt: {}, compact: { budget: 5000 } } });
  expect(await findSettingsProblems(cwd)).toEqual([expect.stringContaining(`${user}: compakt is not a section`)]);
});

test("whatever a file holds, every value is one that its setting accepts", async () => {
  const { user } = writeSettings({});
  const demo = fc.dictionary(fc.constantFrom(...Object.keys(DEFAULTS), "__proto__"), fc.jsonValue());
  const content = fc.oneof(
    fc.string(),
    fc.json(),
    demo.map((values) => JSON.stringify({ demo: values })),
  );
  await fc.assert(
    fc.property(content, (source) => {
      writeFileSync(user, source);
      const { values } = loadSettings(section);
      return Object.entries(section.settings).every(([key, setting]) => setting.isValid(values[key]));
    }),
    getPropertyOptions(200),
  );
});
