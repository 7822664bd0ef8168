// Runs inside the host's process. It comes before the extension of a host that can prune.

import { claimFeatures, runBinary } from "./extension-runtime.ts";
import type { ContentBlock, Installation, PruneCall, PruneMessage, Pruner } from "./extension-types.ts";

declare const INSTALLATION: Installation;

/** No provider's prompt cache expires sooner. pith compares `idleSeconds` with the user's setting. */
const MIN_IDLE_SECONDS = 60;
/** After a failure, the history must grow by this much before the next call, so a timeout does not delay each request. */
const RETRY_CHARS = 20_000;

/** Returns undefined unless pruning is installed. `isOwner` is false once another copy of the extension prunes. */
export function createPruner(directory: string): { prune: Pruner; isOwner(): boolean } | undefined {
  if (!INSTALLATION.features.includes("prune")) return undefined;
  const ownsFeature = claimFeatures(directory);
  /** By session, the state at the last request. */
  const states = new Map<string, { charCount: number; nextCheckChars: number; model?: string }>();

  const prune: Pruner = async (request) => {
    const { session, model, messages, compacting, idleSeconds = 0 } = request;
    const state = { charCount: messages.reduce((sum, { text }) => sum + text.length, 0), nextCheckChars: 0, model };
    const previous = states.get(session);
    states.set(session, state);
    const onlyGrew = previous && previous.model === model && previous.charCount <= state.charCount;
    if (onlyGrew && state.charCount < previous.nextCheckChars && !compacting && idleSeconds < MIN_IDLE_SECONDS) {
      state.nextCheckChars = previous.nextCheckChars;
      return new Map();
    }
    try {
      const input = JSON.stringify({ ...request, host: INSTALLATION.hookArgs[1] });
      const reply = JSON.parse(await runBinary(["prune-json"], input, INSTALLATION.timeoutSeconds.hook));
      const stubs = new Map<string, string>();
      if (reply.dropThinking && !request.canDropThinking) {
        state.nextCheckChars = Number.POSITIVE_INFINITY;
        return stubs;
      }
      for (const { id, text } of reply.replacements) if (isStub(text)) stubs.set(id, text);
      state.charCount -= reply.freedChars;
      state.nextCheckChars = reply.nextCheckChars;
      return stubs;
    } catch {
      state.nextCheckChars = state.charCount + RETRY_CHARS;
      return new Map();
    }
  };
  return { prune, isOwner: () => ownsFeature("prune") };
}

export function isStub(text: unknown): text is string {
  return typeof text === "string" && text.startsWith("[pith: pruned");
}

export function buildCall(id: string, toolName: string | undefined, args: unknown): PruneCall {
  const command = toolName === "exec" ? (args as { command?: unknown } | undefined)?.command : undefined;
  return { id, toolName: toolName ?? "other", command: typeof command === "string" ? command : undefined, args };
}

/** A result with an image or a file is protected, since a stub's original holds only text. */
export function buildToolMessage(id: string, blocks: ContentBlock[], exitCode?: number): PruneMessage {
  return { role: "tool", id, text: joinText(blocks), exitCode, protected: blocks.some(({ type }) => type !== "text") };
}

export function joinText(content: string | ContentBlock[] = []): string {
  return typeof content === "string" ? content : content.flatMap(({ text }) => text ?? []).join("\n");
}
