import type { HostEvent } from "../host/contract/index.ts";
import { getCallKey } from "./call.ts";
import { connectWhenReady, UnavailableError } from "./neovim/connection.ts";
import { callLua } from "./neovim/remote.ts";
import { isOwnSocket } from "./neovim/sockets.ts";
import { clearSessionAddresses } from "./session-addresses.ts";
import type { Settings } from "./settings.ts";

/** A post event closes its call's preview. Hosts report no rejection, so any other event closes all of them. */
export async function closePreviews(event: HostEvent, addresses: string[], { busyMs }: Settings): Promise<void> {
  const key = event.type === "post-tool" ? getCallKey(event) : { session: event.session };
  const hasPreviews = await Promise.all(
    addresses.filter(isOwnSocket).map((address) => closePreviewsAt(address, key, busyMs)),
  );
  // Within a turn, another call's hook may be opening a preview right now.
  if (event.type !== "post-tool" && !hasPreviews.includes(true)) clearSessionAddresses(event.session);
}

/** Returns whether the conversation may still have previews in the Neovim at `address`. */
async function closePreviewsAt(address: string, key: object, busyMs: number): Promise<boolean> {
  try {
    using connection = await connectWhenReady(address, busyMs);
    return await callLua<boolean>(connection, "complete", key);
  } catch (error) {
    if (error instanceof UnavailableError) return !error.isDead;
    throw error;
  }
}
