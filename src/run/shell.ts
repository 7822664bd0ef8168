import { isRawRequested } from "../compact/settings.ts";
import { recordActivity } from "../host/activity.ts";
import { loadHost } from "../host/load.ts";
import { logFault } from "../store/faults.ts";
import { isStdoutDevice } from "../system/io.ts";
import { isPaused } from "../system/pause.ts";
import { getOutputFds, type OutputOptions, runCommand } from "./command.ts";

/** `pith shell <host> <shell> [flag…] <script>`: the in-shell route. Whatever goes wrong, the script still runs, once. */
export async function runShellCommand([hostName = "", program = "", ...flags]: string[]): Promise<never> {
  const script = flags.pop() ?? "";
  let output: OutputOptions | undefined;
  try {
    output = await getOutputOptions(hostName, script);
  } catch (error) {
    logFault(hostName, error);
  }
  return runCommand([program, ...flags, "-c", script], output);
}

async function getOutputOptions(hostName: string, script: string): Promise<OutputOptions | undefined> {
  // An agent that asked for a terminal must get one.
  if (isRawRequested() || isPaused() || isStdoutDevice()) return undefined;
  const host = await loadHost(hostName);
  const command = host.compaction.commandIn?.(script);
  if (command === undefined) return undefined;
  await recordActivity(host, "output");
  const onProblem = (problem: string): void => logFault(hostName, problem);
  return { fds: getOutputFds(), job: { command, cwd: process.cwd(), host, statsMode: "always", onProblem } };
}
