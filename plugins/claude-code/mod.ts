// The mod that prunes. It runs inside Claude Code or CodeBuddy, without Node's APIs. A mod can edit the history only
// as its answer to a compaction.

import type {
  ApiBlock,
  ApiMessage,
  Engine,
  ModEvents,
  ModInstallation,
  PruneMessage,
  PruneReply,
  Row,
  Subscribe,
  ToolResult,
} from "./mod-types.ts";

declare const MOD_INSTALLATION: ModInstallation;

/** Under the 10 seconds that the host allows a hook. */
const TIMEOUT_MS = 8000;
/** A prune that frees less of the history would only postpone the summary by a few requests. */
const MIN_FREED_SHARE = 0.3;
/** Claude Code ends a turn whose context refills several times in a row within this many requests. */
const MIN_REQUESTS_BETWEEN_COMPACTIONS = 4;
/** The block types that a row shows, and those that are thinking. */
const KNOWN_BLOCK_TYPES = ["text", "tool_use", "thinking", "redacted_thinking"];
/** The reminders that Claude Code repeats, of which only the latest matters: tokens left, progress and the task list. */
const RECURRING_REMINDERS =
  /<system-reminder>\n(?:<total_tokens>.*|The user hasn't heard from you in a while\.|The .* just a gentle reminder - )[^<]*<\/system-reminder>/g;

/** The id of the latest tool call at each automatic compaction that this mod answered. */
const compactionCallIds = new Set<string | undefined>();
/** The reply for the compaction that this mod has started. */
let pendingReply: PruneReply | undefined;
let isInteractive = false;

export function register(on: Subscribe): void {
  on("session.compact", async ($, event, next) => {
    if (event.trigger === "plugin" && pendingReply) return { messages: applyReply(event.messages, pendingReply) };
    const messages = event.trigger === "auto" ? await pruneForCompaction($, event).catch(ignoreError) : undefined;
    return messages ? { messages } : next(event);
  });
  on("session.start", async ($, event, next) => {
    // A headless session cannot start a compaction.
    isInteractive = event.isInteractive === true;
    await renewOriginals($).catch(ignoreError);
    return next(event);
  });
  if (!MOD_INSTALLATION.prunesBetweenTurns) return;
  on("turn.complete", async ($, event, next) => {
    const result = await next(event);
    // Never from a timer: that call skips this mod's own hooks, and the host would summarise.
    if (isInteractive && !event.agentId) await pruneBetweenTurns($).catch(ignoreError);
    return result;
  });
}

/** A resumed conversation's stubs may name files that a restart has deleted. pith restores them when it sees the stubs. */
async function renewOriginals($: Engine): Promise<void> {
  const results = (await $.session.messages()).flatMap(({ toolResults = [] }) => toolResults);
  const stubs = results.filter(({ text }) => text.startsWith("[pith: pruned"));
  if (stubs.length > 0) await requestReplacements($, [], { messages: stubs.map((stub) => convertResult(stub, false)) });
}

/** Returns the pruned history, or undefined if the host should summarise. */
async function pruneForCompaction(
  $: Engine,
  { agentId, messages: rows }: ModEvents["session.compact"],
): Promise<Row[] | undefined> {
  const history = await $.session.messages({ as: "api", agentId });
  const messages = convertHistory(history, rows);
  const callIds = messages.flatMap(({ calls }) => calls?.at(-1)?.id ?? []);
  if (callIds.slice(-MIN_REQUESTS_BETWEEN_COMPACTIONS).some((id) => compactionCallIds.has(id))) return undefined;

  const minFreedChars = MIN_FREED_SHARE * JSON.stringify(messages).length;
  const reply = await requestReplacements($, history, { messages, compacting: true, minFreedChars });
  if (!reply) return undefined;
  compactionCallIds.add(callIds.at(-1));
  return applyReply(rows, reply);
}

async function pruneBetweenTurns($: Engine): Promise<void> {
  const history = await $.session.messages({ as: "api" });
  const messages = convertHistory(history, await $.session.messages());
  const reply = await requestReplacements($, history, { messages, atPromptsOnly: true });
  if (!reply) return;
  pendingReply = reply;
  try {
    await $.session.compact();
  } finally {
    pendingReply = undefined;
  }
}

/** Returns undefined if there is nothing to replace, or if the replacements cannot be applied safely. */
async function requestReplacements($: Engine, history: ApiMessage[], fields: object): Promise<PruneReply | undefined> {
  const { binary, host, scriptPath } = MOD_INSTALLATION;
  // CodeBuddy's copy of the mod outlives an uninstall.
  if (!(await $.fs.exists(scriptPath))) return undefined;
  const context = { host, session: await $.session.id(), cwd: await $.session.cwd(), model: await $.session.model() };
  const { stdout } = await $.process.run([binary, "prune-json"], {
    stdin: JSON.stringify({ ...context, ...fields }),
    timeoutMs: TIMEOUT_MS,
    // Bun obeys these before any of pith runs.
    env: { BUN_OPTIONS: "", BUN_BE_BUN: "" },
  });
  const reply: PruneReply = JSON.parse(stdout);
  // As a row, a server tool's block looks the same as thinking, and would be dropped with it.
  const hasUnknownBlock = history.some(
    ({ role, content }) => role === "assistant" && content.some(({ type }) => !KNOWN_BLOCK_TYPES.includes(type)),
  );
  return reply.replacements.length > 0 && !(reply.dropThinking && hasUnknownBlock) ? reply : undefined;
}

/** `history` has the requests and the block types. `rows` has each result's text without the host's reminders. */
function convertHistory(history: ApiMessage[], rows: Row[]): PruneMessage[] {
  const resultsById = new Map<string | undefined, ToolResult>(
    rows.flatMap(({ toolResults = [] }) => toolResults.map((result) => [result.tool_use_id, result])),
  );
  return history.flatMap(({ role, content }): PruneMessage[] => {
    const text = content.flatMap((block) => block.text ?? []).join("\n");
    if (role === "assistant") return [{ role, text, calls: content.filter(isToolUse).map(convertCall) }];
    const results = content.flatMap((block) => resultsById.get(block.tool_use_id) ?? []);
    // A rebuilt row loses its images and what the host attached to it, such as instructions or a queued prompt.
    const canRebuild = content.every((block) => hasOnlyText(block, resultsById.get(block.tool_use_id)?.text));
    return [...results.map((result) => convertResult(result, canRebuild)), ...(text ? [{ role, text }] : [])];
  });
}

function convertCall({ id, name = "", input }: ApiBlock): NonNullable<PruneMessage["calls"]>[number] {
  const toolName = name.startsWith("mcp__") ? "mcp" : (MOD_INSTALLATION.toolNames[name] ?? "other");
  const command = toolName === "exec" && typeof input?.command === "string" ? input.command : undefined;
  return { id, toolName, command, args: input };
}

function convertResult({ tool_use_id: id, text, isError }: ToolResult, canRebuild: boolean): PruneMessage {
  const status = /^Exit code (\d+)/.exec(text)?.[1] ?? /\nExit Code: (\d+)(?:\n.*){0,2}$/.exec(text)?.[1];
  // Any other error may be a refusal that quotes the user.
  const isProtected = !canRebuild || (isError && !status);
  return { role: "tool", id, text, exitCode: status ? Number(status) : undefined, protected: isProtected };
}

function applyReply(rows: Row[], { replacements, dropThinking }: PruneReply): Row[] {
  const stubs = new Map(replacements.map(({ id, text }) => [id, text]));
  return rows.flatMap((row) => {
    const { role, text, toolUses, toolResults = [] } = row;
    // The host sends no `drop_block`, so the API would reject thinking that follows an edit. Each block is an empty row.
    if (dropThinking && role === "assistant" && text === "" && toolUses.length === 0) return [];
    if (!toolResults.some((result) => stubs.has(result.tool_use_id))) return row;
    const prunedResults = toolResults.map(({ tool_use_id, isError, text }) => ({
      tool_use_id,
      isError,
      text: stubs.get(tool_use_id) ?? text,
    }));
    return { role, text, toolUses, toolResults: prunedResults };
  });
}

function isToolUse({ type }: ApiBlock): boolean {
  return type === "tool_use";
}

/** Returns whether `block` is a result that holds `resultText` and nothing else of lasting value. */
function hasOnlyText({ content = [] }: ApiBlock, resultText: string | undefined): boolean {
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
  if (resultText === undefined || parts.some(({ type }) => type !== "text")) return false;
  const text = parts
    .map((part) => part.text)
    .join("")
    .replace(RECURRING_REMINDERS, "");
  // The host trims and joins text blocks with line breaks of its own.
  return text.replace(/\s+/g, "") === resultText.replace(/\s+/g, "");
}

/** After any fault the host does what it would have done without the mod. */
function ignoreError(): undefined {
  return undefined;
}
