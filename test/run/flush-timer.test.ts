import { expect, test } from "bun:test";
import { FlushTimer } from "../../src/run/flush-timer.ts";

/** Simulates ticks of 25 ms. With `isNoise`, a normal flush leaves the output pending. Returns `[time, mode]` pairs. */
function simulateFlushes({ durationMs, getBytes, isNoise }) {
  const timer = new FlushTimer();
  const flushes = [];
  let isPending = false;
  for (let now = 0; now < durationMs; now += 25) {
    const byteCount = getBytes(now);
    if (byteCount) timer.recordOutput(byteCount, now);
    isPending ||= byteCount > 0;
    const mode = timer.takeDueFlush(isPending, now);
    if (mode) flushes.push([now, mode]);
    if (mode === "forced" || (mode && !isNoise)) isPending = false;
    if (mode && !isPending) timer.takeDueFlush(false, now);
  }
  return flushes;
}

test("output is flushed once it is idle", () => {
  expect(simulateFlushes({ durationMs: 5000, getBytes: (now) => (now <= 100 ? 5000 : 0) })).toEqual([[350, "normal"]]);
});

test("high-volume output is flushed at the heartbeat, or once it is idle", () => {
  const flushes = simulateFlushes({ durationMs: 7000, getBytes: (now) => (now <= 6000 ? 2e6 : 0) });
  expect(flushes).toEqual([
    [4000, "forced"],
    [6250, "normal"],
  ]);
});

test("the noise before a hang is forced out within a second", () => {
  const flushes = simulateFlushes({ durationMs: 5000, getBytes: (now) => (now === 0 ? 5000 : 0), isNoise: true });
  expect(flushes).toEqual([
    [250, "normal"],
    [700, "forced"],
  ]);
});

test("continuous output is held for a second, and a small one hardly at all", () => {
  expect(simulateFlushes({ durationMs: 1500, getBytes: () => 5000 })).toEqual([[1000, "normal"]]);
  expect(simulateFlushes({ durationMs: 300, getBytes: () => 5 })).toEqual([[250, "normal"]]);
});

test("a suite that pauses between tests is reported at growing intervals", () => {
  const flushes = simulateFlushes({
    durationMs: 120_000,
    getBytes: (now) => (now % 2000 === 0 ? 2000 : 0),
    isNoise: true,
  });
  const times = flushes.filter(([, mode]) => mode === "forced").map(([time]) => time);
  expect(times).toEqual([700, 6000, 14_000, 25_000, 39_500, 60_250, 92_375]);
});
