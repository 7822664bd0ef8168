import { defineCommand } from "citty";
import type { HostReport, Report } from "../doctor/index.ts";
import type { Finding } from "../system/finding.ts";
import { colorText, sanitizeText } from "../system/terminal.ts";
import { formatArg, printJson, printLine } from "./_output.ts";

const STATUS_COLORS = { ok: "green", warn: "yellow", broken: "red", disabled: "dim" } as const;

export default defineCommand({
  meta: { name: "doctor", description: "Check that each host really calls pith, and say how to repair it" },
  args: {
    hosts: { type: "positional", required: false, description: "Names from pith hosts. Default: all" },
    format: formatArg,
  },
  async run({ args }) {
    const { runDoctor } = await import("../doctor/index.ts");
    // tokenjuice's name for a check of every host.
    const names = args._.filter((name) => name !== "hooks");
    const report = await runDoctor(names, process.cwd());
    if (report.status === "broken") process.exitCode = 1;
    if (args.format === "json") printJson(report);
    else printLine(formatReport(report, names.length > 0));
  },
});

function formatReport({ hosts, findings }: Report, named: boolean): string {
  const shown = hosts.filter(({ found, status }) => named || found || status !== "disabled");
  const sections = shown.map((host) => formatHost(host));
  if (shown.length === 0) sections.push('No host was found on this machine. "pith hosts" lists those that pith knows.');
  if (findings.length > 0) {
    const lines = findings.flatMap((finding) => [formatFinding(finding), ...formatRepair(finding.repair)]);
    sections.push(["pith", ...lines].join("\n"));
  }
  return sections.join("\n\n");
}

function formatHost({ host, status, findings, repair }: HostReport): string {
  const title = `${host}: ${formatStatus(status)}`;
  return [title, ...findings.map((finding) => formatFinding(finding)), ...formatRepair(repair)].join("\n");
}

function formatFinding({ status, message }: Finding): string {
  return formatRow(formatStatus(status), message);
}

function formatStatus(status: Finding["status"]): string {
  return colorText(STATUS_COLORS[status], status);
}

function formatRepair(repair: string | undefined): string[] {
  return repair ? [formatRow("run", repair)] : [];
}

function formatRow(label: string, text: string): string {
  const gap = " ".repeat(10 - Bun.stringWidth(label));
  return `  ${label}${gap}${sanitizeText(text).replaceAll("\n", `\n${" ".repeat(12)}`)}`;
}
