import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test("names go after their directory", () => {
  const output = buildLines(80, (index) => `src/${index < 3 ? "cart" : "checkout"}/${createWord(index)}.ts`);
  expect(reduceOutput(output, { command: "find src" }).text).toStartWith(
    "src/cart/: qgz.ts qhz.ts qiz.ts\nsrc/checkout/: qjz.ts ",
  );
});

test.each([
  ["find src; ls; echo ---; ls a", "---"],
  ["find src; ls; echo $PART; ls a", "second"],
  ["find src; ls; whoami; ls a", "root"],
])("a line that `%s` prints between listings stays a line", (command, line) => {
  const names = buildLines(9, createWord);
  const output = `${buildLines(80, (index) => `src/checkout/${createWord(index)}.ts`)}${names}${line}\n${names}`;
  expect(reduceOutput(output, { command }).text).toContain(`\n${line}\n`);
});
