import { loadSettings } from "../settings/load.ts";
import { logFault } from "../store/faults.ts";
import { HOUR_MS } from "../store/layout.ts";
import { renewLeases, saveLeasedOriginals } from "../store/leases.ts";
import { MAX_COMMAND_CHARS } from "../store/original.ts";
import { getErrorMessage, UserError } from "../system/errors.ts";
import { openInput, printWarning, readText, STDOUT, writeAll } from "../system/io.ts";
import { isPaused } from "../system/pause.ts";
import { maskSecrets } from "../system/secrets.ts";
import { indexHistory } from "./history.ts";
import { bindsThinkingToHistory } from "./models.ts";
import { planPruning } from "./policy.ts";
import { type PruneReply, type PruneRequest, parsePruneRequest } from "./protocol.ts";
import { recordPruning } from "./record.ts";
import pruneSettings from "./settings.ts";
import { formatStub, parseOriginalId, type Stub } from "./stub-format.ts";
import { getPathArgument } from "./targets.ts";

/** `pith prune-json [file]`: one history in, the replacements out. */
export function runPruneJsonCommand(args: string[]): never {
  try {
    const unexpected = args.find((arg, index) => index > 0 || /^-./.test(arg));
    if (unexpected) throw new UserError(`prune-json takes one file and no options; not "${unexpected}"`);
    writeAll(STDOUT, `${JSON.stringify(pruneHistory(parsePruneRequest(readText(openInput(args[0])))))}\n`);
  } catch (error) {
    printWarning(getErrorMessage(error));
    process.exit(1);
  }
  process.exit(0);
}

function pruneHistory(request: PruneRequest): PruneReply {
  const { values: settings, problems } = loadSettings(pruneSettings);
  problems.forEach(printWarning);
  const leaseMs = settings.keepDays * 24 * HOUR_MS;
  const history = indexHistory(request.messages);
  const reply: PruneReply = { replacements: [], freedChars: 0, nextCheckChars: history.textChars + 1 };
  try {
    const ids = request.messages.flatMap(({ role, text }) => (role === "tool" && parseOriginalId(text ?? "")) || []);
    const originalBytes = renewLeases(ids, leaseMs);
    let rewrittenChars = 0;
    if (!(request.host && isPaused())) {
      const { stubs, isCacheLost, checkIntervalChars } = planPruning(history, request, settings);
      reply.replacements = createReplacements(stubs, leaseMs);
      for (const { result } of stubs) reply.freedChars += result.text.length;
      for (const { text } of reply.replacements) reply.freedChars -= text.length;
      reply.nextCheckChars = history.textChars - reply.freedChars + checkIntervalChars;
      if (stubs[0] && bindsThinkingToHistory(request.model ?? "")) reply.dropThinking = true;
      if (stubs[0] && !isCacheLost) rewrittenChars = history.cachedChars - stubs[0].result.offset - reply.freedChars;
    }
    recordPruning(request, history, { reply, originalBytes, rewrittenChars });
  } catch (error) {
    // If the originals cannot be saved, the results stay.
    logFault("prune-json", error);
  }
  return reply;
}

function createReplacements(stubs: Stub[], leaseMs: number): PruneReply["replacements"] {
  if (stubs.length === 0) return [];
  const originals = stubs.map(({ result: { call, text, message } }) => ({
    text,
    // Masking is slow, and a path holds no secret.
    command: call.command
      ? maskSecrets(call.command, MAX_COMMAND_CHARS)
      : `${call.toolName} ${getPathArgument(call) ?? ""}`.trim().slice(0, MAX_COMMAND_CHARS),
    exitCode: message.exitCode ?? undefined,
  }));
  const paths = saveLeasedOriginals(originals, leaseMs);
  return stubs.map((stub, index) => ({ id: stub.result.call.id, text: formatStub(stub, paths[index] as string) }));
}
