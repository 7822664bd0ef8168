import { expect, test } from "bun:test";
import { hooksEditor } from "../../../src/host/edit/hooks.ts";

const owner = { host: "demo", scriptsDir: "/scripts" };
const buildFile = (value) => ({
  kind: "hooks",
  path: "/settings.json",
  at: ["hooks"],
  entries: {},
  comments: true,
  members: [{ at: ["plugins", "pith"], value }],
});
const file = buildFile({ path: `/it's "here"` });

test.each(["{}", '{ "plugins": { } }', '{\r\n\t"plugins": {\r\n\t\t"a": 1, // "pith"\r\n\t}\r\n}\r\n'])(
  "adds a member to %j once, and removes it to the byte",
  (original) => {
    const editRecord = {};
    const written = hooksEditor.write(original, file, owner, editRecord);
    expect(Bun.JSONC.parse(written).plugins.pith).toEqual(file.members[0].value);
    expect([...hooksEditor.entries(written, file, owner).keys()]).toEqual(["plugins.pith"]);
    expect(hooksEditor.write(written, file, owner, editRecord)).toBe(written);
    expect(hooksEditor.remove(written, file, owner, editRecord)).toBe(original);
    expect(hooksEditor.write(written, buildFile(undefined), owner, editRecord)).toBe(original);
  },
);

test("replaces an outdated value", () => {
  expect(hooksEditor.write('{"plugins":{"pith":1,"a":2}}', buildFile(true), owner, {})).toBe(
    '{"plugins":{"pith":true,"a":2}}',
  );
});

test("refuses a parent that is not an object", () => {
  expect(() => hooksEditor.write('{"plugins":[]}', file, owner, {})).toThrow('"plugins" must be an object');
});
