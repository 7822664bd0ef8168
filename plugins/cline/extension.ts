// Runs inside Cline, in a worker thread of one session.

import { createEventSender, ignoreErrors } from "../../src/host/families/extension-runtime.ts";
import { createHistoryEditor } from "../../src/host/families/extension-stub-store.ts";
import type { HookReply, Installation } from "../../src/host/families/extension-types.ts";
import { listCommands, SHELL } from "./commands.ts";
import { type HistoryMessage, toEditableMessages } from "./pruning.ts";

declare const INSTALLATION: Installation;

interface Usage {
  inputTokens: number;
  outputTokens: number;
}

interface RunContext {
  snapshot: {
    parentAgentId?: string | null;
    usage: Usage;
    messages: { role: string; content: { text?: string }[] }[];
  };
}

interface ToolContext {
  toolCall: { toolCallId: string; toolName: string };
  input: unknown;
}

interface AfterToolContext extends ToolContext {
  result: { output: unknown; isError?: boolean };
}

interface ModelContext {
  snapshot: { agentId: string; parentAgentId?: string | null };
  request: { messages: HistoryMessage[] };
}

interface SetupContext {
  session?: { sessionId?: string };
  cwd?: string;
  onDispose?(cleanup: () => Promise<unknown>): void;
}

/** Cline fails a hook after 3 seconds, and disables the plugin after five failures in a row. */
const HOOK_TIMEOUT_MS = 2700;

const sendEvent = createEventSender("");
const editHistory = createHistoryEditor("");
let sessionFields: { session?: string; cwd?: string } = {};
let usageAtStart: Usage = { inputTokens: 0, outputTokens: 0 };

/** Resolves to undefined if `work` outlasts the host's timeout. */
async function awaitWithTimeout<Result>(work: Promise<Result>): Promise<Result | undefined> {
  const { promise: timeout, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(resolve, HOOK_TIMEOUT_MS);
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}

async function forwardEvent(event: string, payload: object, tool?: string): Promise<HookReply> {
  return (await awaitWithTimeout(sendEvent(event, { ...payload, ...sessionFields, tool }, tool))) ?? {};
}

/** Sends one event for each command of a shell call, or one for any other call. Returns the replies in that order. */
function forwardCall(event: string, { toolCall, input }: ToolContext, output?: unknown): Promise<HookReply[]> {
  const { toolCallId, toolName } = toolCall;
  if (toolName !== SHELL) {
    const fields = typeof input === "string" ? { input } : input;
    return Promise.all([forwardEvent(event, { callId: toolCallId, input: fields, output }, toolName)]);
  }
  const commands = listCommands(input);
  // Cline joins the items of a here-document into one command, and the results then have other indexes.
  const entries = Array.isArray(output) && output.length === commands.length ? output : [];
  return Promise.all(
    commands.map((command, index) =>
      forwardEvent(event, { callId: `${toolCallId}:${index}`, input: { command }, output: entries[index] }, toolName),
    ),
  );
}

async function pruneRequest({ snapshot, request: { messages: history } }: ModelContext): Promise<object | undefined> {
  if (!editHistory) return undefined;
  let isChanged = false;
  const messages = toEditableMessages(history, () => {
    isChanged = true;
  });
  const response = history.findLast(({ role }) => role === "assistant");
  const request = {
    session: (snapshot.parentAgentId ? snapshot.agentId : sessionFields.session) ?? "",
    cwd: sessionFields.cwd ?? process.cwd(),
    model: response?.modelInfo?.id,
    idleSeconds: response && Math.max(0, (Date.now() - response.createdAt) / 1000),
    messages,
  };
  // Stubs that arrive after the timeout are stored, and apply from the next request.
  await awaitWithTimeout(editHistory(request, true));
  return isChanged ? { messages: history } : undefined;
}

export default {
  name: "pith",
  manifest: { capabilities: ["hooks"] },

  setup: ignoreErrors(async (_api: unknown, { session, cwd, onDispose }: SetupContext) => {
    sessionFields = { session: session?.sessionId ?? crypto.randomUUID(), cwd };
    onDispose?.(ignoreErrors(() => forwardEvent("dispose", {})));
    await forwardEvent("setup", {});
  }),

  hooks: {
    beforeRun: ignoreErrors(async ({ snapshot }: RunContext) => {
      if (snapshot.parentAgentId) return;
      usageAtStart = { ...snapshot.usage };
      const parts = snapshot.messages.findLast(({ role }) => role === "user")?.content ?? [];
      await forwardEvent("beforeRun", { prompt: parts.map(({ text }) => text ?? "").join("") });
    }),

    afterRun: ignoreErrors(async ({ snapshot: { parentAgentId, usage } }: RunContext) => {
      if (parentAgentId) return;
      const input = usage.inputTokens - usageAtStart.inputTokens;
      await forwardEvent("afterRun", { tokens: { input, output: usage.outputTokens - usageAtStart.outputTokens } });
    }),

    // The host copies the whole history for each hook, so these two exist only with their features.
    ...(editHistory && { beforeModel: ignoreErrors(pruneRequest) }),
    ...(INSTALLATION.features.includes("preview") && {
      beforeTool: ignoreErrors(async (context: ToolContext) => void (await forwardCall("tool-before", context))),
    }),

    afterTool: ignoreErrors(async (context: AfterToolContext) => {
      const { result, toolCall } = context;
      const replies = await forwardCall("tool-after", context, result.isError ? undefined : result.output);
      const texts = replies.map(({ output }) => (typeof output === "string" ? output : undefined));
      if (texts.every((text) => text === undefined)) return undefined;
      if (toolCall.toolName !== SHELL) return { result: { ...result, output: texts[0] } };
      const entries = result.output as { result: string }[];
      const output = entries.map((entry, index) => ({ ...entry, result: texts[index] ?? entry.result }));
      return { result: { ...result, output } };
    }),
  },
};
