import { getErrorMessage, UserError } from "../system/errors.ts";
import { type Change, listChanges, listOwnChanges, listTurnChanges } from "./changes.ts";
import type { History } from "./history.ts";
import { findLostData } from "./lost-data.ts";
import { REFRESH_SIGNAL, recordSignal } from "./record.ts";
import { restoreFiles, verifyStored } from "./restore.ts";
import type { Settings } from "./settings.ts";
import type { State, Store } from "./store.ts";
import type { Turn, UndoScope } from "./transition.ts";
import { findUndoneTurns, listActiveUndos, listUnfinishedAttempts } from "./undo-history.ts";
import { planUndo, type UndoPlan } from "./undo-plan.ts";
import { isWithinPaths } from "./work-tree.ts";

/** Undos are turns of a conversation of their own, which is what lets them be undone. */
const UNDO_CONVERSATION = { host: "pith", session: "undo" };

export const SET_APART_REASON = "its last change was by no tool call of the turn";

export interface UndoRequest {
  turn: Turn;
  scope: UndoScope;
}

export interface PreparedUndo extends UndoRequest {
  /** The turns that it reverts, oldest first. */
  targets: Turn[];
  /** The snapshot before their first change. */
  origin?: number;
  plan: UndoPlan;
  /** It completes an undo that was killed or failed. */
  isResuming: boolean;
}

/** Returns what a bare `undo` means: an unfinished undo, or else the latest agent turn that is still in effect. */
export function findDefaultUndo(store: Store, history: History, scope: UndoScope): UndoRequest {
  const { turns } = history;
  if (turns.length === 0) throw new UserError("no turns are recorded yet");
  const attempt = listUnfinishedAttempts(turns, turns.at(-1)?.undoes).at(-1);
  const attemptTarget = turns.find(({ number }) => number === attempt?.undoes);
  if (attemptTarget && !scope.paths) return { turn: attemptTarget, scope: attempt?.scope ?? {} };

  const activeUndos = listActiveUndos(turns);
  const turn = listUndoCandidates(store, turns, scope).find((candidate) => {
    // A turn with nothing restorable stops a bare undo, until the user has undone an earlier turn by its number.
    const isBypassed = activeUndos.some(
      ({ number, undoes = 0 }) => undoes < candidate.number && number > candidate.number,
    );
    if (!isBypassed) return true;
    const { steps, conflicts } = prepareUndo(store, history, { turn: candidate, scope }).plan;
    return steps.length + conflicts.length > 0;
  });
  if (!turn) throw new UserError(`no turn is left to undo${scope.paths ? " for these paths" : ""}`);
  return { turn, scope };
}

/** Yields, newest first, the agents' turns that changed something within `scope` and are not undone. */
export function listUndoCandidates(store: Store, turns: Turn[], scope: UndoScope): IteratorObject<Turn> {
  const undone = findUndoneTurns(turns);
  return turns
    .toReversed()
    .values()
    .filter(({ number, undoes }) => undoes === undefined && !undone.has(number))
    .filter((turn) => {
      const changes = turn.isReadOnly && !scope.all ? listOwnChanges(store, [turn]) : listTurnChanges(store, turn);
      return changes.some(({ path }) => isWithinPaths(path, scope.paths));
    });
}

export function findDefaultRedo({ turns }: History): UndoRequest {
  const turn = listActiveUndos(turns).findLast(
    (undo) => undo.spans.length > 0 || listUnfinishedAttempts(listEarlierTurns(turns, undo), undo.undoes).length > 0,
  );
  if (!turn) throw new UserError("no undo or rewind is left to redo");
  return { turn, scope: {} };
}

/** Changes no file. For a rewind, `history` must have a snapshot of the work tree as it is now. */
export function prepareUndo(store: Store, { state, turns }: History, { turn, scope }: UndoRequest): PreparedUndo {
  const attempts = listUnfinishedAttempts(turns, turn.number);
  // An undo that took several attempts is reverted as a whole.
  const targets = scope.isRewind
    ? turns.filter(({ number }) => number >= turn.number)
    : [...listUnfinishedAttempts(listEarlierTurns(turns, turn), turn.undoes), turn];
  const sources = targets.filter((target) => !attempts.includes(target));
  const spans = sources.flatMap((source) => source.spans);
  const origin = spans.length > 0 ? Math.min(...spans.map(({ from }) => from)) : undefined;
  const isSelected = ({ path }: Change): boolean => isWithinPaths(path, scope.paths);
  const allSpans = scope.isRewind && origin ? [{ from: origin, to: state.ledger.snapshot }] : spans;
  const allChanges = listChanges(store, allSpans).filter(isSelected);
  const hasOtherChanges = !scope.all && (scope.isRewind || turn.setApart?.length);
  const changes = hasOtherChanges ? listOwnChanges(store, sources).filter(isSelected) : allChanges;
  if (scope.paths && allChanges.length === 0) throw new UserError(`turn ${turn.number} changed none of these paths`);

  const agentTurns = sources.filter(({ undoes }) => undoes === undefined);
  const precautions = { startTime: turn.started, findLostData: () => findLostData(store, agentTurns) };
  const plan = planUndo(store, changes, scope.all ? undefined : precautions);
  const plannedPaths = new Set(changes.map(({ path }) => path));
  const reason = scope.isRewind ? "changed outside these turns" : SET_APART_REASON;
  for (const { path } of allChanges) if (!plannedPaths.has(path)) plan.left.push({ path, reason, isPrecaution: true });
  if (scope.isRewind) {
    const turnChanges = sources.flatMap((source) => listOwnChanges(store, [source])).filter(isSelected);
    plan.transientPaths = turnChanges.flatMap(({ path, before }) => (before.kind === "absent" ? path : []));
  } else addBlockingTurns(store, plan, turn, turns);
  return { turn, scope, targets, origin, plan, isResuming: attempts.length > 0 };
}

/** Executes a plan without conflicts, and returns the number of the turn that records it. The caller holds the lock. */
export async function executeUndo(
  store: Store,
  before: State,
  undo: PreparedUndo,
  settings: Settings,
): Promise<number> {
  const { turn, scope, targets, origin, plan } = undo;
  const pinned = [...plan.steps, ...plan.done].map(({ path }) => path);
  let state = before;
  // A merge replaces content that may be newer than the latest snapshot.
  if (plan.steps.some(({ isMerge }) => isMerge))
    state = await recordSignal(store, state, REFRESH_SIGNAL, settings, { pinned });
  verifyStored(store, plan);
  // An open turn would otherwise claim whatever changes after its undo.
  for (const { host, session } of targets.filter(({ status }) => status === "open"))
    state = await recordSignal(store, state, { type: "session-end", host, session }, settings);
  const fields = { undoes: turn.number, reverts: targets.map(({ number }) => number), scope };
  state = await recordSignal(store, state, { ...UNDO_CONVERSATION, type: "turn-start", ...fields }, settings, {
    pinned,
  });
  try {
    if (origin) restoreFiles(store, plan, origin, state.ledger.snapshot);
  } catch (error) {
    await recordSignal(store, state, { ...UNDO_CONVERSATION, type: "session-end" }, settings, { pinned });
    throw new UserError(`the undo stopped part way (${getErrorMessage(error)}); \`pith turns undo\` finishes it`);
  }
  await recordSignal(store, state, { ...UNDO_CONVERSATION, type: "turn-end" }, settings, { pinned });
  return state.ledger.nextNumber - 1;
}

function listEarlierTurns(turns: Turn[], turn: Turn): Turn[] {
  return turns.filter(({ number }) => number < turn.number);
}

/** Gives each conflict the numbers of the turns in effect that changed its path after `target` began. */
function addBlockingTurns(store: Store, { conflicts }: UndoPlan, target: Turn, turns: Turn[]): void {
  if (conflicts.length === 0) return;
  const undone = findUndoneTurns(turns);
  const firstSnapshot = target.spans[0]?.from ?? 0;
  for (const turn of turns) {
    const { number, undoes, spans } = turn;
    // A later turn and its undo cancel out.
    const isCancelled = undone.has(number) || (undoes !== undefined && undoes >= target.number);
    if (turn === target || isCancelled || !spans.some(({ from }) => from > firstSnapshot)) continue;
    const paths = new Set(listOwnChanges(store, [turn]).map(({ path }) => path));
    for (const conflict of conflicts)
      if (paths.has(conflict.path)) conflict.turns = [...(conflict.turns ?? []), number];
  }
}
