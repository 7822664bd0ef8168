import { recordActivity } from "../host/activity.ts";
import { getBinaryPath } from "../host/binary.ts";
import type { Feature, HookCall, HookResult, Host, HostEvent } from "../host/contract/index.ts";
import { loadHost } from "../host/load.ts";
import { STDOUT, writeAll } from "../system/io.ts";
import { isPaused } from "../system/pause.ts";
import { applyEffects } from "./effects.ts";
import { readPayload } from "./payload.ts";

type Handler = (event: HostEvent, host: Host) => Promise<HookResult>;

/** Pruning has no handler: a host's extension calls `pith prune-json`. */
const HANDLERS: Partial<Record<Feature, () => Promise<{ handleEvent: Handler }>>> = {
  compact: () => import("./compact.ts"),
  turns: () => import("../turns/hook.ts"),
  preview: () => import("../preview/hook.ts"),
};

/**
 * `pith hook <host> [event] [--with feature,…]`: payload in, reply out. It always exits 0 and never writes to stderr,
 * because hosts take either as a reason to block the tool or to show the model something.
 */
export async function runHook([name = "", ...args]: string[]): Promise<never> {
  try {
    const payload = readPayload();
    const host = await loadHost(name);
    const call = parseCall(args);
    const event = host.read(payload, call);
    const reply = applyEffects(host.reply(event ? await runFeatures(event, host, call.features) : {}, payload, call));
    if (reply !== undefined) writeAll(STDOUT, JSON.stringify(reply));
    if (event) await recordEvent(host, event, call.features);
    // Hooks run outside the sandbox whose calls could only be counted in the temp directory.
    if (event && !event.type.endsWith("-tool")) (await import("../stats/spools.ts")).syncSpoolFiles();
  } catch (error) {
    await reportFault(name, error);
  }
  process.exit(0);
}

async function recordEvent(host: Host, event: HostEvent, features: Feature[]): Promise<void> {
  if (event.type === "post-tool" && event.unrecognized) await reportFault(host.name, event.unrecognized);
  const { route } = host.compaction;
  // On Windows an in-shell host has only its fallback hook.
  const usesResults = route === "after" || (route === "in-shell" && process.platform === "win32");
  const isOutput =
    event.type === "post-tool"
      ? usesResults && event.shell?.result
      : route === "rewrite" && "shell" in event && event.shell;
  // Tool events are the frequent ones, so with compaction on only the evidence that doctor needs is recorded.
  if (!event.type.endsWith("-tool") || !features.includes("compact")) await recordActivity(host, "event");
  if (isOutput) await recordActivity(host, "output");
}

function parseCall(args: string[]): HookCall {
  const flagIndex = args.indexOf("--with");
  const names = flagIndex < 0 ? ["compact"] : (args[flagIndex + 1] ?? "").split(",");
  return {
    event: flagIndex === 0 ? undefined : args[0],
    features: (Object.keys(HANDLERS) as Feature[]).filter((feature) => names.includes(feature)),
    get binary() {
      return getBinaryPath();
    },
  };
}

/** One feature's fault does not stop the others. */
async function runFeatures(event: HostEvent, host: Host, features: Feature[]): Promise<HookResult> {
  const result: HookResult = {};
  for (const feature of features) {
    if (feature === "compact" && !("shell" in event && event.shell) && !("mcp" in event && event.mcp)) continue;
    if (feature === "compact" && isPaused()) continue;
    try {
      Object.assign(result, await (await HANDLERS[feature]?.())?.handleEvent(event, host));
    } catch (error) {
      await reportFault(host.name, error);
    }
  }
  return result;
}

async function reportFault(host: string, error: unknown): Promise<void> {
  (await import("../store/faults.ts")).logFault(host, error);
}
