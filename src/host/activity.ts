// Evidence for `pith doctor` that a host really calls pith, and that pith understands the call.

import { fs } from "../system/fs.ts";
import { getStateDirectory, getTempDirectory } from "../system/paths.ts";
import { ensurePrivateDirectory } from "../system/private-directory.ts";
import type { Host } from "./contract/index.ts";

/** `event`: the adapter understood any hook call. `output`: a shell command reached pith by the host's own route. */
export type ActivityKind = "event" | "output";

export interface Activity {
  version: 1;
  /** Milliseconds since the epoch. */
  time: number;
  hostVersion?: string;
}

/** Within this interval a call costs one `stat`. */
const REFRESH_INTERVAL_MS = 5 * 60_000;

export function getActivityFileName(hostName: string, kind: ActivityKind): string {
  return `activity-${hostName}.${kind}.json`;
}

/** Never throws. */
export async function recordActivity(host: Host, kind: ActivityKind): Promise<void> {
  // Inside a host's sandbox only the second directory is writable.
  for (const getDirectory of [getStateDirectory, getTempDirectory]) {
    try {
      const path = `${getDirectory()}/${getActivityFileName(host.name, kind)}`;
      if (Date.now() - (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < REFRESH_INTERVAL_MS) return;
      fs.accessSync(ensurePrivateDirectory(getDirectory()), fs.constants.W_OK);
      const hostVersion = (await import("./version.ts")).findHostVersion(host);
      const activity: Activity = { version: 1, time: Date.now(), hostVersion };
      // A sandboxed command could have left a symlink or a pipe at this path.
      fs.rmSync(path, { force: true });
      fs.writeFileSync(path, JSON.stringify(activity), { mode: 0o600, flag: "wx" });
      return;
    } catch {}
  }
}
