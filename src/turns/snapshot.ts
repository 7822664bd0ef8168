import { UserError } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { joinFields, runGit } from "./git.ts";
import { createIgnoreRules } from "./ignore.ts";
import { type Modes, updateModes } from "./modes.ts";
import { type Scan, scanWorkTree } from "./scan.ts";
import type { Settings } from "./settings.ts";
import { getIndexPath, NO_SNAPSHOT, readJson, type State, type Store, writeJson } from "./store.ts";
import type { SnapshotResult } from "./transition.ts";
import { forkIndex } from "./tree.ts";
import type { RawPath } from "./work-tree.ts";

/** What a git tree cannot represent: the modes, and the unstored paths, which undo must not modify. */
export interface Snapshot extends Pick<Scan, "skipped" | "ignored" | "folders"> {
  modes: Modes;
}

export type Progress = (stored: number, total: number) => void;

export interface SnapshotOptions {
  progress?: Progress;
  /** The paths of an undo. It could not be undone without them, even where they have come to be ignored. */
  pinned?: RawPath[];
}

const RECENT_MS = 1100;
const PROGRESS_FILES = 2000;
const MAX_ATTEMPTS = 3;
/** With a split index, a hook writes only the entries that changed since it was last split. */
const SPLIT_INTERVAL = 50;

interface PendingSnapshot {
  snapshotResult: SnapshotResult;
  /** The state to save, once its ledger includes `snapshotResult`. Until then the snapshot does not count. */
  state: State;
  changedPaths: RawPath[];
}

/** The caller holds the lock. */
export async function takeSnapshot(
  store: Store,
  state: State,
  settings: Settings,
  options: SnapshotOptions,
): Promise<PendingSnapshot> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await attemptSnapshot(store, state, settings, options);
    } catch (error) {
      // git fails on a file that is modified or deleted while it reads.
      if (attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

async function attemptSnapshot(
  store: Store,
  state: State,
  settings: Settings,
  options: SnapshotOptions,
): Promise<PendingSnapshot> {
  const { progress, pinned = [] } = options;
  const time = Date.now();
  const lastId = state.ledger.snapshot;
  const last = lastId === NO_SNAPSHOT ? undefined : readSnapshot(store, lastId);
  const rules = createIgnoreRules(store, state.tracked, last?.ignored ?? []);
  const found = await scanWorkTree(store, {
    index: getIndexPath(store, lastId),
    recent: state.recent,
    rules,
    pinned,
    ...settings,
  });
  const { files, gone, evicted, skipped, ignored, folders } = found;
  const bytes = files.values().reduce((sum, { size }) => sum + size, 0);
  if (bytes > settings.keepBytes) {
    throw new UserError(
      `the files to store take ${bytes} bytes, over the limit of ${settings.keepBytes}: ignore some of them, or raise turns.keepBytes`,
    );
  }

  const next: Snapshot = { modes: updateModes(last?.modes, found), skipped, ignored, folders };
  for (const list of [skipped, ignored, folders]) list.sort();
  const changed = files.size + gone.length + evicted.length > 0 || !Bun.deepEquals(skipped, last?.skipped);
  const snapshot = changed || !Bun.deepEquals(next, last) ? lastId + 1 : lastId;
  if (snapshot !== lastId) {
    const index = forkIndex(store, lastId);
    updateIndex(store, index, found, progress);
    if (lastId % SPLIT_INTERVAL === 0) runGit(store, ["update-index", "--split-index"], { index });
    // A killed hook may have left this file, and renaming a hard link onto the same inode does nothing.
    fs.rmSync(getIndexPath(store, snapshot), { force: true });
    fs.renameSync(index, getIndexPath(store, snapshot));
    writeSnapshot(store, snapshot, next);
  }

  const dropped = new Set([...gone, ...evicted]);
  const ctimes = new Map(state.recent.filter(([path]) => !dropped.has(path)));
  for (const [path, { ctimeMs }] of files) ctimes.set(path, ctimeMs);
  const recent = [...ctimes].filter(([, ctime]) => ctime > time - RECENT_MS);
  return {
    snapshotResult: { time, snapshot, changed },
    changedPaths: [...files.keys(), ...dropped],
    state: { ...state, recent, tracked: rules.tracked, grown: state.grown + bytes },
  };
}

function updateIndex(store: Store, index: string, { files, gone, evicted }: Scan, progress?: Progress): void {
  const update = (flags: string[], paths: string[]): void => {
    if (paths.length > 0)
      runGit(store, ["update-index", ...flags, "-z", "--stdin"], { index, input: joinFields(paths) });
  };
  update(["--force-remove"], evicted);
  const paths = [...gone, ...files.keys()];
  const batch = progress ? Math.max(PROGRESS_FILES, Math.ceil(paths.length / 50)) : paths.length;
  for (let done = 0; done < paths.length; done += batch) {
    progress?.(done, paths.length);
    update(["--add", "--remove", "--replace"], paths.slice(done, done + batch));
  }
  progress?.(paths.length, paths.length);
}

export function readSnapshot(store: Store, id: number): Snapshot {
  return readJson(store, `snapshots/${id}.json`, "snapshot");
}

function writeSnapshot(store: Store, id: number, snapshot: Snapshot): void {
  writeJson(store, `snapshots/${id}.json`, snapshot);
}
