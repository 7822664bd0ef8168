// Replays recorded conversations through the compiled binary, and prints their modelled cost as a share of the cost
// without pith. docs/prune.md describes the measure and the data.
// usage: bun test/bench/conversations.ts DIRECTORY… [--limit N]
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { CostModel } from "../../src/discover/cost-model.ts";

const PITH = join(import.meta.dir, "../../dist/pith");
const TOOL_NAMES = {
  shell: "exec",
  read: "read",
  search: "grep",
  list: "glob",
  edit: "edit",
  fetch: "fetch",
  mcp: "mcp",
};
const MIN_COMPACTED_CHARS = 400;
const MODES = ["compact", "prune", "prune at prompts"];

const { values: options, positionals: directories } = parseArgs({
  allowPositionals: true,
  options: { limit: { type: "string" } },
});
if (directories.length === 0) {
  console.error("Name a directory of conversations. docs/prune.md says how to make one.");
  process.exit(1);
}
const home = mkdtempSync(join(tmpdir(), "r"));
process.on("exit", () => rmSync(home, { recursive: true }));

function callPith(command, request) {
  const env = { HOME: home, TMPDIR: home };
  const run = Bun.spawnSync([PITH, command], { stdin: Buffer.from(JSON.stringify(request)), cwd: home, env });
  if (!run.success) throw new Error(`pith ${command} failed: ${run.stderr}`);
  return JSON.parse(run.stdout.toString());
}

function compactResult({ kind, command, input, output, exitCode, headerLength = 0 }) {
  if (output.length < MIN_COMPACTED_CHARS) return output;
  const request = {
    toolName: TOOL_NAMES[kind] ?? "other",
    command,
    args: input,
    exitCode,
    combinedText: output.slice(headerLength),
  };
  return output.slice(0, headerLength) + callPith("reduce-json", request).inlineText;
}

/** Without a `mode`, the conversation is replayed as it was recorded. */
function replayConversation(steps, mode) {
  const model = new CostModel((text) => countTokens(text, { disallowedSpecial: new Set() }));
  let lastRequest;
  for (const [index, step] of steps.entries()) {
    if (step.type === "compaction") model.clearContext();
    if (step.type === "prompt") model.addInput({ role: "user", text: step.text });
    if (step.type !== "tool") continue;
    if (step.request !== lastRequest) {
      const atPromptsOnly = mode === "prune at prompts";
      if (mode === "prune" || (atPromptsOnly && steps[index - 1]?.type === "prompt")) {
        model.applyReplacements(callPith("prune-json", { messages: model.messages, atPromptsOnly }).replacements);
      }
      model.chargeRequest();
      lastRequest = step.request;
    }
    const call = {
      id: `call-${index}`,
      toolName: TOOL_NAMES[step.kind] ?? "other",
      command: step.command,
      args: step.input,
    };
    model.addResponse({ role: "assistant", text: step.text, calls: [call] });
    if (mode) step.compactedOutput ??= compactResult(step);
    model.addInput(
      { role: "tool", id: call.id, text: step.output, exitCode: step.exitCode },
      mode && step.compactedOutput,
    );
  }
  model.chargeRequest();
  return model.totals;
}

const sumField = (rows, field) => rows.reduce((sum, row) => sum + row[field], 0);

for (const directory of directories) {
  const names = readdirSync(directory)
    .sort()
    .slice(0, Number(options.limit ?? Infinity));
  const conversations = await Promise.all(
    names.map(async (name) =>
      (await Bun.file(join(directory, name)).json()).steps.filter(({ agent = "main" }) => agent === "main"),
    ),
  );
  const baseline = conversations.map((steps) => replayConversation(steps));
  const rows = MODES.map((mode) => {
    const totals = conversations.map((steps) => replayConversation(steps, mode));
    const getRate = (field) => ((100 * sumField(totals, field)) / sumField(baseline, "requests")).toFixed(1);
    return {
      mode,
      cost: (sumField(totals, "cost") / sumField(baseline, "cost")).toFixed(3),
      "worst conversation": Math.max(...totals.map(({ cost }, index) => cost / baseline[index].cost)).toFixed(3),
      "recalls in 100 requests": getRate("recalls"),
      "batches in 100 requests": getRate("batches"),
    };
  });
  console.log(`${basename(directory)}: ${names.length} conversations`);
  console.table(rows);
}
