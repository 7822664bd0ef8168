import { join, relative } from "pathe";
import * as v from "valibot";
import { getErrorCode, UserError } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { basename, resolve } from "../system/native-path.ts";
import { getStateDirectory } from "../system/paths.ts";
import { isRepositoryRoot, listAncestors } from "../system/repository.ts";
import { type Ledger, listOpenTurns, type Turn } from "./transition.ts";

// A store holds:
//   on                  the switch, which names the work tree
//   state.json          replaced in one step, last: a file that it does not reference is ignored
//   turns/N.json        each closed turn
//   snapshots/N.*       a tree's id, and what a tree cannot represent
//   index-N             git's index as of the latest snapshot
//   git/                the objects
//   scratch/, missed/, lock

export const NO_SNAPSHOT = 0;

const VERSION = 1;
const LOCK_TIMEOUT_MS = 60_000;

const SPANS = v.array(v.object({ from: v.number(), to: v.number() }));
const TURN = v.object({ number: v.number(), host: v.string(), session: v.string(), started: v.number(), spans: SPANS });
const LIST = v.instance(Array);
/** The fields without which a file of the store cannot be used, by the file's kind. */
const SCHEMAS = {
  turn: TURN,
  snapshot: v.object({ modes: v.object({ unusual: LIST }), skipped: LIST, ignored: LIST, folders: LIST }),
  state: v.object({
    ledger: v.object({
      nextNumber: v.number(),
      snapshot: v.number(),
      conversations: v.array(v.object({ turn: v.optional(TURN) })),
      unclaimed: SPANS,
    }),
    recent: LIST,
    tracked: v.object({ paths: LIST }),
  }),
};

export interface Store {
  /** The work tree's real path. */
  root: string;
  directory: string;
  /** In a hook: the `performance.now()` at which to give up. */
  deadline?: number;
}

export interface State {
  ledger: Ledger;
  /** Files that changed so near the last snapshot that git, which counts in seconds, would miss a second change. */
  recent: [path: string, ctimeMs: number][];
  /** The ignored paths that the user's repository tracks, as of this stamp of its index. */
  tracked: { stamp: string; paths: string[] };
  /** When old turns were last removed, and the bytes stored since. */
  tidied: number;
  grown: number;
}

export function getStoresDirectory(): string {
  return join(getStateDirectory(), "turns");
}

/** The stores, in use or not, of the work trees around `cwd`, innermost first. */
export function findEnclosingStores(cwd: string): Store[] {
  // A turn can remove the directory that it runs in.
  const existingDirectory = listAncestors(cwd).find(fs.existsSync) ?? cwd;
  return listAncestors(resolveRealPath(existingDirectory))
    .filter(isRepositoryRoot)
    .map((root) => {
      const label = basename(root).replace(/\W+/g, "-").slice(0, 40);
      return { root, directory: join(getStoresDirectory(), `${label}-${Bun.SHA256.hash(root, "hex").slice(0, 16)}`) };
    });
}

export function resolveRealPath(path: string): string {
  return resolve(fs.realpathSync(path));
}

export function isEnabled({ directory }: Store): boolean {
  return fs.existsSync(join(directory, "on"));
}

export function hasState({ directory }: Store): boolean {
  return fs.existsSync(join(directory, "state.json"));
}

/** SQLite is here only for its lock, which works on every system and which the kernel frees when its holder dies. */
export async function withLock<Result>(store: Store, action: () => Result | Promise<Result>): Promise<Result> {
  try {
    using _lock = acquireLock(store);
    return await action();
  } catch (error) {
    throw translateError(store, error);
  }
}

function acquireLock(store: Store, canRepair = true): Disposable {
  const { Database }: typeof import("bun:sqlite") = require("bun:sqlite");
  const timeoutMs = Math.ceil(store.deadline === undefined ? LOCK_TIMEOUT_MS : store.deadline - performance.now());
  const file = join(store.directory, "lock");
  let lock: InstanceType<typeof Database> | undefined;
  try {
    lock = new Database(file);
    lock.run(`PRAGMA busy_timeout = ${timeoutMs}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`);
    return lock;
  } catch (error) {
    lock?.close();
    if (getErrorCode(error) === "SQLITE_BUSY")
      throw new UserError(`timed out after ${timeoutMs} ms waiting for the lock on ${store.directory}`);
    if (!canRepair) throw new UserError(`cannot lock ${file}; check its directory's permissions and free space`);
    // The file holds no data. Truncation keeps its inode, and so the lock of a process that repaired it first.
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isFile() && /NOTADB|CORRUPT/.test(getErrorCode(error) ?? "")) fs.truncateSync(file);
    else fs.rmSync(file, { recursive: true, force: true });
    return acquireLock(store, false);
  }
}

export function createDamagedError({ directory }: Store, cause: string): UserError {
  return new UserError(
    `the turn store ${directory} is damaged: ${cause}. \`pith turns clear\` discards its turns and starts again, and changes no file in the work tree`,
  );
}

/** Returns `error`, or the error for a damaged store if it reports a missing file of the store. */
export function translateError(store: Store, error: unknown): unknown {
  const { code = "", path = "" } = (error ?? {}) as NodeJS.ErrnoException;
  const name = relative(store.directory, String(path));
  const isMissing = ["ENOENT", "ENOTDIR", "EISDIR"].includes(code) && path && !name.startsWith("..");
  return isMissing ? createDamagedError(store, `${name} is missing`) : error;
}

export const readState = (store: Store): State => readJson(store, "state.json", "state");
export const writeState = (store: Store, state: State): void => writeJson(store, "state.json", state);
export const writeTurn = (store: Store, turn: Turn): void => writeJson(store, `turns/${turn.number}.json`, turn);

/** Oldest first, the open ones included. */
export function readTurns(store: Store, { ledger }: State): Turn[] {
  const open = listOpenTurns(ledger);
  const closed = listFileNumbers(store, "turns")
    .filter((number) => number < ledger.nextNumber && !open.some((turn) => turn.number === number))
    .map((number) => readJson<Turn>(store, `turns/${number}.json`, "turn"));
  return [...closed, ...open].sort((a, b) => a.number - b.number);
}

export function listFileNumbers({ directory }: Store, kind: "turns" | "snapshots"): number[] {
  return fs.readdirSync(join(directory, kind)).flatMap((name) => (/^\d+\.json$/.test(name) ? parseInt(name, 10) : []));
}

export function getIndexPath({ directory }: Store, snapshot: number): string {
  return join(directory, `index-${snapshot}`);
}

/** Returns a unique path, because a git that outlives a killed pith continues to write to the previous one. */
export function createScratchPath({ directory }: Store): string {
  return join(directory, "scratch", `${process.pid}-${Math.random().toString(36).slice(2)}`);
}

export function readJson<Content>(store: Store, name: string, kind: keyof typeof SCHEMAS): Content {
  let stored: { version?: unknown; content?: unknown } | null;
  try {
    stored = JSON.parse(fs.readFileSync(join(store.directory, name), "utf8"));
  } catch (error) {
    throw createDamagedError(store, `${name} cannot be read (${getErrorCode(error) ?? "invalid JSON"})`);
  }
  if (typeof stored?.version === "number" && stored.version !== VERSION) {
    throw new UserError(
      `${store.directory} is from another version of pith; update pith to open it, or \`pith turns clear\` starts again`,
    );
  }
  if (!v.is(SCHEMAS[kind], stored?.content)) throw createDamagedError(store, `${name} lacks required fields`);
  return stored.content as Content;
}

export function writeJson(store: Store, name: string, content: unknown): void {
  const scratch = createScratchPath(store);
  fs.writeFileSync(scratch, JSON.stringify({ version: VERSION, content }), { mode: 0o600 });
  fs.renameSync(scratch, join(store.directory, name));
}

export function getFileSize(file: string): number {
  return fs.existsSync(file) ? fs.statSync(file).size : 0;
}
