import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { applySignal, createLedger, findOverlappingTurns, listOpenTurns } from "../../src/turns/transition.ts";
import { getPropertyOptions } from "../support/properties.ts";

const TYPES = ["session-start", "session-end", "turn-start", "turn-end", "pre-tool", "post-tool", "look"];
const HOUR = 3_600_000;

/** Feeds the steps in order. Change N is the one that led to snapshot N. */
function applySignals(steps) {
  let ledger = createLedger(0, 0);
  const turns = [];
  const changes = [];
  for (const { type, session, changed, churn, wait = 5000, prompt } of steps) {
    const sighting = { time: ledger.time + wait, snapshot: ledger.snapshot + (changed || churn ? 1 : 0), changed };
    if (changed) changes.push({ id: sighting.snapshot, time: sighting.time, type, session });
    const signal = { type, host: "h", session: type === "look" ? "" : session, prompt };
    const frozen = structuredClone(ledger);
    const next = applySignal(ledger, signal, sighting);
    expect(ledger).toEqual(frozen);
    ledger = next.ledger;
    turns.push(...next.closed);
  }
  turns.push(...listOpenTurns(ledger));
  turns.sort((a, b) => a.number - b.number);
  const owners = (id) => turns.filter(({ spans }) => spans.some(({ from, to }) => from < id && id <= to));
  return { ledger, turns, changes, owners };
}

const step = (waits) =>
  fc.record({
    type: fc.constantFrom(...TYPES, "turn-start", "turn-end"),
    session: fc.constantFrom("a", "b", "c"),
    changed: fc.boolean(),
    churn: fc.boolean(),
    wait: fc.constantFrom(...waits),
    prompt: fc.constantFrom("p", "q"),
  });
const options = getPropertyOptions(1500);

test("in any order of events, no change is counted twice, and none that a turn could have made is lost", async () => {
  await fc.assert(
    fc.property(fc.array(step([1, 5000, 5000, 13 * HOUR]), { maxLength: 30, size: "max" }), (steps) => {
      const { ledger, turns, changes, owners } = applySignals(steps);
      expect(turns.map(({ number }) => number)).toEqual(turns.map((_, index) => index + 1));
      for (const { id, time, type } of changes) {
        const isWaiting = ledger.unclaimed.some(({ to }) => to === id);
        const running = turns.filter(({ started, closed }) => started < time && time <= (closed ?? Infinity));
        expect(owners(id).length + Number(isWaiting)).toBeLessThanOrEqual(1);
        if (type === "turn-end" || running.some(({ status }) => status === "ended")) expect(owners(id)).toHaveLength(1);
        else if (running.some(({ status }) => status === "open")) expect(owners(id).length + Number(isWaiting)).toBe(1);
        for (const owner of owners(id)) expect(owner.started).toBeLessThan(time);
      }
    }),
    options,
  );
});

test("a change that two conversations could have made is in a turn that is flagged", async () => {
  await fc.assert(
    fc.property(fc.array(step([1, 5000]), { maxLength: 30, size: "max" }), (steps) => {
      const { turns, changes, owners } = applySignals(steps);
      for (const { id, time } of changes) {
        const running = turns.filter(({ started, closed }) => started < time && time <= (closed ?? Infinity));
        for (const owner of owners(id)) {
          expect(running).toContain(owner);
          const rivals = running.filter(({ session }) => session !== owner.session).map(({ number }) => number);
          expect(findOverlappingTurns(owner, turns)).toEqual(expect.arrayContaining(rivals));
        }
      }
    }),
    options,
  );
});

// A step is `session:type`, after `*` if files changed before it. A turn is its session, status and changes.
test.each([
  ["the user's edits between turns", "a:turn-start *a:turn-end *a:turn-start *a:turn-end", ["a ended 1", "a ended 3"]],
  ["a repeated end", "a:turn-start *a:turn-end a:turn-end a:session-end *a:session-end", ["a ended 1"]],
  ["work after an end", "a:turn-start *a:turn-end *a:turn-end", ["a ended 1", "a ended? 2"]],
  ["a skipped start", "*a:session-start *b:session-start *a:turn-end", ["a ended? 2,3"]],
  ["a skipped start without changes", "a:session-start a:turn-end a:turn-end", ["a ended? "]],
  ["a tool call as the start", "a:session-start *a:pre-tool *a:session-end", ["a interrupted 2"]],
  ["a finished tool call as the start", "a:session-start *a:post-tool *a:session-end", ["a interrupted? 1,2"]],
  ["a session without a turn", "a:session-start *a:session-end", []],
  ["an interrupt", "a:turn-start *a:turn-start *a:turn-end", ["a interrupted 1", "a ended 2"]],
  ["a session start within a turn", "a:turn-start *a:session-start *a:turn-end", ["a ended 1,2"]],
  ["nested turns", "a:turn-start *b:turn-start *b:turn-end *:look *a:turn-end", ["a ended 1,3,4", "b ended 2"]],
  [
    "a killed host",
    "a:turn-start *b:turn-start *b:turn-end *b:turn-start *b:turn-end",
    ["a open 1", "b ended 2", "b ended 4"],
  ],
])("%s", (_, script, expected) => {
  const steps = script.split(" ").map((word) => {
    const [session, type] = word.replace("*", "").split(":");
    return { session, type, changed: word.startsWith("*") };
  });
  const { turns, changes, owners } = applySignals(steps);
  const idsOf = (turn) => changes.map(({ id }) => id).filter((id) => owners(id).includes(turn));
  expect(turns.map((t) => `${t.session} ${t.status}${t.startMissed ? "?" : ""} ${idsOf(t)}`)).toEqual(expected);
});

test("a hook that fires twice makes one turn, and a quick second prompt makes two", () => {
  const start = (prompt) => ({ type: "turn-start", session: "a", wait: 50, changed: false, prompt });
  expect(applySignals([start("p"), start("p")]).turns).toHaveLength(1);
  expect(applySignals([start("p"), start("q")]).turns).toHaveLength(2);
});
