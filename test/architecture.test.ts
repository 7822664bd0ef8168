import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SOURCE_DIRECTORY = join(import.meta.dir, "../src");

/** A directory of `src` may import only from itself and from the layers before its own. */
const LAYERS = [
  ["system"],
  ["settings", "source", "transcripts"],
  ["reduce", "store", "host"],
  ["rules", "stats"],
  ["compact", "prune"],
  ["run", "discover", "turns", "preview"],
  ["hook", "doctor"],
  ["cli"],
  ["main.ts", "import-meta.d.ts"],
];

/** By file, the source files that it imports, statically, lazily or as types. */
const graph = new Map(
  [...new Bun.Glob("**/*.ts").scanSync(SOURCE_DIRECTORY)].map((file) => {
    const matches = readFileSync(join(SOURCE_DIRECTORY, file), "utf8").matchAll(
      /(?:from |import\(|require\()"(\.[^"]*\.ts)"/g,
    );
    return [file, [...matches].map(([, path]) => join(dirname(file), path))];
  }),
);

const getDirectory = (file) => file.split(/[\\/]/)[0];
const getLayer = (file) => LAYERS.findIndex((layer) => layer.includes(getDirectory(file)));

function findCycles(imports) {
  const cycles = [];
  const visited = new Set();
  const visitFile = (file, stack) => {
    if (stack.includes(file)) cycles.push([...stack.slice(stack.indexOf(file)), file].join(" > "));
    if (visited.has(file)) return;
    visited.add(file);
    for (const imported of imports.get(file) ?? []) visitFile(imported, [...stack, file]);
  };
  for (const file of imports.keys()) visitFile(file, []);
  return cycles;
}

test("every source directory has a layer", () => {
  expect([...graph.keys()].filter((file) => getLayer(file) < 0)).toEqual([]);
});

test("no import goes to the same layer or a higher one", () => {
  const violations = [...graph].flatMap(([file, imports]) =>
    imports
      .filter((imported) => getDirectory(imported) !== getDirectory(file) && getLayer(imported) >= getLayer(file))
      .map((imported) => `${file} > ${imported}`),
  );
  expect(violations).toEqual([]);
});

test("there is no import cycle", () => {
  expect(findCycles(new Map(Object.entries({ a: ["b"], b: ["a"] })))).toEqual(["a > b > a"]);
  expect(findCycles(graph)).toEqual([]);
});
