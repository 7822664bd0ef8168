import { expect, test } from "bun:test";
import { buildLines, reduceOutput } from "../support.ts";

test("an error is stated once for consecutive files", () => {
  const output = buildLines(48, (index) => `find: ‘/proc/${index}’: Permission denied`);
  const { text } = reduceOutput(output, { command: "find / -name x" });
  expect(text).toStartWith("find: ‘/proc/0’, ‘/proc/1’, ");
  expect(text.match(/Permission denied/g)).toHaveLength(4);
});
