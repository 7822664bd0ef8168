import { expect, test } from "bun:test";
import { buildLines, createWord, reduceEmbedded, reduceOutput } from "../support.ts";

test("a diagnostic is shown once, with all its locations", () => {
  const createError = (location) => `${location}: error: Missing return statement here\n`;
  expect(reduceEmbedded(["a.py:1", "b.py:2", "c.py:3"].map(createError).join(""))).toBe(
    `${createError("a.py:1")}  also at b.py:2, c.py:3\n`,
  );
});

test("a location in another function names that function", () => {
  const createUnit = (index) =>
    `${createWord(index)}.c: In function ‘${createWord(index + 50)}’:\n${createWord(index)}.c:2:9: warning: unused parameter ‘rate’ [-Wunused-parameter]`;
  expect(reduceEmbedded(buildLines(8, createUnit))).toStartWith(
    `${createUnit(0)}\n  also at qhz.c:2:9 (in ${createWord(51)}), qiz.c:2:9 (in ${createWord(52)}),`,
  );
});

test("a warning at many locations names each file once, and an error names it every time", () => {
  const reduceLevel = (level) =>
    reduceEmbedded(buildLines(20, (index) => `a.py:${index + 1}:1: ${level}: Missing return statement here`));
  expect(reduceLevel("warning")).toContain("  also at a.py:2:1 3:1 4:1 ");
  expect(reduceLevel("error")).toContain("  also at a.py:2:1, a.py:3:1, ");
});

test("warnings that differ in a number all stay", () => {
  const warnings = buildLines(
    60,
    (index) => `${createWord(index)}.py:3:80: E501 line too long (${80 + index} > 79 characters)`,
  );
  expect(reduceEmbedded(warnings)).toBe(warnings);
});

test("an error keeps the source of each location, unless it is frequent", () => {
  const createError = (index) =>
    `A.java:${index + 1}: error: cannot find the symbol\n    ${createWord(index)}.next();\n    ^`;
  expect(reduceEmbedded(buildLines(5, createError))).toBe(buildLines(5, createError));
  expect(reduceEmbedded(buildLines(9, createError))).toContain("  also at A.java:2, A.java:3, ");
});

test("a truncated row of locations names all the lines that it stands for", () => {
  const createWarning = (index) =>
    `${"deep/".repeat(30)}${createWord(index)}.c:3:1: warning: the same message as elsewhere`;
  expect(reduceOutput(buildLines(13, createWarning), { budget: 1000 }).text).toContain(
    "[pith: text cut from lines 1-13]",
  );
});

test("a diagnostic does not move under another heading", () => {
  const output =
    "in web\nsrc/a.ts:1:1: error: Missing return statement\nin api\nsrc/b.ts:2:2: error: Missing return statement\n";
  expect(reduceEmbedded(output)).toBe(output);
});

test("MSBuild's warning about several projects is shown once, with each project", () => {
  const message = "warning NU1903: Package 'Fares' 1.2.0 has a known high severity vulnerability [/src/Shop.sln]";
  const projects = Array.from({ length: 12 }, (_, index) => `/src/P${index}/P${index}.csproj`);
  const { text } = reduceOutput(projects.map((project) => `${project} : ${message}\n`).join(""), {
    command: "dotnet build",
  });
  expect(text).toBe(`${projects[0]} : ${message}\n  also at ${projects.slice(1).join(", ")}\n`);
});
