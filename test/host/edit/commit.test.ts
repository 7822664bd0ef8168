import { expect, test } from "bun:test";
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitChanges } from "../../../src/host/edit/commit.ts";
import { readSnapshot } from "../../../src/host/edit/snapshot.ts";

function relink(directory) {
  rmSync(join(directory, "link"));
  symlinkSync("b", join(directory, "link"));
}

test.each([
  ["file", (directory) => writeFileSync(join(directory, "a"), "theirs"), "theirs"],
  ["link", relink, "same"],
])("a %s that changed meanwhile stops every change", (_, meddle, left) => {
  const directory = mkdtempSync(join(process.env.TMPDIR, "c"));
  for (const name of ["a", "b"]) writeFileSync(join(directory, name), "same");
  symlinkSync("a", join(directory, "link"));
  const changes = ["new/deep/file", "link"].map((name) => ({
    before: readSnapshot(join(directory, name)),
    after: "ours",
    entries: [],
    editRecord: {},
    host: "demo",
  }));
  meddle(directory);
  expect(() => commitChanges(changes)).toThrow("link: changed while pith was editing it");
  expect(readdirSync(directory).sort()).toEqual(["a", "b", "link"]);
  expect(["a", "b"].map((name) => readFileSync(join(directory, name), "utf8"))).toEqual([left, "same"]);
});
