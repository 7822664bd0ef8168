import { convertFlags, REDUCE_FLAGS } from "../compact/flags.ts";
import { isRawRequested } from "../compact/settings.ts";
import { logFault } from "../store/faults.ts";
import { getErrorMessage, UserError } from "../system/errors.ts";
import { type FlagValues, parseCount, parseFlags } from "../system/flags.ts";
import { printWarning, STDOUT } from "../system/io.ts";
import { isPaused } from "../system/pause.ts";
import { getOutputFds, type OutputOptions, runCommand } from "./command.ts";
import { isStdoutRedirected } from "./redirection.ts";

export const WRAP_FLAGS = {
  ...REDUCE_FLAGS,
  "keep-failures": { type: "boolean", description: "Hold the output, and shorten it only if the command succeeds" },
  tee: { type: "boolean", description: "Print the output as it arrives, and then its shortened form" },
  format: { type: "enum", options: ["text", "json"] as string[], description: "json prints one report at the end" },
  "max-capture-bytes": { type: "string", valueHint: "N", description: "Save no more of the original (default 256 MB)" },
} as const;

/** As `env` and `timeout` do, so that pith's own failure is not taken for the command's. */
const USAGE_ERROR = 125;

/** `pith wrap [flags] -- command…` */
export async function runWrapCommand(args: string[]): Promise<never> {
  let argv: string[] = [];
  let output: OutputOptions | undefined;
  try {
    const { flags, rest } = parseFlags(args, WRAP_FLAGS, "leading");
    if (rest.length === 0) throw new UserError("give a command to run, as in: pith wrap -- npm test");
    argv = rest;
    output = getOutputOptions(argv, flags);
  } catch (error) {
    if (error instanceof UserError) {
      printWarning(getErrorMessage(error));
      process.exit(USAGE_ERROR);
    }
    logFault("wrap", error);
  }
  return runCommand(argv, output);
}

function getOutputOptions(command: string[], flags: FlagValues<typeof WRAP_FLAGS>): OutputOptions | undefined {
  const { format, tee } = flags;
  const { job, ...options } = convertFlags(flags);
  const isRedirected = format !== "json" && isStdoutRedirected();
  const rawReason =
    job.rawReason ?? (isRedirected ? "a shell redirected stdout" : isPaused() ? "pith is paused" : undefined);
  const maxCaptureBytes = parseCount("max-capture-bytes", flags["max-capture-bytes"]);
  if ((rawReason || isRawRequested()) && !job.store && !options.trace && format !== "json") return undefined;
  // With --tee the reader gets the whole output, so nothing is saved.
  const statsMode = flags["no-stats"] || tee ? undefined : "always";
  return {
    ...options,
    fds: format === "json" ? [STDOUT] : getOutputFds(),
    job: {
      ...job,
      command,
      cwd: process.cwd(),
      rawReason,
      maxCaptureBytes,
      statsMode,
      onProblem: printWarning,
    },
    format,
    tee,
    keepFailures: flags["keep-failures"],
  };
}
