import type { Tokens } from "../host/contract/index.ts";
import { loadHost } from "../host/load.ts";
import { type Change, type Content, getUnstoredReason } from "./changes.ts";
import { type Commit, listTurnCommits } from "./commits.ts";
import type { Store } from "./store.ts";
import { readPromptAndTokens } from "./transcript.ts";
import { findOverlappingTurns, type Turn } from "./transition.ts";
import { findUndoneTurns, getUndoAction, type UndoAction } from "./undo-history.ts";
import { formatRawPath } from "./work-tree.ts";

/** A turn as the commands report it. */
export interface TurnReport extends Pick<Turn, "number" | "host" | "status" | "startMissed" | "prompt" | "undoes"> {
  conversation: string;
  /** When it started, or where that was missed, when it closed. */
  time: string;
  /** Only where both its start and its end were seen. */
  durationMs?: number;
  tokens?: Tokens;
  overlaps: number[];
  files: FileReport[];
  /** The changed paths that are not in `files`, because no tool call of the turn can have changed them last. */
  setApart: string[];
  commits: Commit[];
  action?: UndoAction;
  undone: boolean;
}

export interface FileReport {
  path: string;
  change: "added" | "modified" | "deleted";
  /** Where the permission bits changed, as in `644 -> 600`. */
  mode?: string;
  notStored?: string;
}

export async function describeTurn(store: Store, turn: Turn, changes: Change[], turns: Turn[]): Promise<TurnReport> {
  const { number, host, session, started, closed = started, status, startMissed, undoes } = turn;
  const setApart = new Set(turn.setApart);
  // Its adapter may have been a plugin that is gone.
  const adapter = turn.transcript && (await loadHost(host).catch(() => undefined));
  return {
    number,
    host,
    conversation: session,
    time: new Date(startMissed ? closed : started).toISOString(),
    durationMs: status === "ended" && !startMissed ? closed - started : undefined,
    status,
    startMissed,
    undoes,
    action: getUndoAction(turn, turns),
    undone: findUndoneTurns(turns).has(number),
    ...readPromptAndTokens(turn, turns, adapter?.transcripts),
    overlaps: findOverlappingTurns(turn, turns),
    files: changes.filter(({ path }) => !setApart.has(path)).map(describeChange),
    setApart: changes.flatMap(({ path }) => (setApart.has(path) ? formatRawPath(path) : [])),
    commits: listTurnCommits(store, turn),
  };
}

/** Returns a label and a sentence for each reason why the turn may include changes that are not its own. */
export function listCaveats({ status, startMissed, overlaps }: TurnReport): [label: string, sentence: string][] {
  const others = overlaps.length > 4 ? `${overlaps.slice(0, 4).join(", ")}, …` : overlaps.join(", ");
  const caveats: [boolean, string, string][] = [
    [status === "open", "open", "It has not ended: it is still running, or was interrupted."],
    [status === "interrupted", "interrupted", "It sent no end, so it may hold edits made after it stopped."],
    [startMissed, "no start", "Its start was not seen, so it may hold edits made before it."],
    [others !== "", `overlaps ${others}`, `Another conversation ran meanwhile (${others}): changes may be mixed up.`],
  ];
  return caveats.filter(([applies]) => applies).map(([, label, sentence]) => [label, sentence]);
}

function describeChange(change: Change): FileReport {
  const { path, before, after } = change;
  const [from, to] = [before, after].map((side: Content) => (side.kind === "file" ? side.mode.toString(8) : undefined));
  return {
    path: formatRawPath(path),
    change: before.kind === "absent" ? "added" : after.kind === "absent" ? "deleted" : "modified",
    mode: from && to && from !== to ? `${from} -> ${to}` : undefined,
    notStored: getUnstoredReason(change),
  };
}
