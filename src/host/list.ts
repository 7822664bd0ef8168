import { getErrorMessage } from "../system/errors.ts";
import { printWarning } from "../system/io.ts";
import type { Compaction, Feature, Host } from "./contract/index.ts";
import { findDropInFile, listHostNames, loadHost } from "./load.ts";
import { readInstalledFeatures } from "./plan.ts";
import { isHostPresent, listTargets } from "./target.ts";

/** A row of `pith hosts`. */
export interface HostSummary {
  name: string;
  displayName?: string;
  /** The user's file that provides the host. */
  dropIn?: string;
  found: boolean;
  installed: { user: Feature[]; project: Feature[] };
  route?: Compaction["route"];
  optIn?: string;
  features: Feature[];
  /** The version of the real program that the tests drive. */
  tested?: string;
  /** Why the plugin or the host's files could not be read. */
  problem?: string;
}

export function summarizeHosts(): Promise<HostSummary[]> {
  return Promise.all(listHostNames().map(summarizeHost));
}

async function summarizeHost(name: string): Promise<HostSummary> {
  const installed: HostSummary["installed"] = { user: [], project: [] };
  let summary: HostSummary = { name, dropIn: findDropInFile(name), found: false, installed, features: [] };
  try {
    const host = await loadHost(name);
    const { displayName, features, tested } = host;
    const { route, optIn } = host.compaction;
    summary = { ...summary, displayName, found: isHostPresent(host), route, optIn, features, tested };
    for (const target of listTargets(host))
      installed[target.project ? "project" : "user"] = readInstalledFeatures(target);
    return summary;
  } catch (error) {
    return { ...summary, problem: getErrorMessage(error) };
  }
}

/** The hosts that are named, or else all that `byDefault` accepts. A broken plugin is fatal only if it is named. */
export async function chooseHosts(names: string[], isDefault: (host: Host) => boolean): Promise<Host[]> {
  if (names.length > 0) return Promise.all([...new Set(names)].map((name) => loadHost(name)));
  const hosts: Host[] = [];
  for (const name of listHostNames()) {
    try {
      const host = await loadHost(name);
      if (isDefault(host)) hosts.push(host);
    } catch (error) {
      printWarning(`skipped ${name}: ${getErrorMessage(error)}`);
    }
  }
  return hosts;
}
