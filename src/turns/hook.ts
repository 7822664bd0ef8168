import type { HookResult, Host, HostEvent } from "../host/contract/index.ts";
import { loadSettings } from "../settings/load.ts";
import { trackMissedEvent } from "./missed-events.ts";
import { isPruneDue, pruneStore } from "./prune-store.ts";
import { recordSignal } from "./record.ts";
import { getPromptChecksum, summarizePrompt } from "./secrets.ts";
import section from "./settings.ts";
import { findEnclosingStores, getFileSize, isEnabled, readState, type Store, withLock } from "./store.ts";
import { findConversation, type Signal } from "./transition.ts";

export async function handleEvent(event: HostEvent, host: Host): Promise<HookResult> {
  const signal: Signal = { type: event.type, host: host.name, session: event.session };
  const isToolCall = event.type === "pre-tool" || event.type === "post-tool";
  for (const [depth, store] of findEnclosingStores(event.cwd).entries()) {
    if (!isEnabled(store)) continue;
    if (depth > 0 || isToolCall) {
      const conversation = findConversation(readState(store).ledger, signal);
      // An outer work tree follows only its own conversations into a submodule.
      if (depth > 0 && !conversation) continue;
      // A tool call matters only as the sign of a turn whose start the host did not send.
      if (isToolCall && conversation?.turn) continue;
    }
    await trackMissedEvent(store, host.name, event.type, () => recordEvent(store, signal, event, host));
  }
  return {};
}

function recordEvent(store: Store, signal: Signal, event: HostEvent, { transcripts }: Host): Promise<void> {
  const settings = loadSettings(section).values;
  const prompt =
    event.type === "turn-start" && settings.prompts && event.prompt ? summarizePrompt(event.prompt) : undefined;
  const tokens = event.type === "turn-end" ? event.tokens : undefined;
  // A database holds every conversation, and has no offsets.
  const file = transcripts?.query ? undefined : event.transcript;
  const transcript = file ? { file, from: getFileSize(file) } : undefined;
  const promptFields =
    prompt && file && transcripts?.prompt ? { promptChecksum: getPromptChecksum(prompt) } : { prompt };
  store.deadline = settings.deadlineMs;
  return withLock(store, async () => {
    if (!isEnabled(store)) return;
    const state = await recordSignal(
      store,
      readState(store),
      { ...signal, ...promptFields, tokens, transcript },
      settings,
    );
    if (event.type === "turn-end" && isPruneDue(state, settings)) pruneStore(store, state, settings);
  });
}
