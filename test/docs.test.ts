import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../release/compile.ts";
import { buildDocs, formatInstallLines } from "../release/docs.ts";
import * as api from "../src/host/api.ts";

const readFile = (path) => readFileSync(join(ROOT, path), "utf8");

test("the generated parts of the manual are current; bun run docs rewrites them", async () => {
  for (const [path, content] of Object.entries(await buildDocs())) expect(readFile(path)).toBe(content);
});

test('every export of "pith" has a comment in the reference', () => {
  const reference = readFile("docs/plugin-api.md");
  const isDocumented = (name) => new RegExp(`\\*/\\nexport (?:function|const|class) ${name}\\b`).test(reference);
  expect(Object.keys(api).filter((name) => !isDocumented(name))).toEqual([]);
});

test("the install lines are filled from the repository's address", () => {
  expect(formatInstallLines("https://github.com/acme/pith")).toMatch(
    /^```sh\ncurl .*acme\/pith.*\nbrew install acme\/tap/,
  );
  expect(formatInstallLines(undefined)).toContain("Nothing is published yet");
});

test("every relative link leads to a file", () => {
  const pages = ["README.md", "CHANGELOG.md", ...new Bun.Glob("docs/**/*.md").scanSync(ROOT)];
  const brokenLinks = pages.flatMap((page) =>
    [...readFile(page).matchAll(/\]\((?!https?:)([^)#\s]+)[^)]*\)/g)]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(brokenLinks).toEqual([]);
});
