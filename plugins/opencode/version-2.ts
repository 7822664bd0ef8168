// Runs inside OpenCode 2. It reports events under the names that version 1 has for them.

import { buildToolMessage, joinText } from "../../src/host/families/extension-pruning.ts";
import { ignoreErrors } from "../../src/host/families/extension-runtime.ts";
import { createHistoryEditor, type EditableMessage } from "../../src/host/families/extension-stub-store.ts";
import type { ContentBlock } from "../../src/host/families/extension-types.ts";
import { buildHostCall, SessionTracker, type Usage } from "./sessions.ts";

interface ToolEvent {
  tool: string;
  sessionID: string;
  id: string;
  input: unknown;
  /** Absent if the call failed. */
  result?: { content?: ContentBlock[]; metadata?: object };
}

interface RequestBlock extends ContentBlock {
  id: string;
  name: string;
  input?: unknown;
  result?: { type: string; value: unknown };
}

interface SessionEvent {
  sessionID: string;
  prompt: { text: string };
  model: { id: string; providerID: string };
  messages: { role: string; content: RequestBlock[] }[];
}

interface PluginContext {
  location: { directory: string };
  tool?: { hook?(name: string, handler: (event: ToolEvent) => Promise<void>): Promise<unknown> };
  session: {
    hook(name: string, handler: (event: SessionEvent) => Promise<void>): Promise<unknown>;
    get(input: { sessionID: string }): Promise<{ parentID?: string; tokens: Usage }>;
  };
  event: {
    subscribe(): AsyncIterable<{ type: string; data: { sessionID: string } }>;
  };
}

/** The tool that runs the model's script, whose own calls have the same call id. */
const SCRIPT_TOOL = "execute";

/** Returns the function that the host calls when it unloads the plugin. */
export async function registerVersion2Hooks(context: PluginContext): Promise<(() => Promise<void>) | undefined> {
  // Version 1 calls this function too, without tool hooks.
  if (!context.tool?.hook) return undefined;
  const sessions = new SessionTracker(context.location.directory);
  const scriptCallIds = new Set<string>();
  const buildInput = ({ tool, id, input }: ToolEvent): object => ({ tool, callID: id, args: input });

  await context.tool.hook("execute.before", async (event) => {
    const { tool, sessionID, id } = event;
    if (tool === SCRIPT_TOOL) scriptCallIds.add(id);
    const payload = { input: buildInput(event) };
    const { deny } = await sessions.sendEvent("tool.execute.before", sessionID, payload, tool);
    if (typeof deny !== "string") return;
    await sessions.enqueueEvent("tool.execute.error", sessionID, payload, tool);
    throw new Error(deny);
  });
  await context.tool.hook(
    "execute.after",
    ignoreErrors(async (event) => {
      const { tool, sessionID, id, result } = event;
      if (tool === SCRIPT_TOOL) scriptCallIds.delete(id);
      // A script must get the exact result of its call.
      const output = result && !scriptCallIds.has(id) && { content: result.content, metadata: result.metadata };
      const name = output ? "tool.execute.after" : "tool.execute.error";
      const reply = await sessions.sendEvent(
        name,
        sessionID,
        { input: buildInput(event), ...(output && { output }) },
        tool,
      );
      if (typeof reply.output === "string")
        event.result = { ...result, content: [{ type: "text", text: reply.output }] };
    }),
  );
  await registerTurnHooks(context, sessions);
  await registerPruningHooks(context);
  return ignoreErrors(() => sessions.endSessions());
}

async function registerTurnHooks({ session, event }: PluginContext, sessions: SessionTracker): Promise<void> {
  /** By session, its total usage when its last turn ended. */
  const previousTotals = new Map<string, Usage>();
  const endTurn = ignoreErrors(async ({ sessionID }: { sessionID: string }) => {
    const previous = previousTotals.get(sessionID);
    if (!previous) return;
    const { tokens } = await session.get({ sessionID });
    previousTotals.set(sessionID, tokens);
    sessions.recordUsage(sessionID, crypto.randomUUID(), subtractUsage(tokens, previous));
    await sessions.endTurn(sessionID);
  });
  await session.hook(
    "prompt",
    ignoreErrors(async ({ sessionID, prompt }) => {
      const { parentID, tokens } = await session.get({ sessionID });
      if (!previousTotals.has(sessionID)) previousTotals.set(sessionID, tokens);
      if (parentID) sessions.parentIds.set(sessionID, parentID);
      // The host can create a session before it loads the plugin.
      else if (!sessions.hasStartedTurn(sessionID)) await sessions.enqueueEvent("session.created", sessionID);
      await sessions.startTurn(sessionID, [prompt]);
    }),
  );
  // The host awaits this hook. After the later event, `opencode run` can terminate pith before it has recorded the turn.
  await session.hook("experimental.idle", endTurn);
  // That hook does not run after a failure or an interruption.
  void ignoreErrors(async () => {
    for await (const { type, data } of event.subscribe()) {
      if (type === "session.execution.failed" || type === "session.execution.interrupted") await endTurn(data);
    }
  })();
}

function subtractUsage(total: Usage, previous: Usage): Usage {
  return {
    input: total.input - previous.input,
    output: total.output - previous.output,
    reasoning: total.reasoning - previous.reasoning,
    cache: { read: total.cache.read - previous.cache.read, write: total.cache.write - previous.cache.write },
  };
}

async function registerPruningHooks({ location, session }: PluginContext): Promise<void> {
  const editHistory = createHistoryEditor(location.directory);
  if (!editHistory) return;
  const requestTimes = new Map<string, number>();
  // Summaries and cache warming need the same stubs, or they would miss the prompt cache.
  for (const name of ["context", "compaction", "generate"]) {
    await session.hook(
      name,
      ignoreErrors(async ({ sessionID, model, messages }) => {
        const idleSeconds = (Date.now() - (requestTimes.get(sessionID) ?? Date.now())) / 1000;
        requestTimes.set(sessionID, Date.now());
        const canDropThinking = model.providerID === "anthropic";
        const request = { session: sessionID, cwd: location.directory, model: model.id, canDropThinking, idleSeconds };
        await editHistory({ ...request, messages: messages.flatMap(convertRequestMessage) }, name === "context");
      }),
    );
  }
}

function convertRequestMessage({ role, content }: SessionEvent["messages"][number]): EditableMessage[] {
  if (role !== "tool") {
    const calls = content
      .filter(({ type }) => type === "tool-call")
      .map(({ id, name, input }) => buildHostCall(id, name, input));
    return [{ role, text: joinText(content.filter(({ type }) => type === "text")), calls }];
  }
  return content.map((block, index) => {
    const { type, value } = block.result ?? {};
    if (type !== "text" && type !== "content")
      return { role, id: block.id, text: JSON.stringify(value) ?? "", protected: true };
    const blocks = type === "text" ? [{ type, text: value as string }] : (value as ContentBlock[]);
    const status = /(?:^|\n)(?:Exited with code (\d+)|Timed out before completion|Killed by \w+)$/.exec(
      joinText(blocks).slice(-100),
    );
    return {
      ...buildToolMessage(block.id, blocks, status ? Number(status[1] ?? 1) : undefined),
      replace(text: string): void {
        content[index] = { ...block, result: { type: "text", value: text } };
      },
    };
  });
}
