import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { tomlEditor } from "../../../src/host/edit/toml.ts";
import { getPropertyOptions } from "../../support/properties.ts";

const owner = { host: "demo", scriptsDir: "/scripts" };
const values = ({ ENV }) => ({ ENV: `/scripts/it's "a" \\ $x\x7f`, LEVEL: "2", ...(ENV && { USER_ENV: ENV }) });
const file = { kind: "toml", path: "/config.toml", table: ["policy", "set"], values };
const writeValues = (text) => tomlEditor.write(text, file, owner, {});
const removeValues = (text) => tomlEditor.remove(text, file, owner, {});

const FORMS = [
  "",
  "[policy]\ninherit = 'all'",
  "[policy.set]",
  "[policy.set] # mine\n  A = 'a' # why\n  ENV   =   '~/env.sh'  # mine",
  '[ "policy" . \'set\' ]\n"ENV" = """\nx"""',
  "[policy.set]\nLEVEL = 5\n\n[policy]\ninherit = 'all'",
  "[policy]\nset = {}",
  "[policy]\nset = { }",
  "[policy]\nset = { A = 'a, }', ENV = 'e' } # c",
  "[policy]\nset = {\n  A = 'a', # c\n}",
  "[policy]\nset.A = 'a'\ninherit = 'all'",
  "policy.set.ENV = 'e'",
  "policy.inherit = 'all'",
  "policy = {}",
  "policy = { inherit = 'all' }",
  "policy = { set = { A = 'a' }, inherit = 'all' }",
  "policy = { set.A = 'a' }",
  "[policy.set.deeper]\nA = 1",
];
const BEFORE = [
  "# [policy.set]",
  "",
  'prompt = """\n[policy.set]\nENV = "no" \\""" \n# pith:demo set "LEVEL" to "2"\n"""',
  "literal = '''\n[policy]\n'''''",
  "list = [ 1, # ]\n  [2], { a = 'b' },\n]",
  "day = 1979-05-27 07:32:00Z",
  '"a.b" = -1.5e3',
];
const AFTER = ["[profiles.x.policy.set]\nENV = 'other'", "[[hooks.Post]]\ncommand = 'x'\n[[hooks.Post]]", "", "# end"];

const documents = fc
  .tuple(
    fc.shuffledSubarray(BEFORE),
    fc.constantFrom(...FORMS),
    fc.shuffledSubarray(AFTER),
    fc.constantFrom("", "\n", "\n\n"),
    fc.constantFrom("\n", "\r\n"),
  )
  .map(([before, form, after, end, eol]) => ([...before, form, ...after].join("\n") + end).replaceAll("\n", eol));

test("the table gains just our values, however it is written, and the file gets its bytes back", async () => {
  const property = fc.property(documents, (text) => {
    const earlier = Bun.TOML.parse(text);
    const set = { ...earlier.policy?.set, ...values(earlier.policy?.set ?? {}) };
    const installed = writeValues(text);
    expect(Bun.TOML.parse(installed)).toEqual({ ...earlier, policy: { ...earlier.policy, set } });
    expect(writeValues(installed)).toBe(installed);
    expect(removeValues(installed)).toBe(text);
    if (text.includes("\r\n")) expect(installed).not.toMatch(/(?<!\r)\n/);
  });
  await fc.assert(property, { ...getPropertyOptions(600), examples: FORMS.map((form) => [form]) });
});

test("mixed line endings come back as they were", () => {
  const text = "a = 1\n[policy.set]\r\nENV = 'e'\nB = 2\r\n";
  expect(removeValues(writeValues(text))).toBe(text);
});

test("what the user adds to our table stays, with its header", () => {
  const left = removeValues(`${writeValues("a = 1\n")}MINE = "x"\n\n[other]\nb = 2\n`);
  expect(Bun.TOML.parse(left)).toEqual({ a: 1, policy: { set: { MINE: "x" } }, other: { b: 2 } });
  expect(left).not.toContain("pith");
});

test("a table that the host appends later stays apart from the one before ours", () => {
  expect(removeValues(`${writeValues("a = 1\n")}\n[other]\nb = 2\n`)).toBe("a = 1\n\n[other]\nb = 2\n");
});

test("a value that the user has changed since is theirs", () => {
  const changed = writeValues("[policy.set]\nENV = 'old'\n").replace(/^ENV = .*/m, "ENV = 'new'");
  expect(removeValues(changed)).toBe("[policy.set]\nENV = 'new'\n");
  expect(Bun.TOML.parse(writeValues(changed)).policy.set.USER_ENV).toBe("new");
});

test("our script is not taken for the user's own when a program has dropped the comments", () => {
  const stripped = Bun.TOML.stringify(Bun.TOML.parse(writeValues("")));
  expect(Bun.TOML.parse(writeValues(stripped)).policy.set.USER_ENV).toBeUndefined();
  expect(Bun.TOML.parse(removeValues(stripped)).policy.set.ENV).toBeUndefined();
});

test.each([
  ["a = ", "not valid TOML"],
  ["policy = 1", "policy.set must be a table"],
  ["[[policy]]", "policy.set must be a table"],
  ["[policy.set.ENV]\na = 1", "cannot edit policy.set safely"],
  [`a = ${"[".repeat(5000)}${"]".repeat(5000)}`, "nested more than 200 levels deep"],
])("refusal %#", (text, cause) => {
  expect(() => tomlEditor.write(text, { ...file, values: () => ({ ENV: "x" }) }, owner, {})).toThrow(cause);
});
