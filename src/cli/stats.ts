import { defineCommand } from "citty";
import { UserError } from "../system/errors.ts";
import { printWarning } from "../system/io.ts";
import { formatArg, printJson, printLine } from "./_output.ts";

export default defineCommand({
  meta: { name: "stats", description: "Show the tokens saved, against what each host would have shown anyway" },
  args: {
    since: { type: "string", valueHint: "WHEN", description: "today, 12h, 7d, 4w or 2027-01-31. Default: all time" },
    timezone: { type: "string", valueHint: "ZONE", default: "local", description: "local, utc or an IANA name" },
    source: { type: "string", valueHint: "NAME", description: "Only this host, or this label of pith wrap --source" },
    "by-source": { type: "boolean", description: "Add a full report for each host and label" },
    format: { ...formatArg, options: [...formatArg.options, "csv"] },
    clear: { type: "boolean", description: "Delete all statistics" },
  },
  async run({ args }) {
    if (args._.length > 0) throw new UserError(`stats takes only options, such as --since 7d; not "${args._[0]}"`);
    if (args.clear) {
      const filter = (["since", "source"] as const).find((name) => args[name] !== undefined);
      if (filter) throw new UserError(`--clear deletes all statistics, so it takes no --${filter}`);
      (await import("../stats/read.ts")).clearRecords();
      return args.format === "json" ? printJson({ cleared: true }) : printLine("Deleted the statistics.");
    }

    const { loadSettings } = await import("../settings/load.ts");
    const { values, problems } = loadSettings((await import("../stats/settings.ts")).default);
    problems.forEach(printWarning);
    if (!values.enabled) printWarning("stats.enabled is off, so nothing new is recorded");

    const { parseSince, parseTimeZone } = await import("../stats/calendar.ts");
    const timeZone = parseTimeZone(args.timezone);
    const since = args.since === undefined ? undefined : parseSince(args.since, timeZone);
    const { buildReport } = await import("../stats/report.ts");
    const { report, cells } = buildReport(timeZone, since, args.source);
    if (args.format === "csv") return printLine((await import("../stats/csv.ts")).formatCsv(cells));
    const sources = args["by-source"]
      ? report.hosts.map(({ name }) => ({ source: name, report: buildReport(timeZone, since, name).report }))
      : undefined;
    if (args.format === "json") return printJson({ ...report, sources });
    const { formatReport, formatSourceReport } = await import("../stats/text.ts");
    printLine([formatReport(report), ...(sources ?? []).map(formatSourceReport)].join("\n\n"));
  },
});
