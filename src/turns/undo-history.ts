// Undo, redo and rewind are recorded as turns, and the undo stack is derived from those records.

import type { Turn } from "./transition.ts";

export type UndoAction = "undo" | "redo" | "rewind";

/** Returns undefined for an agent's turn. */
export function getUndoAction(turn: Turn, turns: Turn[]): UndoAction | undefined {
  if (turn.undoes === undefined) return undefined;
  if (turn.scope?.isRewind) return "rewind";
  const target = turns.find(({ number }) => number === turn.undoes);
  const targetAction = target && getUndoAction(target, turns);
  return targetAction === "undo" || targetAction === "rewind" ? "redo" : "undo";
}

/** Returns the numbers of the turns that a complete undo has reverted, unless that undo was itself reverted. */
export function findUndoneTurns(turns: Turn[]): Set<number> {
  const undone = new Set<number>();
  for (const { number, status, undoes, reverts, scope } of turns.toReversed()) {
    if (undoes === undefined || status !== "ended" || scope?.paths || undone.has(number)) continue;
    for (const target of reverts ?? [undoes]) undone.add(target);
  }
  return undone;
}

/** Returns the undos and rewinds that are still in effect, oldest first. */
export function listActiveUndos(turns: Turn[]): Turn[] {
  const undone = findUndoneTurns(turns);
  return turns.filter((turn) => !undone.has(turn.number) && /undo|rewind/.test(getUndoAction(turn, turns) ?? ""));
}

/** Returns the killed or failed attempts to undo turn `target` at the end of `turns`. */
export function listUnfinishedAttempts(turns: Turn[], target: number | undefined): Turn[] {
  if (target === undefined) return [];
  return turns.slice(turns.findLastIndex(({ undoes, status }) => undoes !== target || status === "ended") + 1);
}
