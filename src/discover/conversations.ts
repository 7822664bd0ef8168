import type { RecordedMessage } from "../host/contract/index.ts";
import pruneSettings, { type PruneSettings } from "../prune/settings.ts";
import { loadSettings } from "../settings/load.ts";
import { getErrorMessage } from "../system/errors.ts";
import { readRows } from "../transcripts/rows.ts";
import { type ConversationCosts, ConversationReplay } from "./conversation-replay.ts";
import type { ReplayCall } from "./replay.ts";
import type { TranscriptSource } from "./sources.ts";
import type { Observer } from "./survey.ts";

export interface ConversationGroup extends ConversationCosts {
  /** The host. */
  name: string;
  conversations: number;
}

/** Returns the modelled cost of whole conversations, for each host whose transcripts give them. */
export function surveyConversations(
  sources: TranscriptSource[],
  replayCall: ReplayCall,
  observer: Observer,
): ConversationGroup[] {
  const { values: settings, problems } = loadSettings(pruneSettings);
  problems.forEach(observer.onProblem);
  const readable = sources.filter(({ transcripts }) => transcripts.conversation);
  const totalBytes = readable.flatMap(({ files }) => files).reduce((sum, { bytes }) => sum + bytes, 0);
  let readBytes = 0;
  const onProgress = (bytes: number): void => {
    readBytes += bytes;
    observer.onProgress(Math.min(1, readBytes / totalBytes));
  };
  return readable.flatMap((source) => {
    const costs = replaySource(source, replayCall, settings, { ...observer, onProgress });
    const sumCosts = (field: keyof ConversationCosts): number =>
      Math.round(costs.reduce((sum, each) => sum + each[field], 0));
    if (costs.length === 0) return [];
    return {
      name: source.host.name,
      conversations: costs.length,
      withoutPith: sumCosts("withoutPith"),
      withCompaction: sumCosts("withCompaction"),
      withPruning: sumCosts("withPruning"),
    };
  });
}

function replaySource(
  { host, transcripts: { conversation: reader }, files }: TranscriptSource,
  replayCall: ReplayCall,
  settings: PruneSettings,
  { onProblem, onProgress }: Observer,
): ConversationCosts[] {
  const costsByKey = new Map<string, ConversationCosts>();
  let replay: ConversationReplay | undefined;
  let conversationId: string | undefined;

  function endConversation(): void {
    // A fork repeats its parent's history, so only the longer one counts.
    if (replay?.firstResultKey && !replay.usesPith) {
      const { firstResultKey, costs } = replay;
      if (costs.withoutPith > (costsByKey.get(firstResultKey)?.withoutPith ?? 0)) costsByKey.set(firstResultKey, costs);
    }
    replay = undefined;
  }
  function addMessage(message: RecordedMessage): void {
    if (message.conversationId !== conversationId) endConversation();
    conversationId = message.conversationId;
    replay ??= new ConversationReplay(host, replayCall, settings);
    if (!replay.usesPith) replay.addMessage(message);
  }

  for (const { path } of files) {
    try {
      readRows(path, (row) => reader?.parseRow(row as never).forEach(addMessage), { query: reader?.query, onProgress });
    } catch (error) {
      // A file that cannot be opened has been reported by the survey of shell output.
      if (String(error).includes("no such"))
        onProblem(`no whole conversations from ${path}: ${getErrorMessage(error)}`);
    }
    endConversation();
  }
  return [...costsByKey.values()];
}
