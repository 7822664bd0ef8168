// Runs inside OpenCode 1 and Kilo.

import { joinText } from "../../src/host/families/extension-pruning.ts";
import { ignoreErrors } from "../../src/host/families/extension-runtime.ts";
import { createHistoryEditor, type EditableMessage } from "../../src/host/families/extension-stub-store.ts";
import type { ContentBlock } from "../../src/host/families/extension-types.ts";
import { buildHostCall, SessionTracker, type Usage } from "./sessions.ts";

interface ToolCall {
  tool: string;
  sessionID: string;
}

interface ToolPart extends ToolCall {
  type: "tool";
  callID: string;
  state: {
    status: string;
    input: object;
    output?: string;
    error?: string;
    attachments?: unknown[];
    /** `loaded` lists the instruction files that the host appended to a read. */
    metadata?: { exit?: number | null; loaded?: unknown[] };
    time?: { compacted?: number };
  };
}

interface StoredMessage {
  info: { role: string; sessionID: string; time: { created: number }; model?: { providerID: string; modelID: string } };
  parts: (ToolPart | { type: "text"; text: string })[];
}

interface BusEvent {
  type: string;
  properties: {
    sessionID: string;
    info: { id: string; parentID?: string; sessionID: string; tokens?: Usage };
    part: ToolPart;
  };
}

export async function createVersion1Hooks({ directory }: { directory: string }): Promise<object> {
  const sessions = new SessionTracker(directory);
  return {
    ...createPruningHooks(directory),
    "chat.message": ignoreErrors(({ sessionID }: ToolCall, { parts }: { parts: object[] }) =>
      sessions.startTurn(sessionID, parts),
    ),
    "tool.execute.before": async (input: ToolCall | undefined, output: object): Promise<void> => {
      if (!input) return;
      const { deny } = await sessions.sendEvent("tool.execute.before", input.sessionID, { input, output }, input.tool);
      if (typeof deny === "string") throw new Error(deny);
    },
    "tool.execute.after": ignoreErrors(
      async (input: ToolCall, output: { output?: string; content?: ContentBlock[] }) => {
        const reply = await sessions.sendEvent("tool.execute.after", input.sessionID, { input, output }, input.tool);
        if (typeof reply.output !== "string") return;
        // An MCP result has `content` instead of `output`.
        if (output.output === undefined) output.content = [{ type: "text", text: reply.output }];
        else output.output = reply.output;
      },
    ),
    event: ignoreErrors(async ({ event: { type, properties } }: { event: BusEvent }) => {
      const { sessionID, info, part } = properties;
      if (type === "session.created" || type === "session.updated") {
        if (info.parentID) sessions.parentIds.set(info.id, info.parentID);
        else await sessions.enqueueEvent(type, info.id);
      } else if (type === "message.updated" && info.tokens) {
        sessions.recordUsage(info.sessionID, info.id, info.tokens);
      } else if (type === "message.part.updated" && part.state?.status === "error") {
        // A denied, rejected or failed call never reaches `tool.execute.after`.
        const input = { tool: part.tool, callID: part.callID, args: part.state.input };
        await sessions.enqueueEvent("tool.execute.error", part.sessionID, { input }, part.tool);
      } else if (type === "session.idle") {
        await sessions.endTurn(sessionID);
      }
    }),
    dispose: ignoreErrors(() => sessions.endSessions()),
  };
}

function createPruningHooks(directory: string): object | undefined {
  const editHistory = createHistoryEditor(directory);
  if (!editHistory) return undefined;
  let mcpServers: string[] = [];
  /** The sessions whose next transform is for a summary, of only the older messages. */
  const compactingIds = new Set<string>();
  return {
    config: ignoreErrors(async ({ mcp = {} }: { mcp?: object }) => {
      mcpServers = Object.keys(mcp).map((name) => name.replace(/[^\w-]/g, "_"));
    }),
    "experimental.session.compacting": ignoreErrors(async ({ sessionID }: ToolCall) => {
      compactingIds.add(sessionID);
    }),
    "experimental.chat.messages.transform": ignoreErrors(
      async (_input: object, { messages }: { messages: StoredMessage[] }) => {
        const findLatest = (role: string): StoredMessage["info"] | undefined =>
          messages.findLast(({ info }) => info.role === role)?.info;
        const prompt = findLatest("user");
        if (!prompt) return;
        const request = {
          session: prompt.sessionID,
          cwd: directory,
          model: prompt.model?.modelID,
          canDropThinking: prompt.model?.providerID === "anthropic",
          idleSeconds: (Date.now() - (findLatest("assistant") ?? prompt).time.created) / 1000,
          messages: messages.flatMap((message) => convertStoredMessage(message, mcpServers)),
        };
        await editHistory(request, !compactingIds.delete(prompt.sessionID));
      },
    ),
  };
}

function convertStoredMessage({ info, parts }: StoredMessage, mcpServers: string[]): EditableMessage[] {
  const toolParts = parts.filter((part) => part.type === "tool");
  const calls = toolParts.map(({ callID, tool, state }) => buildHostCall(callID, tool, state.input, mcpServers));
  const results = toolParts.map((part): EditableMessage => {
    const { status, output = "", error = "", attachments = [], metadata, time } = part.state;
    const result = { role: "tool", id: part.callID };
    if (status !== "completed") return { ...result, text: error, exitCode: 1, protected: true };
    // The host's own pruning has cleared this result, but `output` keeps the text.
    if (time?.compacted) return { ...result, text: "", protected: true };
    return {
      ...result,
      text: output,
      exitCode: metadata?.exit === null ? 1 : metadata?.exit,
      protected: attachments.length > 0 || Boolean(metadata?.loaded?.length),
      replace(text) {
        parts[parts.indexOf(part)] = { ...part, state: { ...part.state, output: text } };
      },
    };
  });
  return [{ role: info.role, text: joinText(parts.filter(({ type }) => type === "text")), calls }, ...results];
}
