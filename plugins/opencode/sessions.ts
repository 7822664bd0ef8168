// Runs inside the host. It holds what the plugins for both major versions share.

import { buildCall } from "../../src/host/families/extension-pruning.ts";
import { createEventSender } from "../../src/host/families/extension-runtime.ts";
import type { HookReply, PruneCall } from "../../src/host/families/extension-types.ts";
import { TOOL_NAMES } from "./tool-names.ts";

export interface Usage {
  input: number;
  output: number;
  reasoning: number;
  cache: { read: number; write: number };
}

export function buildHostCall(id: string, tool: string, args: unknown, mcpServers: string[] = []): PruneCall {
  const isMcp = mcpServers.some((server) => tool.startsWith(`${server}_`));
  return buildCall(id, TOOL_NAMES.get(tool) ?? (isMcp ? "mcp" : undefined), args);
}

/** Sends events to the hook. Those of a subagent count towards the conversation that started it. */
export class SessionTracker {
  readonly parentIds = new Map<string, string>();
  /** By conversation, the usage of each message of the current turn. */
  readonly #usages = new Map<string, Map<string, Usage>>();
  /** The conversations whose turn has not ended. */
  readonly #activeIds = new Set<string>();
  readonly #directory: string;
  readonly #sendEvent: ReturnType<typeof createEventSender>;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(directory: string) {
    this.#directory = directory;
    this.#sendEvent = createEventSender(directory);
  }

  sendEvent(event: string, sessionId: string, payload: object = {}, tool?: string): Promise<HookReply> {
    return this.#sendEvent(event, { session: this.#getRootId(sessionId), cwd: this.#directory, ...payload }, tool);
  }

  /** The host does not await bus events, so the start of a turn could otherwise overtake the end of the previous one. */
  enqueueEvent(...args: Parameters<SessionTracker["sendEvent"]>): Promise<unknown> {
    this.#queue = this.#queue.then(() => this.sendEvent(...args));
    return this.#queue;
  }

  hasStartedTurn(sessionId: string): boolean {
    return this.#usages.has(sessionId);
  }

  async startTurn(sessionId: string, parts: { text?: unknown; synthetic?: unknown }[]): Promise<void> {
    if (this.parentIds.has(sessionId)) return;
    if (!this.hasStartedTurn(sessionId)) this.#usages.set(sessionId, new Map());
    this.#activeIds.add(sessionId);
    const texts = parts.map(({ text, synthetic }) => ({ text, synthetic }));
    await this.enqueueEvent("chat.message", sessionId, { output: { parts: texts } });
  }

  recordUsage(sessionId: string, messageId: string, usage: Usage): void {
    this.#usages.get(this.#getRootId(sessionId))?.set(messageId, usage);
  }

  async endTurn(sessionId: string): Promise<void> {
    const usages = this.#usages.get(sessionId);
    if (!usages) return;
    const tokens = { input: 0, output: 0 };
    for (const { input, output, reasoning, cache } of usages.values()) {
      tokens.input += input + cache.read + cache.write;
      tokens.output += output + reasoning;
    }
    usages.clear();
    this.#activeIds.delete(sessionId);
    await this.enqueueEvent("session.idle", sessionId, { tokens });
  }

  async endSessions(): Promise<void> {
    // The host can unload the plugin before it delivers the event for the end of the last turn.
    for (const sessionId of this.#activeIds) void this.endTurn(sessionId);
    for (const sessionId of this.#usages.keys()) void this.enqueueEvent("dispose", sessionId);
    this.#usages.clear();
    await this.#queue;
  }

  #getRootId(sessionId: string): string {
    const parentId = this.parentIds.get(sessionId);
    return parentId ? this.#getRootId(parentId) : sessionId;
  }
}
