import { basename, join } from "pathe";
import { fs } from "../system/fs.ts";
import { runGit } from "./git.ts";
import { removeMissedEvents } from "./missed-events.ts";
import type { Settings } from "./settings.ts";
import {
  getFileSize,
  getIndexPath,
  getStoresDirectory,
  listFileNumbers,
  readTurns,
  type State,
  type Store,
  writeState,
} from "./store.ts";
import type { Turn } from "./transition.ts";
import { getTreeId } from "./tree.ts";

const DAY_MS = 86_400_000;

export function isPruneDue({ tidied, grown }: State, { keepBytes }: Settings): boolean {
  return Date.now() - tidied > DAY_MS || grown > keepBytes / 8;
}

/**
 * Removes turns older than `keepDays`, then the oldest while the store exceeds `keepBytes`, except the last. The caller
 * holds the lock.
 */
export function pruneStore(store: Store, before: State, { keepDays, keepBytes }: Settings): State {
  // Recorded first, so that a store too large to prune within a hook's deadline does not slow every turn.
  const state = { ...before, tidied: Date.now(), grown: 0 };
  writeState(store, state);
  const oldest = Date.now() - keepDays * DAY_MS;
  const closed = (): Turn[] => readTurns(store, state).filter(({ status }) => status !== "open");
  const removeTurns = (turns: Turn[]): void => {
    for (const { number } of turns) fs.rmSync(join(store.directory, `turns/${number}.json`));
    removeUnused(store, state);
  };
  removeTurns(closed().filter((turn) => (turn.closed ?? turn.started) < oldest));
  for (let turns = closed(); turns.length > 1 && getStoreSize(store) > keepBytes; turns = closed()) {
    removeTurns(turns.slice(0, Math.ceil(turns.length / 4)));
  }
  removeMissedEvents(store, oldest);
  removeAbandonedStores(oldest);
  return state;
}

/** The bytes that a store takes on disk. */
export function getStoreSize(store: Store): number {
  const kilobytes = Number(runGit(store, ["count-objects", "-v"]).match(/^size: (\d+)/m)?.[1]);
  const sizes = listFileNumbers(store, "snapshots").map((id) =>
    getFileSize(join(store.directory, `snapshots/${id}.json`)),
  );
  return sizes.reduce((sum, size) => sum + size, kilobytes * 1024);
}

function removeUnused(store: Store, state: State): void {
  const { snapshot, unclaimed } = state.ledger;
  const spans = [...readTurns(store, state).flatMap((turn) => turn.spans), ...unclaimed];
  const used = new Set([snapshot, ...spans.flatMap(({ from, to }) => [from, to])]);
  const index = getIndexPath(store, snapshot);
  const listPaths = (directory: string): string[] =>
    fs.readdirSync(join(store.directory, directory)).map((name) => join(store.directory, directory, name));
  const unused = [
    ...listPaths("snapshots").filter((path) => !used.has(parseInt(basename(path), 10))),
    ...listPaths(".").filter((path) => /\/index-\d+(\.lock)?$/.test(path) && path !== index),
    ...listPaths("scratch"),
  ];
  for (const path of unused) fs.rmSync(path, { recursive: true, force: true });
  const refs = [...used].map((id) => `${getTreeId(store, id)} refs/snapshots/${id}\n`);
  fs.writeFileSync(join(store.directory, "scratch/refs"), refs.join(""));
  fs.renameSync(join(store.directory, "scratch/refs"), join(store.directory, "git/packed-refs"));
  runGit(store, ["prune", "--expire=now"], { index });
}

/** No hook runs for a work tree that is disabled or deleted, so its store is removed here. */
function removeAbandonedStores(oldest: number): void {
  for (const directory of fs.readdirSync(getStoresDirectory()).map((name) => join(getStoresDirectory(), name))) {
    const stats = fs.statSync(directory, { throwIfNoEntry: false });
    if (!stats || stats.mtimeMs >= oldest) continue;
    const isInUse =
      fs.existsSync(join(directory, "on")) && fs.existsSync(fs.readFileSync(join(directory, "on"), "utf8"));
    if (!isInUse) fs.rmSync(directory, { recursive: true, force: true });
  }
}
