import type { Feature } from "../host/contract/index.ts";
import type { InstallOptions, InstallResult } from "../host/install.ts";
import { getConfigDirectory, getStateDirectory, getTempDirectory } from "../system/paths.ts";
import { colorText, formatBold, formatDim, sanitizeText } from "../system/terminal.ts";
import { formatArg, printJson, printLine } from "./_output.ts";

/** The flags that `install` and `uninstall` share. */
export const editArgs = {
  project: { type: "boolean", description: "Edit this project's configuration, not the user's" },
  "dry-run": { type: "boolean", description: "Show the changes as a diff, and write nothing" },
  format: formatArg,
} as const;

interface EditArgs {
  format: string;
  project?: boolean;
  "dry-run"?: boolean;
}

export function parseInstallOptions(args: EditArgs): InstallOptions {
  return { inProject: args.project === true, dryRun: args["dry-run"] === true };
}

type Action = "install" | "uninstall";

const FEATURE_DESCRIPTIONS: Record<Feature, string> = {
  compact: "long shell output is shortened before the model reads it",
  preview: "proposed edits open in Neovim",
  turns: "each turn is recorded, so that you can undo it",
  prune: "old tool results are replaced with stubs in long conversations",
};
const DRY_RUN_VERBS = { created: "would create", updated: "would update", deleted: "would delete" };

export function printResults(results: InstallResult[], args: EditArgs, action: Action): void {
  const { dryRun } = parseInstallOptions(args);
  if (results.some(({ refused }) => refused)) process.exitCode = 1;
  if (args.format === "json") {
    printJson({ dryRun, hosts: results });
    return;
  }
  const sections = results.map((result) => formatResult(result, dryRun, action));
  if (results.length === 0)
    sections.push(`pith is not installed for any host ${args.project ? "in this project" : "of this user"}.`);
  if (!dryRun && results.some(({ changed }) => changed > 0)) sections.push(getFooter(action));
  printLine(sections.join("\n\n"));
}

function getFooter(action: Action): string {
  if (action === "install") return 'After the restart, "pith doctor" checks that the host really calls pith.';
  return `Restart each host above. Your data stays, until you delete these directories:
  ${getConfigDirectory()}: settings, rules and plugins
  ${getStateDirectory()}: statistics and turns
  ${getTempDirectory()}: saved originals`;
}

function formatResult(result: InstallResult, dryRun: boolean, action: Action): string {
  const title = formatBold(result.project ? `${result.displayName} in ${result.project}` : result.displayName);
  if (result.refused)
    return `${title}: ${colorText("red", "refused")}, and nothing was changed\n  ${sanitizeText(result.refused)}`;
  const lines = [
    ...result.files.map(({ action: verb, path, through }) =>
      formatDim(`${dryRun ? DRY_RUN_VERBS[verb] : verb} ${path}${through ? ` through ${through}` : ""}`),
    ),
    ...result.active.map(
      (feature) => `${feature}: ${colorText("green", dryRun ? "would be on" : "on")}; ${FEATURE_DESCRIPTIONS[feature]}`,
    ),
    ...result.inactive.map(({ feature, reason }) => formatDim(`${feature}: off; ${reason}`)),
    ...result.warnings.map((warning) => `${colorText("yellow", "warning")}: ${warning}`),
    ...(dryRun ? [] : result.notes),
  ];
  return [
    `${title}: ${formatSummary(result, dryRun, action)}`,
    ...lines.map((line) => `  ${line.replaceAll("\n", "\n    ")}`),
    ...result.files.flatMap(({ diff }) => diff?.trimEnd() ?? []),
  ].join("\n");
}

function formatSummary({ changed, active }: InstallResult, dryRun: boolean, action: Action): string {
  if (changed > 0) return `${changed} ${changed === 1 ? "entry" : "entries"} ${dryRun ? "would change" : "changed"}`;
  if (action === "uninstall") return "nothing to remove";
  return active.length > 0 ? "already installed" : colorText("yellow", "not installed, since no feature is on");
}
