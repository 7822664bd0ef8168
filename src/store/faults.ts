import { join } from "pathe";
import { getErrorMessage } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { readText } from "../system/io.ts";
import { getStateDirectory, getTempDirectory } from "../system/paths.ts";
import { ensurePrivateDirectory } from "../system/private-directory.ts";

/** An error that pith must not print, recorded for `pith doctor`. */
export interface Fault {
  version: 1;
  /** Milliseconds since the epoch. */
  time: number;
  /** The host's name, or the command, such as `wrap`. */
  source: string;
  message: string;
}

const LOG = "faults.jsonl";
const PREVIOUS_LOG = "faults.previous.jsonl";
const MAX_LOG_BYTES = 64 * 1024;

/** Never throws. A message must not quote a command or its output. */
export function logFault(source: string, error: unknown): void {
  const fault: Fault = { version: 1, time: Date.now(), source, message: getErrorMessage(error).slice(0, 500) };
  // Inside a host's sandbox only the second directory is writable.
  for (const getDirectory of [getStateDirectory, getTempDirectory]) {
    try {
      const log = join(ensurePrivateDirectory(getDirectory()), LOG);
      fs.appendFileSync(log, `${JSON.stringify(fault)}\n`, { mode: 0o600 });
      if (fs.statSync(log).size > MAX_LOG_BYTES) fs.renameSync(log, join(getDirectory(), PREVIOUS_LOG));
      return;
    } catch {}
  }
}

/** Oldest first. */
export function readFaults(): Fault[] {
  return [getStateDirectory(), getTempDirectory()]
    .flatMap((getDirectory) => [join(getDirectory, PREVIOUS_LOG), join(getDirectory, LOG)])
    .filter((log) => fs.existsSync(log))
    .flatMap((log) => readText(log).split("\n"))
    .flatMap(parseFault)
    .sort((a, b) => a.time - b.time);
}

function parseFault(line: string): Fault[] {
  try {
    return [JSON.parse(line)];
  } catch {
    // A full disk leaves half a line.
    return [];
  }
}
