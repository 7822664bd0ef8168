import { runGit, splitFields } from "./git.ts";
import { findChangedModes, getDefaultMode } from "./modes.ts";
import type { SkipReason } from "./scan.ts";
import type { Snapshot } from "./snapshot.ts";
import { readSnapshot } from "./snapshot.ts";
import type { Store } from "./store.ts";
import type { Span, Turn } from "./transition.ts";
import { getTreeId } from "./tree.ts";
import { listParents, type RawPath } from "./work-tree.ts";

export type Stored = { kind: "file"; oid: string; mode: number } | { kind: "symlink"; oid: string };

/** What a path held in a snapshot. A directory counts as `absent`. */
export type Content = Stored | { kind: "absent" } | { kind: "unstored"; reason: SkipReason | "ignored" };

export interface Edit {
  before: Content;
  after: Content;
}

export interface Change extends Edit {
  path: RawPath;
  /** Oldest first. There are several only where something else changed the path between them. */
  edits: Edit[];
}

export function listTurnChanges(store: Store, { spans }: Turn): Change[] {
  return listChanges(store, spans);
}

/** Returns the combined changes of `turns`, without the paths that each one set apart. */
export function listOwnChanges(store: Store, turns: Turn[]): Change[] {
  const spans = turns.flatMap(({ spans, setApart }) => spans.map((span) => ({ ...span, excluded: new Set(setApart) })));
  return listChanges(store, spans);
}

/** Sorted by path. */
export function listChanges(store: Store, spans: (Span & { excluded?: Set<RawPath> })[]): Change[] {
  const changes = new Map<RawPath, Change>();
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    for (const { path, before, after } of listSpanChanges(store, span)) {
      if (span.excluded?.has(path)) continue;
      const change = changes.get(path) ?? { path, before, after, edits: [] };
      const lastEdit = change.edits.at(-1);
      if (lastEdit && Bun.deepEquals(lastEdit.after, before)) lastEdit.after = after;
      else change.edits.push({ before, after });
      changes.set(path, { ...change, after });
    }
  }
  return [...changes.values()]
    .filter(({ before, after }) => before.kind === "unstored" || !Bun.deepEquals(before, after))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function isStored(content: Content): content is Stored {
  return "oid" in content;
}

/** Why one side of a change is missing from the store, if one is. */
export function getUnstoredReason({ before, after }: Edit): string | undefined {
  return [after, before].find((content) => content.kind === "unstored")?.reason;
}

/** A tree's entries as `[gitMode, oid]`: its files, or with `-d` its directories. */
export function listTree(store: Store, tree: string, ...flags: string[]): Map<RawPath, string[]> {
  const entries = splitFields(runGit(store, ["ls-tree", "-r", "-z", ...flags, tree])).map((entry) => {
    const tab = entry.indexOf("\t");
    const [gitMode = "", , oid = ""] = entry.slice(0, tab).split(" ");
    return [entry.slice(tab + 1), [gitMode, oid]] as [RawPath, string[]];
  });
  return new Map(entries);
}

function listSpanChanges(store: Store, { from, to }: Span): Omit<Change, "edits">[] {
  const [first, last] = [readSnapshot(store, from), readSnapshot(store, to)];
  const [oldTree, newTree] = [getTreeId(store, from), getTreeId(store, to)];
  const entries = new Map<RawPath, [before?: string[], after?: string[]]>();
  const raw = oldTree === newTree ? [] : splitFields(runGit(store, ["diff-tree", "-r", "-z", oldTree, newTree]));
  for (let index = 0; index < raw.length; index += 2) {
    const [oldMode = "", newMode = "", oldOid = "", newOid = ""] = (raw[index] as string).slice(1).split(" ");
    entries.set(raw[index + 1] as RawPath, [
      [oldMode, oldOid],
      [newMode, newOid],
    ]);
  }

  const chmodded = findChangedModes(first.modes, last.modes).filter((path) => !entries.has(path));
  const files = chmodded.length > 0 ? listTree(store, newTree) : undefined;
  for (const path of chmodded) entries.set(path, [files?.get(path), files?.get(path)]);

  const skips = ({ skipped }: Snapshot): Set<string> => new Set(skipped.map((skip) => skip.join("\0")));
  for (const skip of skips(first).symmetricDifference(skips(last))) {
    const path = skip.slice(0, skip.indexOf("\0"));
    if (!entries.has(path)) entries.set(path, []);
  }

  const [before, after] = [createContentResolver(first), createContentResolver(last)];
  return [...entries].map(([path, [old, now]]) => ({ path, before: before(path, old), after: after(path, now) }));
}

function createContentResolver({ modes, skipped, ignored }: Snapshot): (path: RawPath, entry?: string[]) => Content {
  const unusual = new Map(modes.unusual);
  const unstored = new Map<RawPath, SkipReason | "ignored">(ignored.map((path) => [path, "ignored"]));
  for (const [path, reason] of skipped) unstored.set(path, reason);
  return (path, [gitMode, oid = ""] = []) => {
    if (gitMode === "120000") return { kind: "symlink", oid };
    if (gitMode?.startsWith("100")) {
      return { kind: "file", oid, mode: unusual.get(path) ?? getDefaultMode(modes.usual, gitMode === "100755") };
    }
    const reason = [...listParents(path), path].map((ancestor) => unstored.get(ancestor)).find(Boolean);
    return reason ? { kind: "unstored", reason } : { kind: "absent" };
  };
}
