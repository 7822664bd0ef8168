import { getErrorMessage } from "../system/errors.ts";
import type { Finding } from "../system/finding.ts";
import { readMissedEvents } from "./missed-events.ts";
import { findEnclosingStores, isEnabled, readState, readTurns, type Store, translateError } from "./store.ts";

export async function diagnoseFeature(cwd: string): Promise<Finding[]> {
  const [store] = findEnclosingStores(cwd);
  if (!store) return [];
  if (!isEnabled(store))
    return [{ status: "disabled", message: `turns are off in ${store.root}`, repair: "pith turns on" }];
  if (!Bun.which("git")) return [{ status: "broken", message: "turns need git, which is not on PATH" }];
  try {
    const count = readTurns(store, readState(store)).length;
    return [
      { status: "ok", message: `turns are on in ${store.root}: ${count} recorded` },
      ...diagnoseMissedEvents(store),
    ];
  } catch (error) {
    return [{ status: "broken", message: getErrorMessage(translateError(store, error)), repair: "pith turns clear" }];
  }
}

export function diagnoseMissedEvents(store: Store): Finding[] {
  const misses = readMissedEvents(store);
  const last = misses.at(-1);
  if (!last) return [];
  const count = misses.length === 1 ? "1 event" : `${misses.length} events`;
  const which = `${last.host}'s ${last.event} at ${new Date(last.time).toISOString()}`;
  return [{ status: "warn", message: `turns missed ${count}, last ${which}: ${last.reason}`, repair: "pith turns on" }];
}
