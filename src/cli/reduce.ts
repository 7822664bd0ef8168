import { defineCommand } from "citty";
import { convertFlags, REDUCE_FLAGS } from "../compact/flags.ts";
import { createPresenters } from "../compact/present.ts";
import type { Presenter } from "../compact/presenter.ts";
import { parseCount } from "../system/flags.ts";
import { openInput, printWarning, readChunks, STDOUT } from "../system/io.ts";
import { formatArg } from "./_output.ts";

export default defineCommand({
  meta: { name: "reduce", description: "Shorten output that you already have: pith reduce build.log --command make" },
  args: {
    file: { type: "positional", required: false, description: "The output. Default: stdin" },
    command: {
      type: "string",
      alias: "source-command",
      description: "The command that printed it, which picks the rules",
    },
    "exit-code": { type: "string", valueHint: "N", description: "That command's exit status" },
    ...REDUCE_FLAGS,
    format: formatArg,
  },
  run({ args, rawArgs }) {
    const exitCode = parseCount("exit-code", args["exit-code"]);
    const input = openInput(args.file);
    // citty parses `--no-omit` as the negation of `--omit`.
    const { job: flagOptions, ...options } = convertFlags({ ...args, "no-omit": rawArgs.includes("--no-omit") });
    const job = { ...flagOptions, command: args.command ?? "", cwd: process.cwd(), onProblem: printWarning };
    const [presenter] = createPresenters({ ...options, job, format: args.format }, [STDOUT]) as [Presenter];
    for (const chunk of readChunks(input)) presenter.push(chunk);
    presenter.end(exitCode);
  },
});
