import type { EventOf } from "../host/contract/index.ts";
import { listEditedPaths } from "./proposal/edits.ts";

/** Matches a post-tool event to its preview: by `id` or, if the host sends none, by `subjects` (paths or a command hash). */
export interface CallKey {
  session: string;
  id?: string;
  subjects: string[];
}

export function getCallKey({ session, callId, edits, shell, cwd }: EventOf<"pre-tool" | "post-tool">): CallKey {
  const subjects = edits?.length ? listEditedPaths(edits, cwd) : shell ? [Bun.hash(shell.command).toString(36)] : [];
  return { session, id: callId, subjects };
}
