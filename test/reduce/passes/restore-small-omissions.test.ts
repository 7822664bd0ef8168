import { expect, test } from "bun:test";
import { reduceEmbedded } from "../support.ts";

test("a passing test between two failures stays, since its marker would be as long", () => {
  const output = "(fail) a\n(pass) b\n(fail) c\n";
  expect(reduceEmbedded(output)).toBe(output);
});
