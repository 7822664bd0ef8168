import type { Host } from "../host/contract/index.ts";
import type { LoadedSettings } from "../settings/load.ts";
import { ignoreUnavailable } from "./neovim/connection.ts";
import { findNeovim } from "./neovim/find.ts";
import { callLua } from "./neovim/remote.ts";
import type { Addresses } from "./neovim/sockets.ts";
import type { Settings } from "./settings.ts";

/** Loads the Lua into the project's Neovim, so that `:PithToggle` and `:checkhealth pith` exist before any edit. */
export async function registerWithNeovim(
  cwd: string,
  host: Host,
  addresses: Addresses,
  { values: { busyMs, layout, gate, keys }, problems }: LoadedSettings<Settings>,
): Promise<void> {
  const neovim = await findNeovim(addresses, cwd, [], busyMs).catch(ignoreUnavailable);
  using connection = neovim?.connection;
  if (!neovim?.isSupported || !connection) return;
  await callLua(connection, "register", { host: host.displayName, cwd, layout, gate, keys, problems }).catch(
    ignoreUnavailable,
  );
}
