import { expect, test } from "bun:test";
import { reduceEmbedded } from "../support.ts";

test("JSON among other lines keeps its repeated lines", () => {
  const json = `${JSON.stringify(Array(40).fill("the same long value in every item"), null, 2)}\n`;
  expect(reduceEmbedded(json)).toBe(json);
});
