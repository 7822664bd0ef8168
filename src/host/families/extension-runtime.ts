// Runs inside the host's process, on Node or Bun. `hookScript` puts it before each extension.

import type { Feature } from "../contract/index.ts";
import type { HookReply, Installation } from "./extension-types.ts";

declare const INSTALLATION: Installation;

type CallHook = (event: string, features: Feature[], payload: object, waitsForReview?: boolean) => Promise<HookReply>;

/**
 * Claims the installed features in `directory`, and returns whether this copy still owns a feature. The user and a
 * project may each have a copy of this file, and a feature belongs to the copy that loaded last.
 */
export function claimFeatures(directory: string): (feature: Feature) => boolean {
  const globals = globalThis as Record<symbol, Map<string, string> | undefined>;
  const owners = globals[Symbol.for("pith.owners")] ?? new Map<string, string>();
  globals[Symbol.for("pith.owners")] = owners;
  for (const feature of INSTALLATION.features) owners.set(feature + directory, import.meta.url);
  return (feature) => owners.get(feature + directory) === import.meta.url;
}

/**
 * Returns a function that runs the hook for those of its `features` that are installed. It resolves to the reply, or
 * to `{}` after any failure.
 */
export function connect(directory: string): CallHook {
  const ownsFeature = claimFeatures(directory);
  return async (event, features, payload, waitsForReview) => {
    try {
      const ownedFeatures = features.filter(ownsFeature);
      if (ownedFeatures.length === 0) return {};
      const args = [...INSTALLATION.hookArgs, event, "--with", ownedFeatures.join(",")];
      const timeoutSeconds = INSTALLATION.timeoutSeconds[waitsForReview ? "review" : "hook"];
      return JSON.parse(await runBinary(args, JSON.stringify(payload), timeoutSeconds)) ?? {};
    } catch {
      return {};
    }
  };
}

/** Returns a function that runs the hook as the adapter's event table requires for `event` and `tool`. */
export function createEventSender(
  directory: string,
): (event: string, payload: object, tool?: string) => Promise<HookReply> {
  const callHook = connect(directory);
  return async (event, payload, tool = "") => {
    const registration = INSTALLATION.registrations.find((each) => each.event === event);
    const matchesTool = (pattern: string): boolean => new RegExp(`^(?:${pattern})$`).test(tool);
    if (!registration || registration.tools?.some(matchesTool) === false) return {};
    return callHook(
      event,
      registration.features,
      payload,
      registration.timeoutSeconds > INSTALLATION.timeoutSeconds.hook,
    );
  };
}

/** Wraps an event handler, since an exception would fail the agent's tool call. */
export function ignoreErrors<Args extends unknown[], Result>(
  handler: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result | undefined> {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}

/** Resolves to the stdout of pith, or to "" if it fails. */
export async function runBinary(args: string[], input: string, timeoutSeconds: number): Promise<string> {
  const { execFile } = await import("node:child_process");
  const { BUN_OPTIONS: _options, BUN_BE_BUN: _beBun, ...env } = process.env;
  const options = {
    env,
    timeout: 1000 * timeoutSeconds,
    killSignal: "SIGKILL",
    maxBuffer: 1 << 26,
    windowsHide: true,
  } as const;
  return new Promise((resolve) => {
    const { stdin } = execFile(INSTALLATION.binary, args, options, (error, stdout) => resolve(error ? "" : stdout));
    stdin?.on("error", () => {}).end(input);
  });
}
