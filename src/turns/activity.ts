// A turn that sends no end event would claim the user's later edits. Its transcript shows which changes cannot be its own.

import type { TurnActivity } from "../host/contract/index.ts";
import { loadHost } from "../host/load.ts";
import { fs } from "../system/fs.ts";
import type { Store } from "./store.ts";
import { readTurnRows } from "./transcript.ts";
import type { Turn } from "./transition.ts";
import { createCachedLstat, type RawPath, toRawPath } from "./work-tree.ts";

interface ActivitySummary {
  /** No tool ran after this time. Infinity while a call has no result. */
  lastActiveTime: number;
  /** The only files that the turn's tools can have changed. Undefined if they can have changed any file. */
  writablePaths?: string[];
  /** Only if nothing followed the interruption. */
  interruptTime?: number;
  /** The periods after an interruption from which the host resumed without a prompt, as after a background task. */
  idlePeriods: [from: number, to: number][];
}

/**
 * Updates the open `turn` in place. `changedPaths` are those that changed since the previous snapshot. With `isEnding`,
 * the turn has sent its end event, so only the time after an interruption counts as idle.
 */
export async function applyActivity(
  store: Store,
  turn: Turn,
  changedPaths: RawPath[],
  isEnding: boolean,
): Promise<void> {
  const paths = [...new Set([...(turn.setApart ?? []), ...changedPaths])];
  if (isEnding && paths.length === 0) return;
  const activities = await readActivities(turn);
  const lstat = createCachedLstat(store.root);
  const getChangeTime = (path: RawPath): number => Math.floor(lstat(path)?.ctimeMs ?? 0);
  if (activities.length === 0) {
    const stats = turn.transcript && fs.statSync(turn.transcript.file, { throwIfNoEntry: false });
    const lastWriteTime = stats && stats.size > (turn.transcript?.from ?? 0) ? stats.mtimeMs : Infinity;
    // An idle host writes too, so a later write does not explain a path that is set apart already.
    const earlierPaths = new Set(turn.setApart);
    turn.setApart = isEnding
      ? []
      : paths.filter((path) => earlierPaths.has(path) || getChangeTime(path) > lastWriteTime);
    return;
  }
  const { lastActiveTime, writablePaths, interruptTime, idlePeriods } = summarizeActivities(activities);
  const isComplete = isEnding && interruptTime === undefined;
  const writable = isComplete ? undefined : writablePaths?.map((path) => toRawPath(store.root, path));
  if (!isComplete) idlePeriods.push([lastActiveTime, Infinity]);
  const isIdleAt = (time: number): boolean => idlePeriods.some(([from, to]) => time > from && time <= to);
  turn.setApart = paths.filter((path) => writable?.includes(path) === false || isIdleAt(getChangeTime(path)));
  turn.interruptTime = isEnding ? undefined : interruptTime;
  turn.isReadOnly = writable?.length === 0;
}

async function readActivities(turn: Turn): Promise<TurnActivity[]> {
  const transcripts = (await loadHost(turn.host).catch(() => undefined))?.transcripts;
  const activities: TurnActivity[] = [];
  if (transcripts?.activity) readTurnRows(turn, [], (row) => activities.push(...(transcripts.activity?.(row) ?? [])));
  // The previous turn's interruption can be written after this turn's start.
  return activities.filter((activity) =>
    activity.type === "interrupt" ? activity.time >= turn.started : activity.type === "call" || activity.time > 0,
  );
}

function summarizeActivities(activities: TurnActivity[]): ActivitySummary {
  const pathsByCall = new Map<string, string[] | undefined>();
  const pendingCalls = new Set<string>();
  const idlePeriods: ActivitySummary["idlePeriods"] = [];
  let lastActiveTime = 0;
  let interruptTime: number | undefined;
  for (const activity of activities) {
    if (activity.type === "call") {
      pathsByCall.set(activity.id, activity.paths);
      pendingCalls.add(activity.id);
    } else if (activity.type === "result") {
      pendingCalls.delete(activity.id);
      if (activity.wasDenied) pathsByCall.delete(activity.id);
      else lastActiveTime = Math.max(lastActiveTime, activity.time);
    } else if (activity.type === "response") {
      if (interruptTime !== undefined) idlePeriods.push([lastActiveTime, activity.time]);
      // The user's own hooks, such as a formatter, run between a result and the next response.
      lastActiveTime = Math.max(lastActiveTime, activity.time);
      interruptTime = undefined;
    } else {
      interruptTime = activity.time;
      if (pendingCalls.size > 0) lastActiveTime = Math.max(lastActiveTime, activity.time);
      pendingCalls.clear();
    }
  }
  const pathLists = [...pathsByCall.values()];
  return {
    lastActiveTime: pendingCalls.size > 0 ? Infinity : lastActiveTime,
    writablePaths: pathLists.every((paths) => paths !== undefined) ? pathLists.flat() : undefined,
    interruptTime,
    idlePeriods,
  };
}
