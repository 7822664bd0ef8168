import type { Host } from "../host/contract/index.ts";
import { ASSUMED_HOST_LIMIT_CHARS } from "../stats/baseline.ts";
import { formatShare, formatTokens } from "../stats/display.ts";
import { UserError } from "../system/errors.ts";
import { openInput, readChunks } from "../system/io.ts";
import { formatBold, formatCount, formatDim, formatPlural, sanitizeName } from "../system/terminal.ts";
import { getCommandLabel } from "./label.ts";
import type { ReplayResult } from "./replay.ts";

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_CUTS_SHOWN = 8;

/** What pith would do with one output, and why. */
export type OutputReport = Omit<ReplayResult, "command"> & {
  version: 1;
  command: string;
  host: string | null;
  saved: number;
};

export function readOutput(file: string): Buffer {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for (const chunk of readChunks(openInput(file))) {
    bytes += chunk.length;
    if (bytes > MAX_OUTPUT_BYTES) throw new UserError(`${file} is over 64 MB; use "pith reduce --trace" for it`);
    chunks.push(Buffer.from(chunk));
  }
  return Buffer.concat(chunks);
}

export function createOutputReport({ command, ...replayed }: ReplayResult, host: Host | undefined): OutputReport {
  const saved = replayed.tokensIn - replayed.tokensOut;
  return { version: 1, command: getCommandLabel(command), host: host?.name ?? null, ...replayed, saved };
}

export function formatOutputReport(report: OutputReport): string {
  const { fate, leftAlone, rules, cuts, host, printed, tokensIn, tokensOut, saved } = report;
  const share = formatShare(saved, tokensIn).replace("-", "");
  const summary =
    fate === "shortened"
      ? `pith would shorten this output, and ${saved < 0 ? "add" : "save"} ${share} against what the host shows`
      : `pith would leave this output alone: ${leftAlone}`;
  const rows = [
    ["Command", report.command],
    ["Rules", rules.map(sanitizeName).join(", ") || "none"],
    ["Printed", `about ${formatTokens(printed)} tokens`],
    ["Without pith", `about ${formatTokens(tokensIn)}`],
    ["With pith", `about ${formatTokens(tokensOut)}`],
    ...(cuts.length > 0 ? [["Cuts", describeCuts(cuts)]] : []),
  ];
  const notes = [
    host
      ? `The baseline is ${host}'s.`
      : `With no --host, one is assumed to show ${formatCount(ASSUMED_HOST_LIMIT_CHARS)} characters at most.`,
    ...(fate === "shortened" ? ['"pith reduce" with the same file and --command prints the text.'] : []),
  ];
  const table = rows.map(([name = "", value]) => `${name.padEnd(14)}${value}`);
  return [formatBold(summary), table.join("\n"), notes.map(formatDim).join("\n")].join("\n\n");
}

function describeCuts(cuts: OutputReport["cuts"]): string {
  const lines = cuts.reduce((sum, [first, last]) => sum + last - first + 1, 0);
  const ranges = cuts.slice(0, MAX_CUTS_SHOWN).map(([first, last]) => (first === last ? first : `${first}-${last}`));
  const more = cuts.length > MAX_CUTS_SHOWN ? ` and ${cuts.length - MAX_CUTS_SHOWN} more` : "";
  return `${formatPlural(lines, "line")}: ${ranges.join(", ")}${more}`;
}
