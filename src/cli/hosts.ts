import { defineCommand } from "citty";
import type { HostSummary } from "../host/list.ts";
import { formatTable } from "../system/terminal.ts";
import { formatArg, printJson, printLine } from "./_output.ts";

export default defineCommand({
  meta: { name: "hosts", description: "List the coding agents that pith knows, and where it is installed" },
  args: { format: formatArg },
  async run({ args }) {
    const hosts = await (await import("../host/list.ts")).summarizeHosts();
    if (args.format === "json") return printJson(hosts);
    printLine(formatTable([["HOST", "FOUND", "INSTALLED", "ROUTE", "FEATURES", "TESTED"], ...hosts.map(formatRow)]));
    if (hosts.some(({ problem }) => problem)) printLine('\n"pith doctor" says what is wrong where there is a "?".');
  },
});

function formatRow({ name, dropIn, found, installed, route, optIn, features, tested, problem }: HostSummary): string[] {
  const inProject = installed.project.length > 0 ? `project: ${installed.project.join(",")}` : "";
  return [
    dropIn ? `${name} (drop-in)` : name,
    found ? "yes" : "no",
    problem ? "?" : [installed.user.join(","), inProject].filter(Boolean).join("; ") || "no",
    `${route ?? "?"}${optIn ? " (opt-in)" : ""}`,
    features.join(","),
    tested ?? "no",
  ];
}
