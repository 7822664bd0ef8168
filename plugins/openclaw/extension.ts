// Runs inside OpenClaw.

import { createEventSender, ignoreErrors } from "../../src/host/families/extension-runtime.ts";
import type { HookReply, Installation } from "../../src/host/families/extension-types.ts";

declare const INSTALLATION: Installation;

interface HookEvent {
  prompt?: string;
  messages?: { role: string; usage?: { input: number; output: number; cacheRead: number; cacheWrite: number } }[];
  toolName?: string;
  /** Set for the `exec` of code mode, whose input is JavaScript. */
  toolKind?: string;
  toolCallId?: string;
  params?: object;
  /** The middleware's name for `params`. */
  args?: object;
  cwd?: string;
  result?: object;
}

interface Context {
  agentId?: string;
  sessionId?: string;
  workspaceDir?: string;
}

type Handler = (event: HookEvent, context: Context) => Promise<unknown>;

interface PluginApi {
  config: unknown;
  runtime: { agent: { resolveAgentWorkspaceDir(config: unknown, agentId?: string): string } };
  on(name: string, handler: Handler, options: { timeoutMs: number }): void;
  registerAgentToolResultMiddleware(handler: Handler, options: { runtimes: string[]; matcher: string[] }): void;
}

/** The host blocks a run or a call whose handler times out, so the handler's own timeout must expire first. */
const TIMEOUT_MARGIN_SECONDS = 5;

function register(api: PluginApi): void {
  // The host loads several copies of one plugin and runs only one, which need not be the last.
  const sendEvent = createEventSender(import.meta.url);

  function forwardEvent(name: string, event: HookEvent, context: Context, extra?: object): Promise<HookReply> {
    const { toolName: tool, toolCallId: callId, params, args, prompt } = event;
    const cwd =
      context.workspaceDir ?? event.cwd ?? api.runtime.agent.resolveAgentWorkspaceDir(api.config, context.agentId);
    const payload = { session: context.sessionId, cwd, tool, callId, input: params ?? args, prompt, ...extra };
    return sendEvent(name, payload, tool);
  }

  const findRegistration = (name: string) => INSTALLATION.registrations.find(({ event }) => event === name);

  function addHandler(name: string, handler: Handler): void {
    const registration = findRegistration(name);
    if (!registration) return;
    api.on(name, ignoreErrors(handler), { timeoutMs: 1000 * (registration.timeoutSeconds + TIMEOUT_MARGIN_SECONDS) });
  }

  for (const name of ["before_agent_run", "after_tool_call"]) {
    addHandler(name, async (event, context) => void (await forwardEvent(name, event, context)));
  }
  addHandler("agent_end", async (event, context) => {
    await forwardEvent("agent_end", event, context, { tokens: countTurnTokens(event.messages ?? []) });
  });
  addHandler("before_tool_call", async (event, context) => {
    if (event.toolKind === "code_mode_exec") return undefined;
    const { deny } = await forwardEvent("before_tool_call", event, context);
    return typeof deny === "string" ? { block: true, blockReason: deny } : undefined;
  });

  // Any middleware makes the host truncate long results, so there is none unless compaction is installed.
  if (!findRegistration("tool_result")) return;
  const replaceOutput: Handler = async (event, context) => {
    const { result } = event;
    const { output: text } = await forwardEvent("tool_result", event, context, { result });
    return typeof text === "string" ? { result: { ...result, content: [{ type: "text", text }] } } : undefined;
  };
  api.registerAgentToolResultMiddleware(ignoreErrors(replaceOutput), { runtimes: ["openclaw"], matcher: ["exec"] });
}

function countTurnTokens(messages: NonNullable<HookEvent["messages"]>): { input: number; output: number } {
  const tokens = { input: 0, output: 0 };
  for (const { usage } of messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1)) {
    tokens.input += usage ? usage.input + usage.cacheRead + usage.cacheWrite : 0;
    tokens.output += usage?.output ?? 0;
  }
  return tokens;
}

export default { id: "pith", name: "pith", register };
