import { isRawRequested } from "../compact/settings.ts";
import type { Feature, Host } from "../host/contract/index.ts";
import { chooseFeatures, formatFeatureFlag } from "../host/features.ts";
import { getPluginsDirectory, isHostName, listDropInNames, listHostNames, loadHost } from "../host/load.ts";
import { formatTargetCommand, isHostPresent, listTargets, resolveTarget } from "../host/target.ts";
import { loadRules } from "../rules/load.ts";
import { findSettingsProblems } from "../settings/check.ts";
import { type Fault, readFaults } from "../store/faults.ts";
import { getErrorMessage } from "../system/errors.ts";
import type { Finding } from "../system/finding.ts";
import { isPaused } from "../system/pause.ts";
import { diagnoseActivity } from "./activity.ts";
import { diagnoseTarget, type TargetDiagnosis } from "./target.ts";

export interface HostReport {
  host: string;
  status: Finding["status"];
  found: boolean;
  features: Feature[];
  /** The repair command of its most severe finding that has one. */
  repair?: string;
  findings: Finding[];
}

export interface Report {
  status: Finding["status"];
  hosts: HostReport[];
  /** About settings, rules, plugins and features, whatever the host. */
  findings: Finding[];
}

const STATUSES_BY_SEVERITY = ["broken", "warn", "ok", "disabled"] as const;
const RECENT_HOURS = 24;
const MAX_FAULTS_SHOWN = 5;

const FEATURE_DOCTORS: Partial<Record<Feature, () => Promise<{ diagnoseFeature(cwd: string): Promise<Finding[]> }>>> = {
  preview: () => import("../preview/doctor.ts"),
  turns: () => import("../turns/doctor.ts"),
};

/** Checks the named hosts, or all of them. */
export async function runDoctor(requestedNames: string[], cwd: string): Promise<Report> {
  const known = listHostNames();
  // A mistyped name is an error, and not a broken host.
  for (const name of requestedNames) if (!known.includes(name)) await loadHost(name);

  const faults = readFaults().filter(({ time }) => time > Date.now() - RECENT_HOURS * 3_600_000);
  const names = requestedNames.length > 0 ? [...new Set(requestedNames)] : known;
  const hosts = await Promise.all(names.map((name) => diagnoseHost(name, faults)));
  const findings = [
    ...(await findConfigProblems(cwd)).map((message): Finding => ({ status: "warn", message })),
    ...(await diagnoseFeatures(new Set(hosts.flatMap(({ features }) => features)), cwd)),
    ...describeFaults(faults.filter(({ source }) => !known.includes(source))),
  ];
  return { status: getWorstStatus([...hosts, ...findings]), hosts, findings };
}

async function diagnoseHost(name: string, faults: Fault[]): Promise<HostReport> {
  const report: HostReport = { host: name, status: "disabled", found: false, features: [], findings: [] };
  try {
    const host = await loadHost(name);
    report.found = isHostPresent(host);
    const setups = await Promise.all(listTargets(host).map(diagnoseTarget));
    report.features = [...new Set(setups.flatMap(({ features }) => features))];
    report.findings = setups
      .flatMap(({ findings }) => findings)
      .concat(describeScopes(host, setups), diagnoseActivity(host, report.features));
  } catch (error) {
    report.findings = [{ status: "broken", message: getErrorMessage(error) }];
  }
  report.findings.push(...describeFaults(faults.filter(({ source }) => source === name)));
  report.status = getWorstStatus(report.findings);
  const sorted = STATUSES_BY_SEVERITY.flatMap((status) =>
    report.findings.filter((finding) => finding.status === status),
  );
  report.repair = sorted.find(({ repair }) => repair)?.repair;
  return report;
}

function describeScopes(host: Host, [user, project]: TargetDiagnosis[]): Finding[] {
  if (!user?.features.length && !project?.features.length) {
    const isOptIn = chooseFeatures(host, [], { with: [], without: [], rewrite: false }).length === 0;
    const flag = isOptIn
      ? ` ${formatFeatureFlag(host, host.features.findLast((feature) => feature !== "prune") ?? "compact")}`
      : "";
    return [{ status: "disabled", message: "not installed", repair: `pith install ${host.name}${flag}` }];
  }
  const duplicateFeatures = user?.features.filter((feature) => project?.features.includes(feature)) ?? [];
  if (duplicateFeatures.length === 0) return [];
  const message = `installed for both the user and this project, so the host may run it twice: ${duplicateFeatures.join(", ")}`;
  return [{ status: "warn", message, repair: formatTargetCommand("uninstall", resolveTarget(host, true)) }];
}

async function findConfigProblems(cwd: string): Promise<string[]> {
  const invalidNames = listDropInNames().filter((name) => !isHostName(name));
  return [
    ...(isRawRequested() ? ["PITH_RAW is set, so a host started from this shell gets no compaction"] : []),
    ...(isPaused() ? ['compaction and pruning are paused; "pith resume" turns them back on'] : []),
    ...(await findSettingsProblems(cwd)),
    ...loadRules(cwd).problems,
    ...invalidNames.map(
      (name) => `${getPluginsDirectory()}: "${name}" is not loaded; name it with a-z, 0-9 and hyphens`,
    ),
  ];
}

async function diagnoseFeatures(features: Set<Feature>, cwd: string): Promise<Finding[]> {
  const findings = [...features].map(async (feature): Promise<Finding[]> => {
    try {
      return (await (await FEATURE_DOCTORS[feature]?.())?.diagnoseFeature(cwd)) ?? [];
    } catch (error) {
      return [{ status: "broken", message: `${feature}: ${getErrorMessage(error)}` }];
    }
  });
  return (await Promise.all(findings)).flat();
}

/** Each distinct fault once, the latest first. */
function describeFaults(faults: Fault[]): Finding[] {
  const groups = Map.groupBy(faults.toReversed(), ({ source, message }) => `${source}: ${message}`);
  return [...groups].slice(0, MAX_FAULTS_SHOWN).map(([text, { length }]) => ({
    status: "warn",
    message: `${length} ${length === 1 ? "fault" : "faults"} in the last ${RECENT_HOURS} hours in ${text}`,
  }));
}

function getWorstStatus(findings: Pick<Finding, "status">[]): Finding["status"] {
  return STATUSES_BY_SEVERITY.find((status) => findings.some((finding) => finding.status === status)) ?? "disabled";
}
