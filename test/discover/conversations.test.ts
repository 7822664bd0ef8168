import { expect, test } from "bun:test";
import { conversation as claudeCode } from "../../plugins/claude-code/conversation.ts";
import { CostModel } from "../../src/discover/cost-model.ts";
import { createSource } from "../prune/support.ts";
import { createSandbox } from "../support/pith.ts";

const SESSIONS = "home/.pi/agent/sessions/project";

function createTranscript(readCount, model) {
  const messages = Array.from({ length: readCount }, (_, index) => [
    {
      role: "assistant",
      model,
      content: [{ type: "toolCall", id: `c${index}`, name: "read", arguments: { path: `${index}.ts` } }],
    },
    { role: "toolResult", toolCallId: `c${index}`, content: [{ type: "text", text: createSource(index) }] },
  ]).flat();
  return messages
    .map((message, index) => `${JSON.stringify({ type: "message", id: `m${index}`, message })}\n`)
    .join("");
}

async function discoverConversations(...transcripts) {
  const sandbox = createSandbox();
  for (const [index, text] of transcripts.entries()) sandbox.write(`${SESSIONS}/${index}.jsonl`, text);
  return JSON.parse((await sandbox.pith(["discover", "--format", "json"])).stdout).conversations;
}

test("pruning lowers a long conversation's modelled cost, and a fork counts once", async () => {
  const groups = await discoverConversations(createTranscript(80, "gpt-5.5"), createTranscript(10, "gpt-5.5"));
  expect(groups).toMatchObject([{ name: "pi", conversations: 1, withCompaction: groups[0].withoutPith }]);
  expect(groups[0].withPruning).toBeLessThan(groups[0].withoutPith * 0.8);
});

test("no saving is claimed for a model that binds its thinking, or a conversation that already used pith", async () => {
  const [group] = await discoverConversations(createTranscript(80, "claude-opus-5-5"));
  expect(group.withPruning).toBe(group.withoutPith);
  expect(await discoverConversations(createTranscript(80).replace("export function", "[pith: pruned"))).toEqual([]);
});

test("the cost model charges a cache rewrite, and a recall for pruned text that a call uses", () => {
  const model = new CostModel((text) => text.trim().length);
  const measureCost = (action) => {
    const before = model.totals.cost;
    action();
    return model.totals.cost - before;
  };
  model.addInput({ role: "tool", id: "a", text: "rare_name" });
  model.addInput({ role: "user", text: "x".repeat(100) });
  expect(measureCost(() => model.chargeRequest())).toBeCloseTo(2000 + 1.25 * 109);
  expect(measureCost(() => model.chargeRequest())).toBeCloseTo(2000 + 0.1 * 109);
  model.applyReplacements([{ id: "a", text: "stub" }]);
  expect(measureCost(() => model.chargeRequest())).toBeCloseTo(2000 + 1.25 * 104);
  for (const id of ["b", "c"]) model.addResponse({ role: "assistant", calls: [{ id, command: "grep rare_name" }] });
  expect(model.totals).toMatchObject({ requests: 4, recalls: 1, batches: 1 });
});

test("Claude Code's rows give calls, results and compactions", () => {
  const rows = [
    {
      message: {
        role: "assistant",
        id: "r",
        content: [{ type: "thinking" }, { type: "tool_use", id: "a", name: "Read" }],
      },
    },
    {
      message: {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: "a", content: [{ text: "x" }], is_error: true }],
      },
    },
    { type: "system", subtype: "compact_boundary" },
    { message: { role: "user", content: "Go on." } },
  ];
  expect(rows.flatMap(claudeCode.parseRow)).toEqual([
    { role: "assistant", responseId: "r", calls: [{ id: "a", toolName: "read" }] },
    { role: "tool", id: "a", text: "x", exitCode: 1 },
    { role: "compaction" },
    { role: "user", text: "Go on." },
  ]);
});
