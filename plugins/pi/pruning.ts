// Runs inside pi. Stubs are entries of the session, so they follow a resume, a fork and a move in the session tree.

import { buildCall, buildToolMessage, createPruner, joinText } from "../../src/host/families/extension-pruning.ts";
import { ignoreErrors } from "../../src/host/families/extension-runtime.ts";
import type { ContentBlock, PruneMessage } from "../../src/host/families/extension-types.ts";
import { getToolName } from "./tool-names.ts";

interface Message {
  role: string;
  content?: string | (ContentBlock & { id?: string; name?: string; arguments?: unknown })[];
  timestamp: number;
  toolCallId?: string;
  isError?: boolean;
}

interface PruningEvent {
  messages: Message[];
  entries: object[];
  context: { contextEntries: { sourceEntry: { id: string }; messages: Message[] }[] };
}

interface PruningContext {
  cwd: string;
  model?: { id: string; provider: string; reasoning?: boolean; compat?: { supportsMidConvoEffort?: boolean } };
  sessionManager: { getSessionId(): string; getBranch(): { customType?: string; data?: Record<string, string> }[] };
  getContextUsage(): { tokens: number | null; contextWindow: number } | undefined;
}

interface Settings {
  cacheWarming?: string;
  compaction?: { enabled?: boolean; reserveTokens?: number; modelOverrides?: Record<string, Settings["compaction"]> };
}

export interface PruningApi {
  on(name: "context" | "turn_end", handler: (event: PruningEvent, context: PruningContext) => Promise<unknown>): void;
  appendEntry(customType: string, data: object): void;
  getSettings(): Settings;
}

const ENTRY_TYPE = "pith-stubs";
const DEFAULT_RESERVE_TOKENS = 16_384;
/** By default the host keeps the prompt cache alive for this long between runs. */
const CACHE_WARMING_SECONDS = 1800;
export function registerPruning(pi: PruningApi): void {
  const pruner = createPruner("");
  if (!pruner) return;
  const { prune, isOwner } = pruner;

  /** Returns `messages` with the stubs of the current branch, after storing any new ones. */
  async function pruneMessages(messages: Message[], context: PruningContext, compacting = false): Promise<Message[]> {
    const current = applyStoredStubs(messages, context);
    const stubs = await prune({
      session: context.sessionManager.getSessionId(),
      cwd: context.cwd,
      model: context.model?.id,
      messages: current.map(toPruneMessage),
      compacting,
      canDropThinking: context.model?.compat?.supportsMidConvoEffort,
      idleSeconds: getIdleSeconds(messages, pi.getSettings()),
    });
    if (stubs.size === 0) return current;
    const entries = messages.flatMap((message) => {
      const stub = stubs.get(message.toolCallId ?? "");
      return stub ? [[getResultKey(message), stub]] : [];
    });
    pi.appendEntry(ENTRY_TYPE, Object.fromEntries(entries));
    return applyStoredStubs(messages, context);
  }

  pi.on(
    "context",
    ignoreErrors(async ({ messages }, context) => {
      const pruned = isOwner() ? await pruneMessages(messages, context) : messages;
      return pruned.some((message, index) => message !== messages[index]) ? { messages: pruned } : undefined;
    }),
  );

  // Only this event can store a `context_edit`, which the host's token estimate counts and which outlasts an uninstall.
  pi.on(
    "turn_end",
    ignoreErrors(async (event, context) => {
      if (!isOwner()) return undefined;
      const targets = event.context.contextEntries.flatMap(({ sourceEntry, messages }) =>
        messages.map((message) => ({ targetId: sourceEntry.id, message })),
      );
      const messages = targets.map(({ message }) => message);
      const pruned = canAvoidSummary(context, pi.getSettings())
        ? await pruneMessages(messages, context, true)
        : applyStoredStubs(messages, context);
      const edits = targets.flatMap(({ targetId, message }, index) =>
        pruned[index] === message
          ? []
          : { type: "context_edit", targetId, replacement: { content: pruned[index]?.content } },
      );
      return edits.length > 0 ? { entries: [...event.entries, ...edits] } : undefined;
    }),
  );
}

/** Some providers reuse call ids. */
function getResultKey({ toolCallId, timestamp }: Message): string {
  return `${toolCallId} ${timestamp}`;
}

/** Keeps the identity of each message that it does not change. */
function applyStoredStubs(messages: Message[], { sessionManager }: PruningContext): Message[] {
  const entries = sessionManager.getBranch().filter(({ customType }) => customType === ENTRY_TYPE);
  const stubs = new Map(entries.flatMap(({ data = {} }) => Object.entries(data)));
  return messages.map((message) => {
    const text = message.role === "toolResult" ? stubs.get(getResultKey(message)) : undefined;
    return text && text !== joinText(message.content) ? { ...message, content: [{ type: "text", text }] } : message;
  });
}

function toPruneMessage({ role, content = [], toolCallId = "", isError }: Message): PruneMessage {
  if (typeof content === "string") return { role, text: content };
  if (role === "toolResult") {
    const status = isError ? /Command exited with code (\d+)$/.exec(joinText(content).slice(-100))?.[1] : 0;
    return buildToolMessage(toolCallId, content, Number(status ?? 1));
  }
  const calls = content
    .filter(({ type }) => type === "toolCall")
    .map(({ id = "", name = "", arguments: args }) => buildCall(id, getToolName(name), args));
  return { role, text: joinText(content), calls };
}

function getIdleSeconds(messages: Message[], { cacheWarming = "idle" }: Settings): number {
  const requestTime = messages.findLast(({ role }) => role === "assistant")?.timestamp ?? Date.now();
  return Math.max(0, (Date.now() - requestTime) / 1000 - (cacheWarming === "off" ? 0 : CACHE_WARMING_SECONDS));
}

/** Returns whether the host is about to summarise the history, and the model accepts a pruned one instead. */
function canAvoidSummary(context: PruningContext, { compaction = {} }: Settings): boolean {
  const { model } = context;
  const usage = context.getContextUsage();
  if (!model || !usage?.tokens || compaction.enabled === false) return false;
  // Only with this flag does the host let the API drop thinking blocks that are bound to the old history.
  if (model.reasoning && !model.compat?.supportsMidConvoEffort) return false;
  const override = compaction.modelOverrides?.[`${model.provider}/${model.id}`];
  const reserveTokens = override?.reserveTokens ?? compaction.reserveTokens ?? DEFAULT_RESERVE_TOKENS;
  return usage.tokens > usage.contextWindow - reserveTokens;
}
