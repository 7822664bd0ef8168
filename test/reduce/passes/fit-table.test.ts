import { expect, test } from "bun:test";
import { buildLines, createWord, reduceOutput } from "../support.ts";

test("every row keeps its name and state, and a row with a rare state stays whole", () => {
  const createRow = (index) =>
    `${"a long description ".repeat(3)}${index}    ${createWord(index)}    1.${index}.0    ${index === 300 ? "Broken" : "Ready"}`;
  const { text } = reduceOutput(`DESCRIPTION    NAME    VERSION    STATUS\n${buildLines(500, createRow)}`, {
    command: "kubectl get x",
  });
  expect(text).toStartWith("NAME VERSION STATUS\nqgz 1.0.0 Ready\n");
  expect(text).toContain(`${createWord(499)} 1.499.0 Ready\n[pith: padding and DESCRIPTION cut from lines 2-501]\n`);
  expect(text).toEndWith(`${createRow(300)}\n`);
});

test("a process list keeps its last column", () => {
  const createRow = (index) =>
    `application ${1000 + index}  0.0  0.1 ${100_000 + index * 7} ${10_000 + index} pts/0    S    10:00   0:00 worker --queue ${createWord(index)}`;
  const { text } = reduceOutput(
    `USER PID %CPU %MEM VSZ RSS TTY STAT START TIME COMMAND\n${buildLines(400, createRow)}`,
    { command: "ps aux" },
  );
  expect(text.match(/^.*1\d{3} .*worker --queue q\w+z$/gm).length).toBeGreaterThanOrEqual(400);
});

test("a table with too many rows is summarised by column", () => {
  const { text } = reduceOutput(
    `id,name,seats\n${buildLines(9000, (index) => `${index},${createWord(index)},${index % 2 ? 5 : 9}`)}`,
  );
  expect(text).toStartWith(
    "id,name,seats\n[pith: 9000 lines like the next; id: 0 to 8999; name: 9000 distinct values; seats: 9 ×4500, 5 ×4500]\n",
  );
});
