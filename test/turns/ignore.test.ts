import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { hasEntry } from "../../src/turns/ignore.ts";
import { getPropertyOptions } from "../support/properties.ts";

test("searching a sorted list finds what reading all of it finds", async () => {
  const name = fc.string({ unit: fc.constantFrom("a", "b", "/", ".", "\xff"), minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(fc.array(name, { size: "medium" }), name, fc.constantFrom("\0", "/"), (names, sought, ending) => {
      const entries = names.toSorted().map((entry) => `${entry}\0`);
      const prefix = sought + ending;
      expect(hasEntry(entries.join(""), prefix)).toBe(entries.some((entry) => entry.startsWith(prefix)));
    }),
    getPropertyOptions(1000),
  );
});
