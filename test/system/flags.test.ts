import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseFlags } from "../../src/system/flags.ts";
import { quoteShell } from "../../src/system/quote.ts";
import { getPropertyOptions } from "../support/properties.ts";

const KNOWN = { raw: { type: "boolean" }, size: { type: "string" }, format: { type: "enum", options: ["json"] } };

test("leading flags end at the command, which keeps its own", () => {
  expect(parseFlags(["--raw", "--size=a=b", "ls", "--raw"], KNOWN, "leading")).toEqual({
    flags: { raw: true, size: "a=b" },
    rest: ["ls", "--raw"],
  });
  expect(parseFlags(["file", "--size", "3"], KNOWN, "anywhere")).toEqual({ flags: { size: "3" }, rest: ["file"] });
});

test.each([
  [["--size"], "--size needs a value"],
  [["--size", "--", "ls"], "--size needs a value"],
  [["--raw=no"], "--raw takes no value"],
  [["--format", "xml"], "--format must be json"],
  [["--constructor"], "unknown option --constructor"],
  [["-x"], "unknown option -x"],
])("%p is refused", (args, message) => {
  expect(() => parseFlags(args, KNOWN, "leading")).toThrow(message);
});

test("whatever follows -- comes back untouched", async () => {
  const word = fc.oneof(fc.string(), fc.constantFrom("--", "--raw", "--size"));
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(parseFlags(["--raw", "--", ...words], KNOWN, "leading")).toEqual({ flags: { raw: true }, rest: words });
    }),
    getPropertyOptions(),
  );
});

test("a quoted word reaches a real shell's command as it was", async () => {
  const words = await fc.sample(fc.string({ unit: fc.constantFrom(..."a '\"\\$`!*~=\n;#é{,}") }), {
    seed: 1,
    numRuns: 300,
  });
  const run = Bun.spawnSync(["bash", "-c", `printf '%s\\0' ${words.map(quoteShell).join(" ")}`]);
  expect(run.stdout.toString().split("\0").slice(0, -1)).toEqual(words);
});
