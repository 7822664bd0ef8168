import { getBinaryPath } from "../host/binary.ts";
import type { Feature } from "../host/contract/index.ts";
import type { Change } from "../host/edit/commit.ts";
import { readSnapshot, runWithPathContext } from "../host/edit/snapshot.ts";
import { planChanges, readInstalledEntries, readInstalledFeatures } from "../host/plan.ts";
import { extractBinaryPaths, extractHookCommands } from "../host/recognize.ts";
import { buildHostSetup, formatTargetCommand, listExistingFiles, type Target } from "../host/target.ts";
import { getErrorMessage } from "../system/errors.ts";
import type { Finding } from "../system/finding.ts";
import { fs } from "../system/fs.ts";
import { findCompactors, findStrayHooks } from "./conflicts.ts";
import { checkSamples } from "./sample.ts";

export interface TargetDiagnosis {
  features: Feature[];
  findings: Finding[];
}

/** Checks one setup of a host: the user's, or the project's. */
export async function diagnoseTarget(target: Target): Promise<TargetDiagnosis> {
  const unreadable = listExistingFiles(target).flatMap(({ path }) =>
    captureErrorMessage(() => runWithPathContext(path, () => readSnapshot(path))),
  );
  if (unreadable.length > 0) {
    const message = (cause: string): string => `cannot tell whether pith is installed: ${cause}`;
    return { features: [], findings: unreadable.map((cause) => ({ status: "warn", message: message(cause) })) };
  }

  const features = readInstalledFeatures(target);
  const repair = formatTargetCommand("install", target);
  if (features.length === 0) return { features, findings: findStrayHooks(target, repair) };

  const faults = findMissingBinary(target, repair) ?? findDrift(target, features, repair);
  const scopeLabel = target.project ? `in ${target.project}` : "for the user";
  const installed: Finding = { status: "ok", message: `installed ${scopeLabel}: ${features.join(", ")}` };
  const warnings = (buildHostSetup(target, features).warnings ?? []).map(
    (message): Finding => ({ status: "warn", message }),
  );
  const checked = faults.length > 0 ? faults : [installed, ...(await checkSamples(target, features))];
  return {
    features,
    findings: [...checked, ...warnings, ...findStrayHooks(target, repair), ...findCompactors(target)],
  };
}

function captureErrorMessage(step: () => void): string[] {
  try {
    step();
    return [];
  } catch (error) {
    return [getErrorMessage(error)];
  }
}

function findMissingBinary(target: Target, repair: string): Finding[] | undefined {
  for (const entry of readInstalledEntries(target)) {
    const binary = extractBinaryPaths(extractHookCommands(entry)[0] ?? entry)[0];
    if (binary === undefined || binary === getBinaryPath()) continue;
    const problem = !fs.existsSync(binary) ? "does not exist" : !Bun.which(binary) && "is not executable";
    if (problem) return [{ status: "broken", message: `the hook calls ${binary}, which ${problem}`, repair }];
  }
  return undefined;
}

/** Reports each file that a new install would change. */
function findDrift(target: Target, features: Feature[], repair: string): Finding[] {
  return planChanges(target, features)
    .filter(({ before, after }) => before.text !== after)
    .map((change) => ({ ...describeDrift(change), repair }));
}

function describeDrift({ before: { path, text }, entries }: Change): Finding {
  if (text === undefined) return { status: "broken", message: `${path} is missing` };
  const missing = entries.filter(({ was }) => was === undefined).map(({ name }) => name);
  if (missing.length > 0) return { status: "broken", message: `${path} lacks pith's ${missing.join(", ")}` };

  const [{ was = "", is = "" } = {}] = entries;
  const [installed, expected] = [was, is].map((entry) => extractHookCommands(entry)[0] ?? extractBinaryPaths(entry)[0]);
  const detail =
    installed && expected && installed !== expected ? `\ninstalled: ${installed}\nexpected:  ${expected}` : "";
  return { status: "warn", message: `${path} differs from what this pith would install${detail}` };
}
