// Runs inside pi.

import { createEventSender, ignoreErrors } from "../../src/host/families/extension-runtime.ts";
import type { HookReply } from "../../src/host/families/extension-types.ts";
import { type PruningApi, registerPruning } from "./pruning.ts";

interface PiEvent {
  type: string;
  prompt?: string;
  toolName?: string;
  toolCallId?: string;
  input?: object;
  details?: unknown;
}

interface Context {
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  cwd: string;
  hasUI: boolean;
  ui: { confirm(title: string, message: string): Promise<boolean> };
}

type Handler = (event: PiEvent, context: Context) => Promise<unknown>;

export default function registerExtension(pi: PruningApi & { on(name: string, handler: Handler): void }): void {
  registerPruning(pi);
  const sendEvent = createEventSender("");
  const addHandler = (name: string, handler: Handler): void => pi.on(name, ignoreErrors(handler));
  const forwardEvent = (event: PiEvent, { sessionManager, cwd, hasUI }: Context): Promise<HookReply> => {
    const context = { session: sessionManager.getSessionId(), transcript: sessionManager.getSessionFile(), cwd, hasUI };
    return sendEvent(event.type, { ...event, ...context }, event.toolName);
  };
  /** The calls that have no result yet. */
  const pendingCalls = new Map<string | undefined, PiEvent>();

  for (const name of ["session_start", "before_agent_start", "agent_settled", "session_shutdown"]) {
    addHandler(name, async ({ type, prompt }, context) => void (await forwardEvent({ type, prompt }, context)));
  }
  addHandler("tool_call", async (event, context) => {
    pendingCalls.set(event.toolCallId, event);
    const { deny, ask } = await forwardEvent(event, context);
    if (typeof deny === "string") return { block: true, reason: deny };
    const isDeclined = typeof ask === "string" && !(await context.ui.confirm("Apply this edit?", ask));
    return isDeclined ? { block: true, reason: "The user declined this edit." } : undefined;
  });
  addHandler("tool_result", async ({ details: _details, ...event }, context) => {
    if (!pendingCalls.delete(event.toolCallId)) return undefined;
    const { output } = await forwardEvent(event, context);
    return typeof output === "string" ? { content: [{ type: "text", text: output }] } : undefined;
  });
  // A blocked call has no result.
  addHandler("tool_execution_end", async ({ type, toolCallId }, context) => {
    const call = pendingCalls.get(toolCallId);
    if (pendingCalls.delete(toolCallId)) await forwardEvent({ ...call, type }, context);
  });
}
