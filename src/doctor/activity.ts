import { readLatestActivity } from "../host/activity-files.ts";
import type { Feature, Host } from "../host/contract/index.ts";
import { findHostVersion } from "../host/version.ts";
import type { Finding } from "../system/finding.ts";
import { formatAge } from "../system/terminal.ts";

/** A sample tests only pith's side, so `ok` needs a call that the host itself made. */
export function diagnoseActivity(host: Host, features: Feature[]): Finding[] {
  if (features.length === 0) return [];
  if (host.compaction.route === "instructions") {
    return [{ status: "warn", message: "pith cannot tell whether the agent follows the instructions" }];
  }
  const version = findHostVersion(host);
  return [describeActivity(host, features, version), ...describeVersion(host, version)];
}

function describeActivity({ name, displayName }: Host, features: Feature[], version: string | undefined): Finding {
  const compacts = features.includes("compact");
  const subject = compacts ? "a shell command" : "an event";
  const nextStep = `restart it, ${compacts ? "let it run a shell command" : "send it a prompt"}, and run pith doctor again`;
  const activity = readLatestActivity(name, compacts ? "output" : "event");
  if (!activity) {
    const message =
      compacts && readLatestActivity(name, "event")
        ? `${displayName} calls the hook, but none of its shell commands has reached pith. If it has run one, compaction is not working`
        : `${displayName} has not called pith since the install: ${nextStep}`;
    return { status: "warn", message };
  }
  const age = formatAge(Date.now() - activity.time);
  if (version && activity.hostVersion && version !== activity.hostVersion) {
    const message = `the last call, ${age} ago, came from version ${activity.hostVersion}, and none from ${version}: ${nextStep}`;
    return { status: "warn", message };
  }
  return { status: "ok", message: `${displayName} passed ${subject} to pith about ${age} ago` };
}

function describeVersion(host: Host, version: string | undefined): Finding[] {
  if (!host.tested || !version) return [];
  const tested =
    host.alsoTested?.find((each) => Number.parseInt(each, 10) === Number.parseInt(version, 10)) ?? host.tested;
  if (version === tested) return [{ status: "ok", message: `version ${version} is the tested one` }];
  const hasOtherMajor = Number.parseInt(version, 10) > Number.parseInt(tested, 10);
  return [
    {
      status: hasOtherMajor ? "warn" : "ok",
      message: `version ${version} is installed; pith is tested with ${tested}`,
    },
  ];
}
