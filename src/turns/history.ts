import { UserError } from "../system/errors.ts";
import { isPruneDue, pruneStore } from "./prune-store.ts";
import { REFRESH_SIGNAL, recordSignal } from "./record.ts";
import type { Settings } from "./settings.ts";
import { hasState, isEnabled, readState, readTurns, type State, type Store, withLock } from "./store.ts";
import { listOpenTurns, type Turn } from "./transition.ts";

export interface History {
  state: State;
  /** Oldest first. */
  turns: Turn[];
}

/** Runs `use` under the lock, after a new snapshot if a turn is open or `needsSnapshot` is set. */
export function withHistory<Result>(
  store: Store,
  settings: Settings,
  use: (history: History) => Result | Promise<Result>,
  needsSnapshot = false,
): Promise<Result> {
  if (!hasState(store)) throw new UserError(`no turns are recorded in ${store.root}; \`pith turns on\` starts`);
  return withLock(store, async () => {
    let state = readState(store);
    if (needsSnapshot || (isEnabled(store) && listOpenTurns(state.ledger).length > 0))
      state = await recordSignal(store, state, REFRESH_SIGNAL, settings);
    if (isPruneDue(state, settings)) state = pruneStore(store, state, settings);
    return use({ state, turns: readTurns(store, state) });
  });
}

export function findTurn(turns: Turn[], number: number | undefined): Turn {
  const turn = turns.find((known) => known.number === number);
  if (turn) return turn;
  const [first, last] = [turns[0], turns.at(-1)];
  if (!first || !last) throw new UserError("no turns are recorded yet");
  throw new UserError(`there is no turn ${number}; the recorded ones run from ${first.number} to ${last.number}`);
}
