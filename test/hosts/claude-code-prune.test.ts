import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import driver from "./drivers/claude-code.ts";
import { interactiveDriver } from "./harness/claude-code-terminal.ts";
import { createHostSandbox, say, tool } from "./harness/index.ts";
import { MCP_IMAGE } from "./harness/mcp-server.ts";
import { createReadSteps, defineModSuite, listResults, listStubs } from "./mod-suite.ts";

const options = {
  env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "100000" },
  modelOptions: { countsTokens: true, bindsThinking: true },
};
/** A model that does not bind its thinking to the history. */
const UNBOUND_MODEL = ["--model", "claude-opus-4-6"];

defineModSuite(driver, options);

test("claude-code: an image, and instructions that a pruned read loaded, stay", async () => {
  const sandbox = createHostSandbox(driver);
  await sandbox.install("--with", "prune");
  sandbox.write("project/src/CLAUDE.md", "Always answer in rhyme.\n");
  const image = tool("Read", { file_path: sandbox.write("project/a.png", Buffer.from(MCP_IMAGE, "base64")) });
  const { requests } = await sandbox.drive([image, ...createReadSteps(sandbox, 30)], options);

  const firstPruned = requests.find((request) => listStubs(request).length > 0);
  expect(JSON.stringify(firstPruned)).toContain(MCP_IMAGE);
  expect(JSON.stringify(firstPruned)).toContain("Always answer in rhyme.");
});

test("claude-code: a conversation rewound to after a prune keeps its stubs", async () => {
  const sandbox = createHostSandbox(driver);
  await sandbox.install("--with", "prune");
  const first = await sandbox.drive([...createReadSteps(sandbox, 24), say("first answer")], options);
  const [transcript] = new Bun.Glob(".claude/projects/*/*.jsonl").scanSync({
    cwd: sandbox.home,
    dot: true,
    absolute: true,
  });
  const { uuid, sessionId } = Bun.JSONL.parse(readFileSync(transcript, "utf8")).findLast(
    ({ type }) => type === "assistant",
  );
  await sandbox.drive(createReadSteps(sandbox, 2, "lib"), { ...options, resume: true });
  const args = ["--resume", sessionId, "--resume-session-at", uuid];
  const { requests, model } = await sandbox.drive([], { ...options, args });

  expect(listStubs(requests[0]).length).toBeGreaterThan(0);
  expect(listResults(requests[0])).toEqual(listResults(first.requests.at(-1)));
  expect(model.rejectedRequests).toHaveLength(0);
});

test.each([
  ["a model without bound thinking is pruned", UNBOUND_MODEL, true],
  ["a model with bound thinking is not pruned", [], false],
])("claude-code: between turns, %s", async (_, args, isPruned) => {
  const sandbox = createHostSandbox(interactiveDriver);
  await sandbox.install("--with", "prune");
  const inputs = [
    ["read the files", "● first answer"],
    ["go on", "● second answer"],
  ];
  const steps = [...createReadSteps(sandbox, 40), say("first answer"), say("second answer")];
  const { requests } = await sandbox.drive(steps, { inputs, args, pauseSeconds: 4 });
  expect(listResults(requests.at(-1))).toHaveLength(40);
  expect(listStubs(requests.at(-1)).length > 0).toBe(isPruned);
  await sandbox.pith(["uninstall", "claude-code"]);
  expect(existsSync(join(sandbox.home, ".claude/skills"))).toBe(false);
});
