import { isCompacted } from "../compact/notices.ts";
import type { Host, RecordedMessage, RecordedToolCall } from "../host/contract/index.ts";
import { indexHistory } from "../prune/history.ts";
import { planPruning } from "../prune/policy.ts";
import type { ToolCall } from "../prune/protocol.ts";
import type { PruneSettings } from "../prune/settings.ts";
import { formatStub, isStub } from "../prune/stub-format.ts";
import { estimateSize } from "../stats/tokens.ts";
import { getOriginalPath, PLACEHOLDER_ID } from "../store/layout.ts";
import { CostModel } from "./cost-model.ts";
import type { ReplayCall } from "./replay.ts";

/** The modelled cost of conversations, in uncached input tokens. */
export interface ConversationCosts {
  withoutPith: number;
  withCompaction: number;
  /** With compaction too. */
  withPruning: number;
}

/** Replays one conversation three times over: as recorded, with compaction, and with pruning as well. */
export class ConversationReplay {
  /** It already has pith's markers or stubs, so it is no baseline. */
  usesPith = false;
  /** Identifies the conversation, and with it its forks. */
  firstResultKey?: string;
  private readonly plain = createModel();
  private readonly compacted = createModel();
  private readonly pruned = createModel();
  private readonly commands = new Map<string, string>();
  private previousRole?: string;
  private responseId?: string;

  constructor(
    private readonly host: Host,
    private readonly replayCall: ReplayCall,
    private readonly settings: PruneSettings,
  ) {}

  get costs(): ConversationCosts {
    const { plain, compacted, pruned } = this;
    return { withoutPith: plain.totals.cost, withCompaction: compacted.totals.cost, withPruning: pruned.totals.cost };
  }

  addMessage(message: RecordedMessage): void {
    const models = [this.plain, this.compacted, this.pruned];
    if (message.role === "compaction") for (const model of models) model.clearContext();
    else if (message.role === "user") for (const model of models) model.addInput(message);
    else if (message.role === "tool") this.addResult(message);
    else {
      const { responseId } = message;
      if (responseId === undefined ? this.previousRole !== "assistant" : responseId !== this.responseId) {
        this.pruneContext(message.model);
        for (const model of models) model.chargeRequest();
      }
      this.responseId = responseId;
      const calls = message.calls?.map((call) => this.registerCall(call));
      for (const model of models) model.addResponse({ role: "assistant", text: message.text, calls });
    }
    this.previousRole = message.role;
  }

  private registerCall(call: RecordedToolCall): ToolCall {
    const command = call.toolName === "exec" ? call.args?.command : undefined;
    if (typeof command !== "string") return call;
    this.commands.set(call.id, command);
    return { ...call, command };
  }

  private addResult(message: RecordedMessage & { role: "tool" }): void {
    const { id, text: output, exitCode } = message;
    this.firstResultKey ??= `${id} ${Bun.hash(output)}`;
    this.usesPith ||= isStub(output) || isCompacted(output);
    const command = this.commands.get(id);
    this.commands.delete(id);
    const text = command === undefined ? undefined : this.replayCall({ command, output, exitCode }, this.host).text;
    this.plain.addInput(message);
    for (const model of [this.compacted, this.pruned]) model.addInput(message, text);
  }

  private pruneContext(model: string | undefined): void {
    const atPromptsOnly = this.host.transcripts?.conversation?.atPromptsOnly;
    if (atPromptsOnly && this.previousRole !== "user") return;
    const { stubs } = planPruning(indexHistory(this.pruned.messages), { model, atPromptsOnly }, this.settings);
    const path = getOriginalPath(PLACEHOLDER_ID);
    this.pruned.applyReplacements(stubs.map((stub) => ({ id: stub.result.call.id, text: formatStub(stub, path) })));
  }
}

function createModel(): CostModel {
  return new CostModel((text) => estimateSize(text).tokens);
}
