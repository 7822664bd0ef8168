import { join } from "pathe";
import { getErrorMessage, UserError } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { getHomeDirectory } from "../system/paths.ts";
import { ensurePrivateDirectory } from "../system/private-directory.ts";
import { createGitDir, runGit } from "./git.ts";
import { removeMissedEvents } from "./missed-events.ts";
import { REFRESH_SIGNAL, recordSignal } from "./record.ts";
import type { Settings } from "./settings.ts";
import type { Progress, Snapshot } from "./snapshot.ts";
import { readSnapshot } from "./snapshot.ts";
import {
  findEnclosingStores,
  getFileSize,
  getStoresDirectory,
  hasState,
  isEnabled,
  NO_SNAPSHOT,
  readState,
  readTurns,
  resolveRealPath,
  type State,
  type Store,
  withLock,
  writeState,
  writeTurn,
} from "./store.ts";
import { createLedger, listOpenTurns } from "./transition.ts";
import { getTreeId } from "./tree.ts";

export function findStore(cwd: string): Store {
  const [store] = findEnclosingStores(cwd);
  if (!store) throw new UserError(`${cwd} is not in a git work tree`);
  return store;
}

/** Takes the first snapshot, or a new one with no deadline. Hooks record nothing until the first one is complete. */
export async function enableStore(store: Store, settings: Settings, progress: Progress): Promise<Snapshot> {
  if (containsDirectory(store.root, getHomeDirectory())) {
    throw new UserError(`${store.root} holds your home directory, which pith does not record`);
  }
  runGit(store, ["rev-parse", "--git-dir"], { asUser: true });
  if (containsDirectory(store.root, ensurePrivateDirectory(getStoresDirectory()))) {
    throw new UserError(`${store.root} holds pith's own state directory; set XDG_STATE_HOME to a directory outside it`);
  }
  ensurePrivateDirectory(store.directory);
  return withLock(store, async () => {
    const time = Date.now();
    const before = hasState(store) ? readState(store) : initializeStore(store);
    const { ledger } = await recordSignal(store, before, REFRESH_SIGNAL, settings, { progress });
    getTreeId(store, ledger.snapshot);
    removeMissedEvents(store, time);
    fs.writeFileSync(join(store.directory, "on"), store.root);
    return readSnapshot(store, ledger.snapshot);
  });
}

/** Keeps the recorded turns. Returns the reason if the open ones could not be closed; recording stops regardless. */
export async function disableStore(store: Store, settings: Settings): Promise<string | undefined> {
  if (!isEnabled(store)) return undefined;
  // Before the lock, so that neither a damaged store nor a stuck process can prevent it.
  fs.rmSync(join(store.directory, "on"), { recursive: true, force: true });
  return closeAllTurns(store, settings).then(() => undefined, getErrorMessage);
}

/** An open turn would claim the changes and tokens that come after recording stops. */
function closeAllTurns(store: Store, settings: Settings): Promise<void> {
  return withLock(store, async () => {
    const before = readState(store);
    const hasOpenTurns = listOpenTurns(before.ledger).length > 0;
    const state = hasOpenTurns
      ? await recordSignal(store, before, REFRESH_SIGNAL, settings).catch(() => before)
      : before;
    for (const turn of readTurns(store, state)) {
      if (turn.transcript) turn.transcript.to ??= getFileSize(turn.transcript.file);
      writeTurn(store, turn.status === "open" ? { ...turn, status: "interrupted", closed: Date.now() } : turn);
    }
    writeState(store, { ...state, ledger: { ...state.ledger, conversations: [], unclaimed: [] } });
  });
}

/** Removes the store, its switch included. */
export async function removeStore(store: Store): Promise<void> {
  if (!fs.existsSync(store.directory)) return;
  await withLock(store, () => {
    // In this order, a store that is half removed reads as an empty one.
    for (const name of ["on", "state.json", ...fs.readdirSync(store.directory)]) {
      if (name !== "lock") fs.rmSync(join(store.directory, name), { recursive: true, force: true });
    }
  });
  fs.rmSync(store.directory, { recursive: true, force: true });
}

function initializeStore(store: Store): State {
  for (const directory of ["turns", "snapshots", "scratch", "missed"]) {
    fs.rmSync(join(store.directory, directory), { recursive: true, force: true });
    fs.mkdirSync(join(store.directory, directory));
  }
  createGitDir(store);
  const now = Date.now();
  return {
    ledger: createLedger(NO_SNAPSHOT, now),
    recent: [],
    tracked: { stamp: "", paths: [] },
    tidied: now,
    grown: 0,
  };
}

function containsDirectory(root: string, directory: string): boolean {
  return fs.existsSync(directory) && `${resolveRealPath(directory)}/`.startsWith(root.replace(/\/?$/, "/"));
}
