import { getArgumentText } from "../prune/history.ts";
import type { Message, PruneReply } from "../prune/protocol.ts";
import { PRICES } from "../stats/prices.ts";
import { incrementCount } from "../system/collections.ts";

interface Entry {
  message: Message;
  tokenCount: number;
  /** The identifiers and long lines in its text. */
  keys: Set<string>;
  /** Set once pith has changed the text. */
  original?: { text: string; keys: Set<string> };
}

const SYSTEM_PROMPT_TOKENS = 20_000;
const RECALL_CALL_TOKENS = 50;
const IDENTIFIER = /\b[A-Za-z]\w*_\w+|\b[A-Z]?[a-z]+[A-Z]\w+/g;
/** What a search, a numbered read or a diff puts before a line. */
const LINE_PREFIX = /^(?:[^\s:]+[:-](?=\d+[:-]))?\s*\d+[\t→:|-]|^[-+]/;
const MIN_KEY_LINE_CHARS = 30;

/**
 * Prices the requests of one conversation, in uncached input tokens. A call that uses text which pith has removed is
 * charged a recall: one more request, and the whole result again.
 */
export class CostModel {
  readonly totals = { cost: 0, requests: 0, recalls: 0, batches: 0 };
  private entries: Entry[] = [];
  private cachedEntryCount = 0;
  /** The number of entries that hold each key. */
  private readonly keyCounts = new Map<string, number>();

  constructor(private readonly countTokens: (text: string) => number) {}

  get messages(): Message[] {
    return this.entries.map(({ message }) => message);
  }

  clearContext(): void {
    this.entries = [];
    this.cachedEntryCount = 0;
    this.keyCounts.clear();
  }

  chargeRequest(): void {
    this.totals.cost += PRICES.cacheRead * SYSTEM_PROMPT_TOKENS;
    this.entries.forEach(({ tokenCount }, index) => {
      this.totals.cost += tokenCount * (index < this.cachedEntryCount ? PRICES.cacheRead : PRICES.cacheWrite);
    });
    this.totals.requests++;
    this.cachedEntryCount = this.entries.length;
  }

  addResponse(message: Message): void {
    const argumentText = (message.calls ?? []).map(getArgumentText).join("\n");
    const keys = extractKeys(argumentText);
    this.chargeRecalls(keys);
    this.addWrittenEntry({ message, keys, tokenCount: this.countTokens(`${message.text ?? ""}\n${argumentText}`) });
  }

  /** Adds a prompt or a result. `compactedText` is what pith made of it. */
  addInput(message: Message, compactedText?: string): void {
    const text = message.text ?? "";
    const entry = { message, tokenCount: this.countTokens(text), keys: extractKeys(text) };
    this.addEntry(entry);
    if (compactedText !== undefined && compactedText !== text) this.replaceText(entry, compactedText);
  }

  applyReplacements(replacements: PruneReply["replacements"]): void {
    for (const { id, text } of replacements) {
      const index = this.entries.findIndex(({ message }) => message.id === id);
      this.replaceText(this.entries[index] as Entry, text);
      this.cachedEntryCount = Math.min(this.cachedEntryCount, index);
    }
    this.totals.batches += Math.sign(replacements.length);
  }

  private chargeRecalls(keys: Set<string>): void {
    let hasRecall = false;
    for (const key of keys) {
      if (this.keyCounts.get(key)) continue;
      const source = this.entries.findLast(({ original }) => original?.keys.has(key));
      if (!source) continue;
      hasRecall = true;
      const id = `recall-${this.entries.length}`;
      const calls = this.messages
        .flatMap((message) => message.calls ?? [])
        .filter((call) => call.id === source.message.id);
      const message = { role: "assistant", calls: calls.map((call) => ({ ...call, id })) };
      this.addWrittenEntry({ message, keys: new Set(), tokenCount: RECALL_CALL_TOKENS });
      this.addInput({ ...source.message, id, text: source.original?.text });
    }
    if (!hasRecall) return;
    this.totals.recalls++;
    this.chargeRequest();
  }

  private addWrittenEntry(entry: Entry): void {
    this.totals.cost += PRICES.output * entry.tokenCount;
    this.addEntry(entry);
  }

  private addEntry(entry: Entry): void {
    this.entries.push(entry);
    this.countKeys(entry, 1);
  }

  private replaceText(entry: Entry, text: string): void {
    entry.original ??= { text: entry.message.text ?? "", keys: entry.keys };
    this.countKeys(entry, -1);
    Object.assign(entry, {
      message: { ...entry.message, text },
      tokenCount: this.countTokens(text),
      keys: extractKeys(text),
    });
    this.countKeys(entry, 1);
  }

  private countKeys({ keys }: Entry, change: number): void {
    for (const key of keys) incrementCount(this.keyCounts, key, change);
  }
}

function extractKeys(text: string): Set<string> {
  const plain = Bun.stripANSI(text);
  const lines = plain.split("\n").map((line) => line.replace(LINE_PREFIX, "").trim());
  return new Set([...(plain.match(IDENTIFIER) ?? []), ...lines.filter((line) => line.length >= MIN_KEY_LINE_CHARS)]);
}
