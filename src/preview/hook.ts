import type { EventOf, HookResult, Host, HostEvent } from "../host/contract/index.ts";
import { loadSettings } from "../settings/load.ts";
import { findAddresses } from "./neovim/sockets.ts";
import { readSessionAddresses } from "./session-addresses.ts";
import section from "./settings.ts";

/** Most events concern no Neovim, and end here before any more code is loaded. */
export async function handleEvent(event: HostEvent, host: Host): Promise<HookResult> {
  if (event.type === "pre-tool") return await handlePreTool(event, host);
  const addresses = readSessionAddresses(event.session);
  if (addresses.length > 0) {
    await (await import("./close.ts")).closePreviews(event, addresses, loadSettings(section).values);
  }
  if (event.type === "turn-start") await handleTurnStart(event.cwd, host);
  return {};
}

async function handlePreTool(event: EventOf<"pre-tool">, host: Host): Promise<HookResult> {
  if (!event.edits?.length && !mayChangeFiles(event.shell?.command ?? "")) return {};
  const settings = loadSettings(section).values;
  const addresses = findAddresses(settings.socket);
  if (!addresses) return {};
  const decision = await (await import("./open.ts")).openPreview(event, host, addresses, settings);
  return decision ? { decision } : {};
}

async function handleTurnStart(cwd: string, host: Host): Promise<void> {
  const settings = loadSettings(section);
  const addresses = findAddresses(settings.values.socket);
  if (addresses) await (await import("./register.ts")).registerWithNeovim(cwd, host, addresses, settings);
}

/** A prefilter, so that most commands do not load the shell parser. */
export function mayChangeFiles(command: string): boolean {
  return /\b(rm|rmdir|unlink|mv|cp|tee|touch|truncate|g?sed|perl)\b|>(?!&\d|\s*\/dev\/)/.test(command);
}
