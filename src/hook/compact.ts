import { Compaction } from "../compact/compaction.ts";
import { createJob, type Job } from "../compact/job.ts";
import { isCompacted } from "../compact/notices.ts";
import type { HookResult, Host, HostEvent, McpResult, ShellResult } from "../host/contract/index.ts";
import { logFault } from "../store/faults.ts";
import { fs } from "../system/fs.ts";
import { readChunks } from "../system/io.ts";

/** No host takes a replacement this long, so a longer one is not worth holding. */
const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;

/** Returns a shorter text for a shell or MCP result, or on the rewrite route a wrapped command for a proposed one. */
export async function handleEvent(event: HostEvent, host: Host): Promise<HookResult> {
  if (event.type === "pre-tool" && host.compaction.route === "rewrite") {
    return (await import("./rewrite.ts")).handleEvent(event, host);
  }
  if (event.type !== "post-tool") return {};
  if (event.mcp) return compactMcpResult(event.mcp, event.cwd, host);
  if (!event.shell?.result) return {};
  const { output, exitCode, fallback, shownChars, limitChars } = event.shell.result;
  if (typeof output === "string" && isCompacted(output)) return {};

  const job = createJob({
    command: event.shell.command,
    cwd: event.cwd,
    host,
    shownChars,
    limitChars,
    statsMode: fallback ? "if-changed" : "always",
    onProblem: (problem) => logFault(host.name, problem),
  });
  if (fallback && job.source.fidelity === "verbatim") return {};
  return compactOutput(job, output, exitCode);
}

function compactMcpResult(result: McpResult, cwd: string, host: Host): HookResult {
  const { toolName, output, limitChars, shownChars = limitChars } = result;
  if (!exceedsLimit(output, limitChars)) return {};
  const job = createJob({
    command: "",
    toolName,
    cwd,
    host,
    shownChars,
    limitChars,
    statsMode: "if-changed",
    onProblem: (problem) => logFault(host.name, problem),
  });
  return compactOutput(job, output);
}

function exceedsLimit(output: McpResult["output"], limitChars: number): boolean {
  if (typeof output === "string") return output.length > limitChars;
  const decoder = new TextDecoder();
  let charCount = 0;
  for (const chunk of readOutputChunks(output)) {
    charCount += decoder.decode(chunk, { stream: true }).length;
    if (charCount > limitChars) return true;
  }
  return false;
}

function compactOutput(job: Job, output: ShellResult["output"], exitCode?: number): HookResult {
  const shown: Uint8Array[] = [];
  let shownBytes = 0;
  const compaction = new Compaction(job, (bytes) => {
    shownBytes += bytes.length;
    if (shownBytes <= MAX_REPLY_BYTES) shown.push(Buffer.from(bytes));
  });
  for (const chunk of readOutputChunks(output)) compaction.push(chunk);
  const { isChanged } = compaction.end(exitCode);
  return isChanged && shownBytes <= MAX_REPLY_BYTES ? { output: Buffer.concat(shown).toString().trimEnd() } : {};
}

/** Avoids a second copy of a huge output. Each chunk is valid only until the next one. */
function* encodeInChunks(text: string): Generator<Uint8Array> {
  const buffer = Buffer.allocUnsafe(Math.min(3 * text.length, CHUNK_BYTES));
  const encoder = new TextEncoder();
  for (let offset = 0; offset < text.length;) {
    const { read, written } = encoder.encodeInto(text.slice(offset), buffer);
    offset += read;
    yield buffer.subarray(0, written);
  }
}

function readOutputChunks(output: ShellResult["output"]): Iterable<Uint8Array> {
  if (typeof output === "string") return encodeInChunks(output);
  // The name comes from text that a command could have printed: follow no link, and wait on no pipe.
  if (!fs.lstatSync(output.file).isFile())
    throw new Error(`the host's spill file ${output.file} is not a regular file`);
  return readChunks(fs.openSync(output.file, "r"));
}
