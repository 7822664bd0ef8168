import { getErrorMessage } from "../system/errors.ts";
import { parseFlags } from "../system/flags.ts";
import { openInput, printWarning, readText, STDOUT, writeAll } from "../system/io.ts";
import { compactChunks } from "./compaction.ts";
import { convertFlags, REDUCE_FLAGS } from "./flags.ts";
import { createJob } from "./job.ts";
import { copyOriginal, createReport } from "./report.ts";
import { parseRequest, type Request } from "./request.ts";
import { RAW_FLAG_REASON } from "./settings.ts";

export const REDUCE_JSON_FLAGS = {
  ...REDUCE_FLAGS,
  format: { type: "enum", options: ["json"] as string[], description: "The answer is always JSON" },
} as const;

/** `pith reduce-json [file]`: one request in, one report out. */
export async function runReduceJsonCommand(args: string[]): Promise<never> {
  try {
    const { flags, rest } = parseFlags(args, REDUCE_JSON_FLAGS, "anywhere");
    const { input, options } = parseRequest(readText(openInput(rest[0])));
    const { job: flagOptions, trace = options.trace, storeDirectory = options.storeDir } = convertFlags(flags);
    const job = createJob({
      command: input.command || input.argv || "",
      toolName: input.toolName,
      cwd: options.cwd ?? input.cwd ?? process.cwd(),
      rawReason: flagOptions.rawReason ?? (options.raw ? RAW_FLAG_REASON : undefined),
      store: flagOptions.store ?? options.store,
      noOmit: flagOptions.noOmit ?? options.noOmit,
      classifier: flagOptions.classifier ?? options.classifier,
      budget: flagOptions.budget ?? options.maxInlineChars,
      statsMode: options.recordStats && !flags["no-stats"] ? "always" : undefined,
      statsSource: flagOptions.statsSource,
      onProblem: printWarning,
    });
    const output = getOutput(input);
    const outcome = copyOriginal(job, compactChunks(job, [Buffer.from(output)], input.exitCode), storeDirectory);
    // Half a surrogate pair does not survive the trip through bytes.
    const text = outcome.isChanged ? outcome.text : output;
    writeAll(STDOUT, `${JSON.stringify(createReport(job, { ...outcome, text }, output.length, trace === true))}\n`);
  } catch (error) {
    printWarning(getErrorMessage(error));
    process.exit(1);
  }
  process.exit(0);
}

function getOutput({ combinedText, stdout = "", stderr = "" }: Request["input"]): string {
  if (combinedText) return combinedText;
  return stdout && stderr && !stdout.endsWith("\n") ? `${stdout}\n${stderr}` : stdout + stderr;
}
