import type { Decision, ProposedCall } from "../host/contract/index.ts";
import { type Connection, ignoreUnavailable, UnavailableError } from "./neovim/connection.ts";
import { callLua } from "./neovim/remote.ts";
import type { Settings } from "./settings.ts";

/** The notification that ends a review. "closed" is the user's action, and "interrupted" is pith's own. */
interface Verdict {
  kind: "accept" | "reject" | "closed" | "interrupted";
  reason?: string;
}

/** Returns the `gate` setting if the host would honour it for this call. Shell commands are never held. */
export function resolveGate({ edits, decisions = [] }: ProposedCall, { gate }: Settings): Settings["gate"] {
  return edits?.length && decisions.includes(gate === "ask" ? "ask" : "deny") ? gate : "host";
}

/** Returns the decision for an edit whose review ended without a verdict: the host must not apply it unseen. */
export function buildUnreviewedDecision({ decisions = [] }: ProposedCall, cause: string): Decision {
  return decisions.includes("ask")
    ? { kind: "ask", reason: `This edit was not reviewed: ${cause}.` }
    : {
        kind: "deny",
        reason: `This edit needs the user's review and was not applied: ${cause}. Ask the user before you retry.`,
      };
}

/** Waits up to `reviewSeconds` for the user's verdict. Throws `UnavailableError` if Neovim exits first. */
export async function waitForVerdict(
  connection: Connection,
  channel: number,
  call: ProposedCall,
  { reviewSeconds }: Settings,
): Promise<Decision | undefined> {
  try {
    return convertVerdict((await connection.waitForNotification(reviewSeconds * 1000)) as Verdict, call);
  } catch (error) {
    if (!(error instanceof UnavailableError) || error.isDead) throw error;
    const decision = buildUnreviewedDecision(call, `the review in Neovim timed out after ${reviewSeconds} s`);
    await callLua(connection, "release", { channel, isRejected: decision.kind === "deny" }).catch(ignoreUnavailable);
    return decision;
  }
}

function convertVerdict({ kind, reason = "" }: Verdict, call: ProposedCall): Decision | undefined {
  switch (kind) {
    case "accept":
      return call.decisions?.includes("allow")
        ? { kind: "allow", reason: "The user accepted this edit in Neovim." }
        : undefined;
    case "reject":
      return {
        kind: "deny",
        reason: `The user rejected this edit in Neovim${reason.trim() ? `: ${reason.trim()}` : "."}`,
      };
    case "closed":
      return { kind: "deny", reason: "The user rejected this edit by closing its review in Neovim." };
    default:
      return buildUnreviewedDecision(call, "the review in Neovim was interrupted");
  }
}
