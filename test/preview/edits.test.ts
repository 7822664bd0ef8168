import { describe, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import * as fc from "fast-check";
import { listEditedPaths, proposeEdits } from "../../src/preview/proposal/edits.ts";
import { getPropertyOptions } from "../support/properties.ts";

function createProject(files = {}) {
  const cwd = mkdtempSync(join(process.env.TMPDIR, "p"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return cwd;
}

const replace = (...replacements) => ({ kind: "replace", path: "a", replacements });
const buildReplacement = (from, to, all) => ({ from, to, all });
const patch = (body) => ({ kind: "patch", text: `*** Begin Patch\n${body}\n*** End Patch\n` });
const update = (body) => patch(`*** Update File: a\n${body}`);
const write = (content) => ({ kind: "write", path: "a", content });
const proposeEdit = (before, edit, habits) => proposeEdits([edit], createProject({ a: before }), habits)[0];
const seeded = getPropertyOptions(150);

describe("replacing", () => {
  test.each([
    ["the first match", "x x", [buildReplacement("x", "y")], "y x"],
    ["every match", "x xx", [buildReplacement("x", "xy", true)], "xy xyxy"],
    ["with $ patterns", "a b", [buildReplacement("b", "$& $1 $$ $`", true)], "a $& $1 $$ $`"],
    ["in a CRLF file", "a\r\nb\r\nc", [buildReplacement("a\nb", "é\n😀\nb")], "é\r\n😀\r\nb\r\nc"],
    ["in a file with both ends", "a\r\nb\r\nc\nd\r\n", [buildReplacement("b", "x\ny")], "a\r\nx\r\ny\r\nc\nd\r\n"],
    ["after a byte-order mark", "\uFEFFa\n", [buildReplacement("a", "b")], "\uFEFFb\n"],
    ["curly quotes by straight ones", "“a”", [buildReplacement('"a"', '"b"')], '"b"'],
    ["nothing, in an empty file", "", [buildReplacement("", "new")], "new"],
    ["one after another", "a", [buildReplacement("a", "b"), buildReplacement("b", "c")], "c"],
  ])("%s", (_, before, replacements, after) => {
    expect(proposeEdit(before, replace(...replacements))).toMatchObject({ before, after, status: "modified" });
  });

  test("simultaneous replacements all see the original, and may not overlap", () => {
    expect(
      proposeEdit("a b", { ...replace(buildReplacement("b", "a"), buildReplacement("a", "b")), simultaneous: true })
        .after,
    ).toBe("b a");
    expect(
      proposeEdit("abc", { ...replace(buildReplacement("ab", ""), buildReplacement("bc", "")), simultaneous: true })
        .excerpt,
    ).toBe(true);
  });

  test("text that is not in the file is shown on its own", () => {
    expect(proposeEdit("a\n", replace(buildReplacement("x", "y")))).toMatchObject({
      before: "x\n",
      after: "y\n",
      excerpt: true,
    });
  });

  test("replacing all equals splitting and joining", async () => {
    const text = fc.string({ unit: fc.constantFrom("a", "b", "$&", "\n", "é", "😀") });
    await fc.assert(
      fc.property(text, text.filter(Boolean), text, text, (head, from, tail, to) => {
        const before = head + from + tail;
        expect(proposeEdit(before, replace(buildReplacement(from, to, true))).after).toBe(before.split(from).join(to));
      }),
      seeded,
    );
  });
});

describe("patching", () => {
  test.each([
    ["without @@", "a\nb\n", "-a\n+c", "c\nb\n"],
    ["below its anchors", "x\nf\nx\ng\nx\n", "@@ f\n@@ g\n-x\n+y", "x\nf\nx\ng\ny\n"],
    ["in order", "x\nx\n", "@@\n-x\n+1\n@@\n-x\n+2", "1\n2\n"],
    ["at the end", "x\ny\nx\n", "@@\n-x\n+z\n*** End of File", "x\ny\nz\n"],
    ["without context", "a\nb\n", "@@ a\n+z", "a\nb\nz\n"],
    ["with loose context", "  a \n“b”\nc\n", '@@\n a\n "b"\n-c\n+d', "  a \n“b”\nd\n"],
    ["with a bare blank line", "a\n\nb\n", "@@\n a\n\n-b\n+c\n", "a\n\nc\n"],
    ["a CRLF file", "a\r\nb\r\n", "@@\n a\n-b\n+c", "a\r\nc\r\n"],
    ["a file without a final newline", "a\nb", "@@\n-a\n+c", "c\nb\n"],
    ["a file about patches", "*** End Patch\na\n", "@@\n *** End Patch\n-a\n+b", "*** End Patch\nb\n"],
  ])("%s", (_, before, body, after) => {
    expect(proposeEdit(before, update(body))).toMatchObject({ before, after });
  });

  test("adds, deletes and moves, also with CRLF and inside a here-document", () => {
    const cwd = createProject({ a: "1\n", b: "2\n", c: "3\n", d: "4\n" });
    const { text } = patch(
      "*** Add File: x/new\n+n\n+\n*** Delete File: a\n*** Update File: b\n*** Move to: e\n@@\n-2\n+5\n" +
        "*** Update File: c\n*** Move to: d",
    );
    for (const rawText of [text, text.replaceAll("\n", "\r\n"), `apply_patch <<'EOF'\n${text}EOF\n`]) {
      const edits = [{ kind: "patch", text: rawText }];
      const changes = proposeEdits(edits, cwd);
      expect(changes.map((c) => [basename(c.path), c.status, c.before, c.after, c.movedFrom])).toEqual([
        ["new", "created", "", "n\n\n", undefined],
        ["a", "deleted", "1\n", "", undefined],
        ["b", "deleted", "2\n", "", undefined],
        ["e", "created", "2\n", "5\n", join(cwd, "b")],
        ["c", "deleted", "3\n", "", undefined],
        ["d", "modified", "4\n", "3\n", undefined],
      ]);
      expect(listEditedPaths(edits, cwd)).toEqual(changes.map(({ path }) => path));
    }
  });

  test("a file that is deleted and added again is modified", () => {
    const change = proposeEdit("old\n", patch("*** Delete File: a\n*** Add File: a\n+new"));
    expect(change).toMatchObject({ status: "modified", before: "old\n", after: "new\n" });
  });

  test("a patch made from two files turns the first into the second", async () => {
    const lines = fc.array(fc.constantFrom("a\n", " a\n", "\n", "@@\n", "+é\n", "-\n"), { minLength: 1 });
    await fc.assert(
      fc.property(lines, lines, (first, second) => {
        const [before, after] = [first.join(""), second.join("")];
        const body = Bun.diff
          .lines(before, after)
          .map(({ value, added, removed }) => value.replace(/.*\n/g, `${added ? "+" : removed ? "-" : " "}$&`));
        expect(proposeEdit(before, update(`@@\n${body.join("")}*** End of File`)).after).toBe(after);
      }),
      seeded,
    );
  });

  test("any text is read without an error", async () => {
    const line = fc.constantFrom(..."*** Update File: a,*** Add File: b,*** Move to: c,@@,@@ a,+,-a,,?".split(","));
    const cwd = createProject({ a: "a\n" });
    await fc.assert(
      fc.property(fc.array(line), (lines) => {
        const changes = proposeEdits([{ kind: "patch", text: lines.join("\n") }], cwd);
        for (const { path } of changes) expect(path).toStartWith(cwd);
      }),
      seeded,
    );
  });
});

test.each([
  ["deletion-takes-line-break", "a b\nc\n", replace(buildReplacement(" b", "")), "ac\n"],
  ["deletion-takes-emptied-line", "a b\nb\n", replace(buildReplacement("b", "", true)), "a \n"],
  ["replacement-curls-quotes", "“a’s”", replace(buildReplacement(`"a's"`, `"b's"`)), "“b’s”"],
  ["replace-all-expands-dollars", "a a", replace(buildReplacement("a", "$&$$", true)), "a$ a$"],
  ["mixed-ends-become-crlf", "a\nb\r\nc\n", replace(buildReplacement("a", "x")), "x\r\nb\r\nc\r\n"],
  ["mixed-ends-become-lf", "a\r\nb\r\nc\n", replace(buildReplacement("a", "x")), "x\nb\nc\n"],
  ["mixed-ends-become-commoner", "a\r\nb\r\nc\n", replace(buildReplacement("a", "x")), "x\r\nb\r\nc\r\n"],
  ["write-keeps-bom", "\uFEFFa", write("b"), "\uFEFFb"],
  ["write-keeps-crlf", "a\r\n", write("b\n"), "b\r\n"],
  ["write-adds-final-newline", "a\n", write("b"), "b\n"],
  ["patch-keeps-missing-newline", "a", update("-a\n+b"), "b"],
  ["patch-rewrites-context", "a\r\nb\r\nc\r\n", update(" a\n-b\n+x"), "a\nx\nc\r\n"],
  ["patch-ignores-end-marker", "x\nx\n", update("-x\n+y\n*** End of File"), "y\nx\n"],
  ["patch-inserts-at-anchor", "a\nb\n", update("@@ a\n+z"), "a\nz\nb\n"],
])("the habit %s", (habit, before, edit, after) => {
  expect(proposeEdit(before, edit, [habit]).after).toBe(after);
  expect(proposeEdit(before, edit).after).not.toBe(after);
});

test("what cannot be shown gets a notice, and a pipe is not read", () => {
  const cwd = createProject({ binary: "a\0", huge: "x".repeat(2 ** 21 + 1) });
  Bun.spawnSync(["mkfifo", join(cwd, "pipe")]);
  const edits = ["binary", "huge", "pipe"].map((path) => ({ kind: "write", path, content: "" }));
  const notices = proposeEdits(edits, cwd).map(({ notice }) => notice);
  expect(notices).toEqual(["a binary file", "larger than 2 MB", "not a regular file"]);
  expect(proposeEdit("a", write("\0")).notice).toBe("a binary file");
});

test("paths are spelled without the links among their directories", () => {
  const cwd = createProject();
  mkdirSync(join(cwd, "real"));
  symlinkSync("real", join(cwd, "link"));
  const edits = [{ kind: "write", path: "new/a", content: "" }];
  expect(listEditedPaths(edits, join(cwd, "link"))).toEqual([join(cwd, "real/new/a")]);
});
