import { dirname, join } from "pathe";
import { getErrorMessage } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import type { Store } from "./store.ts";

/** An event that a hook failed to record. */
export interface MissedEvent {
  time: number;
  host: string;
  event: string;
  reason: string;
}

const MAX_MARKER_COUNT = 100;

/** Creates a marker file before `action` and removes it afterwards, so that even a killed hook is reported. */
export async function trackMissedEvent(
  store: Store,
  host: string,
  event: string,
  action: () => Promise<void>,
): Promise<void> {
  const markerFile = join(
    store.directory,
    "missed",
    `${Date.now()}.${process.pid}.${event}.${encodeURIComponent(host)}`,
  );
  fs.mkdirSync(dirname(markerFile), { recursive: true });
  fs.writeFileSync(markerFile, "");
  try {
    await action();
  } catch (error) {
    fs.writeFileSync(markerFile, getErrorMessage(error));
    for (const name of listMarkers(store).slice(0, -MAX_MARKER_COUNT))
      fs.rmSync(join(store.directory, "missed", name), { force: true });
    return;
  }
  fs.rmSync(markerFile, { force: true });
}

/** Oldest first. */
export function readMissedEvents(store: Store): MissedEvent[] {
  return listMarkers(store).flatMap((name) => {
    const [time, pid, event = "", ...host] = name.split(".");
    let reason: string;
    try {
      reason = fs.readFileSync(join(store.directory, "missed", name), "utf8");
    } catch {
      // Its hook has just finished.
      return [];
    }
    if (!reason && isRunning(Number(pid))) return [];
    return { time: Number(time), host: decodeURIComponent(host.join(".")), event, reason: reason || "it was killed" };
  });
}

export function removeMissedEvents(store: Store, before: number): void {
  for (const name of listMarkers(store)) {
    if (parseInt(name, 10) < before) fs.rmSync(join(store.directory, "missed", name), { force: true });
  }
}

function listMarkers({ directory }: Store): string[] {
  const markers = join(directory, "missed");
  return fs.existsSync(markers) ? fs.readdirSync(markers).sort() : [];
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
