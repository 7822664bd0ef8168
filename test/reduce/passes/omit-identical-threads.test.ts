import { expect, test } from "bun:test";
import { buildLines, findMarkedRanges, reduceEmbedded } from "../support.ts";

test("threads with one stack keep their first and last, and any in another state or at another line", () => {
  const createThread = (id) =>
    `goroutine ${id} [${id === 5 ? "select" : "chan send"}]:\nmain.work(0xc0${id})\n\t/app/pool.go:${id === 8 ? 31 : 20} +0x4e\n`;
  const shown = reduceEmbedded(`panic: timed out\n\n${buildLines(12, createThread)}`);
  expect(shown.match(/(?<=^goroutine )\d+/gm)).toEqual(["0", "5", "8", "11"]);
  for (const id of [0, 5, 8, 11]) expect(shown).toContain(createThread(id));
  expect(findMarkedRanges(shown)).toEqual([
    [69, 83],
    [89, 95],
    [101, 107],
  ]);
});
