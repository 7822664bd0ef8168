import { defineCommand } from "citty";
import { chooseHosts } from "../host/list.ts";
import { listHostNames, loadHost } from "../host/load.ts";
import { UserError } from "../system/errors.ts";
import { parseCount } from "../system/flags.ts";
import { fs } from "../system/fs.ts";
import { printWarning } from "../system/io.ts";
import { formatArg, printJson, printLine } from "./_output.ts";

export default defineCommand({
  meta: { name: "discover", description: "Show what pith would have saved, from your agents' transcripts. Only reads" },
  args: {
    file: {
      type: "positional",
      required: false,
      description:
        "Hosts whose transcripts to read, or a file with one output to explain; - is stdin. Default: all hosts",
    },
    command: { type: "string", alias: "source-command", description: "With a file: the command that printed it" },
    "exit-code": { type: "string", valueHint: "N", description: "With a file: that command's exit status" },
    host: { type: "string", description: "Only this host's transcripts. With a file: measure against this host" },
    since: { type: "string", valueHint: "WHEN", description: "Only transcripts written to since 7d, 2027-01-31, …" },
    format: formatArg,
  },
  async run({ args }) {
    const { file, command, since } = args;
    const exitCode = parseCount("exit-code", args["exit-code"]);
    const host = args.host === undefined ? undefined : await loadHost(args.host);
    if (file === undefined || (command === undefined && exitCode === undefined && isHostOperand(file))) {
      if (command !== undefined || exitCode !== undefined) {
        throw new UserError('name the file that holds the output, as in: pith discover test.log --command "npm test"');
      }
      return surveyTranscripts([...args._, ...(host ? [host.name] : [])], since, args.format);
    }
    if (args._.length > 1) throw new UserError(`discover explains one file; not also "${args._[1]}"`);
    if (since !== undefined) throw new UserError("--since picks transcripts, so it does not go with a file");

    const { formatOutputReport, readOutput, createOutputReport } = await import("../discover/explain.ts");
    const replay = (await import("../discover/replay.ts")).createReplayer(printWarning);
    const bytes = readOutput(file);
    const replayed = replay({ command: command ?? "", output: bytes.toString(), bytes, exitCode }, host);
    const account = createOutputReport(replayed, host);
    return args.format === "json" ? printJson(account) : printLine(formatOutputReport(account));
  },
});

/** A word that names no file and does not look like a path is taken as a host, so that a typo gets a suggestion. */
function isHostOperand(operand: string): boolean {
  return listHostNames().includes(operand) || (/^\w[\w-]*$/.test(operand) && !fs.existsSync(operand));
}

async function surveyTranscripts(names: string[], since: string | undefined, format: string): Promise<void> {
  const hosts = await chooseHosts(names, (host) => host.transcripts !== undefined);
  const unreadable = hosts.find(({ transcripts }) => !transcripts);
  if (unreadable) throw new UserError(`pith cannot read the transcripts of ${unreadable.displayName}`);
  const { parseSince, parseTimeZone } = await import("../stats/calendar.ts");
  const { findSource } = await import("../discover/sources.ts");
  const from = since === undefined ? 0 : parseSince(since, parseTimeZone("local"));
  const sources = hosts.flatMap((host) => findSource(host, from, printWarning) ?? []);

  const progress = (await import("../discover/progress.ts")).watchProgress();
  const replay = (await import("../discover/replay.ts")).createReplayer(progress.onProblem);
  const survey = (await import("../discover/survey.ts")).buildSurvey(sources, replay, progress);
  const conversations = (await import("../discover/conversations.ts")).surveyConversations(sources, replay, progress);
  progress.clearProgress();
  if (format === "json") printJson({ ...survey, conversations });
  else printLine((await import("../discover/text.ts")).formatSurvey(survey, conversations, sources));
}
