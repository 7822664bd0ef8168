import { fs } from "../system/fs.ts";
import { readHead } from "./commits.ts";
import type { Settings } from "./settings.ts";
import { type SnapshotOptions, takeSnapshot } from "./snapshot.ts";
import { getIndexPath, NO_SNAPSHOT, type State, type Store, writeState, writeTurn } from "./store.ts";
import { applySignal, listOpenTurns, type Signal } from "./transition.ts";
import { getTreeId, startTreeWrite } from "./tree.ts";

export const REFRESH_SIGNAL: Signal = { type: "look", host: "", session: "" };

/** Takes a snapshot and applies `signal` to it, atomically. The caller holds the lock. */
export async function recordSignal(
  store: Store,
  before: State,
  signal: Signal,
  settings: Settings,
  options: SnapshotOptions = {},
): Promise<State> {
  const headPromise = readHead(store);
  const { state, snapshotResult, changedPaths } = await takeSnapshot(store, before, settings, options);
  const previous = structuredClone(before.ledger);
  for (const turn of listOpenTurns(previous)) {
    const isEnding = signal.type === "turn-end" && turn.host === signal.host && turn.session === signal.session;
    if (turn.transcript) await (await import("./activity.ts")).applyActivity(store, turn, changedPaths, isEnding);
  }
  const { ledger, closed } = applySignal(previous, signal, snapshotResult);
  const head = await headPromise;
  for (const turn of [...closed, ...listOpenTurns(ledger)]) turn.head = { from: turn.head?.from ?? head, to: head };
  const last = before.ledger.snapshot;
  const isNew = ledger.snapshot !== last;
  // The previous index is about to be deleted.
  if (isNew && last !== NO_SNAPSHOT) getTreeId(store, last);
  for (const turn of closed) writeTurn(store, turn);
  const after = { ...state, ledger };
  writeState(store, after);
  if (isNew) {
    fs.rmSync(getIndexPath(store, last), { force: true });
    startTreeWrite(store, ledger.snapshot);
  }
  return after;
}
