import { getErrorMessage, UserError } from "../system/errors.ts";
import { clearActivity } from "./activity-files.ts";
import { getBinaryPath, isTemporaryBinary } from "./binary.ts";
import type { Feature, Host } from "./contract/index.ts";
import { updateManifest } from "./drop-in/manifest.ts";
import { type Change, commitChanges } from "./edit/commit.ts";
import { chooseFeatures, FEATURES, type FeatureOptions, formatFeatureFlag } from "./features.ts";
import { findDropInFile } from "./load.ts";
import { planChanges, planStrayRemoval, readInstalledFeatures } from "./plan.ts";
import { parseHookFeatures } from "./recognize.ts";
import {
  buildHostSetup,
  formatTargetCommand,
  listTargets,
  resolveTarget,
  supportsProjectScope,
  type Target,
} from "./target.ts";

/** What installing or uninstalling did for one host. */
export interface InstallResult {
  host: string;
  displayName: string;
  /** The project's root. Absent for the user's own setup. */
  project?: string;
  /** Why nothing was changed. */
  refused?: string;
  /** How many entries changed, in all files. */
  changed: number;
  files: FileResult[];
  active: Feature[];
  inactive: { feature: Feature; reason: string }[];
  notes: string[];
  warnings: string[];
}

export interface FileResult {
  path: string;
  action: "created" | "updated" | "deleted";
  entries: number;
  /** The program that owns the file and made the change. */
  through?: string;
  /** Only in a dry run. */
  diff?: string;
}

export interface InstallOptions {
  inProject: boolean;
  dryRun: boolean;
}

const TURNS_NOTE = 'Run "pith turns on" in each project whose turns you want recorded.';
const TEMPORARY_BINARY_WARNING =
  "this pith is a package runner's temporary copy; the hooks do nothing once it is cleared away";

export function installHost(
  host: Host,
  featureOptions: FeatureOptions,
  { inProject, dryRun }: InstallOptions,
): InstallResult {
  return runForTarget(host, inProject, (target) => {
    if (inProject && !supportsProjectScope(host))
      throw new UserError("its set-up has no project-level files; install it without --project");
    const active = chooseFeatures(host, findPreviousFeatures(target), featureOptions);
    const applied = applyFeatures(target, active, dryRun);
    // After the edit, since a warning may depend on what the files now say.
    const { notes = [], warnings = [] } = buildHostSetup(target, active);
    const optInNotice = active.includes("compact") && host.compaction.optIn;
    // An unavailable feature is reported only if it was requested.
    const inactive = FEATURES.filter(
      (feature) =>
        !active.includes(feature) && (host.features.includes(feature) || featureOptions.with.includes(feature)),
    );
    return {
      ...applied,
      active,
      inactive: inactive.map((feature) => ({ feature, reason: getInactiveReason(target, feature) })),
      notes: applied.files.length > 0 ? [...notes, ...(active.includes("turns") ? [TURNS_NOTE] : [])] : [],
      warnings: [
        optInNotice,
        active.length > 0 && isTemporaryBinary(getBinaryPath()) && TEMPORARY_BINARY_WARNING,
        ...warnings,
      ].filter((text) => typeof text === "string"),
    };
  });
}

export function uninstallHost(host: Host, { inProject, dryRun }: InstallOptions): InstallResult {
  return runForTarget(host, inProject, (target) => ({
    ...(inProject && !supportsProjectScope(host) ? {} : applyFeatures(target, [], dryRun)),
    notes: describeOtherInstalls(target),
  }));
}

/** Entries may have been left in a file that the host has since stopped reading. */
function findPreviousFeatures(target: Target): Feature[] {
  const installed = readInstalledFeatures(target);
  if (installed.length > 0) return installed;
  const strays = planStrayRemoval(target).flatMap(({ entries }) => entries.map(({ was }) => was));
  return parseHookFeatures(strays.join("\n"), target.host.name) ?? [];
}

function describeOtherInstalls({ host, project }: Target): string[] {
  try {
    return listTargets(host)
      .filter((other) => other.project !== project && readInstalledFeatures(other).length > 0)
      .map(
        (other) =>
          `Still installed for ${other.project ?? "the user"}; to remove: ${formatTargetCommand("uninstall", other)}`,
      );
  } catch {
    // An unreadable file of another target must not fail this uninstall.
    return [];
  }
}

function runForTarget(
  host: Host,
  inProject: boolean,
  action: (target: Target) => Partial<InstallResult>,
): InstallResult {
  const names = { host: host.name, displayName: host.displayName };
  const emptyResult = { ...names, changed: 0, files: [], active: [], inactive: [], notes: [], warnings: [] };
  try {
    const target = resolveTarget(host, inProject);
    return { ...emptyResult, project: target.project, ...action(target) };
  } catch (error) {
    return { ...emptyResult, refused: getErrorMessage(error) };
  }
}

function applyFeatures(target: Target, features: Feature[], dryRun: boolean): Pick<InstallResult, "changed" | "files"> {
  const changes = [...planChanges(target, features), ...planStrayRemoval(target)];
  const files = changes
    .filter(({ before, after }) => before.text !== after)
    .map((change) => describeChange(change, dryRun));
  if (!dryRun) {
    commitChanges(changes);
    if (files.length > 0) clearActivity(target.host.name);
    updateManifest(target, features.length > 0 && findDropInFile(target.host.name) !== undefined);
  }
  return { changed: files.reduce((sum, { entries }) => sum + entries, 0), files };
}

function describeChange({ before, after, entries, delegate }: Change, withDiff: boolean): FileResult {
  const { path, text } = before;
  return {
    path,
    action: text === undefined ? "created" : after === undefined ? "deleted" : "updated",
    entries: entries.length,
    through: delegate?.program,
    diff: withDiff ? Bun.diff.createPatch(text ?? "", after ?? "", { oldFileName: path }) : undefined,
  };
}

function getInactiveReason(target: Target, feature: Feature): string {
  const { host } = target;
  if (!host.features.includes(feature)) return `not available for ${host.displayName}`;
  const optInNotice = feature === "compact" && host.compaction.optIn;
  return `turn on with: ${formatTargetCommand("install", target)} ${formatFeatureFlag(host, feature)}${optInNotice ? `\n${optInNotice}` : ""}`;
}
