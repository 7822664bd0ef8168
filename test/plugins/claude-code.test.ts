import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import host from "../../plugins/claude-code.ts";
import { UnrecognizedFormatError } from "../../src/host/contract/index.ts";
import { createSandbox, ROOT } from "../support/pith.ts";

const loadPayload = (name) => JSON.parse(readFileSync(join(ROOT, `test/fixtures/payloads/${name}.json`), "utf8"));
const LOG = Array.from({ length: 900 }, (_, index) => `INFO copied record ${index} to the archive\n`).join("");
const runHook = (sandbox, body, env, ...flags) =>
  sandbox.pith(["hook", "claude-code", ...flags], { stdin: JSON.stringify(body), env });

test("a session's start adds the delegation once, and only for compaction", async () => {
  const sandbox = createSandbox();
  const env = { CLAUDE_ENV_FILE: sandbox.write("env.sh", "export OTHER=1") };
  await runHook(sandbox, loadPayload("claude-code/SessionStart"), env, "--with", "turns");
  expect(readFileSync(env.CLAUDE_ENV_FILE, "utf8")).toBe("export OTHER=1");

  for (const _ of [1, 2])
    expect((await runHook(sandbox, loadPayload("claude-code/SessionStart"), env)).stdout).toBe("");
  expect(readFileSync(env.CLAUDE_ENV_FILE, "utf8")).toMatch(/^export OTHER=1\nif .* shell claude-code .*\n$/);
});

test("stands down for the hosts that borrow its hooks", async () => {
  const sandbox = createSandbox();
  const env = { CLAUDE_ENV_FILE: join(sandbox.root, "env.sh") };
  const fromCursor = { ...loadPayload("claude-code/SessionStart"), cursor_version: "3.9.16" };
  await runHook(sandbox, fromCursor, env);

  expect(existsSync(env.CLAUDE_ENV_FILE)).toBe(false);
  expect(host.read(fromCursor, {})).toBeUndefined();
  const fromGrok = { ...loadPayload("claude-code/SessionStart"), hookEventName: "session_start" };
  expect(host.read(fromGrok, {})).toBeUndefined();
  expect(host.read(loadPayload("copilot-cli/pascal-case.PreToolUse.shell"), {})).toBeUndefined();
});

test("reads a spill file only from the session's own directory", async () => {
  const sandbox = createSandbox();
  const large = { ...loadPayload("claude-code/PostToolUse.shell-large"), cwd: sandbox.cwd };
  const spilledTo = (directory) => ({
    ...large,
    transcript_path: join(sandbox.home, `${large.session_id}.jsonl`),
    tool_response: { ...large.tool_response, persistedOutputPath: sandbox.write(`${directory}/b1.txt`, LOG) },
  });

  expect((await runHook(sandbox, spilledTo(`home/${large.session_id}/tool-results`))).stdout).toContain("record 899");
  expect((await runHook(sandbox, spilledTo("home/elsewhere"))).stdout).toBe("");
});

test("offers to ask only where someone can answer", () => {
  const edit = loadPayload("claude-code/PreToolUse.edit");
  expect(host.read({ ...edit, permission_mode: "acceptEdits" }, {})).toMatchObject({
    decisions: ["ask", "allow", "deny"],
    autoAccepted: true,
  });
  expect(host.read({ ...edit, permission_mode: "dontAsk" }, {}).decisions).not.toContain("ask");
});

test("finds a long command that is full of quotes", () => {
  const command = `cat <<'END'\n${"it's\n".repeat(12_000)}END`;
  const script = `: && eval '${command.replaceAll("'", `'"'"'`)}' && pwd -P >| /t/cwd`;
  expect(host.compaction.commandIn(script)).toBe(command);
});

test("reports a script or a result of an unknown shape", () => {
  const script = ": && eval 'ls' 2>&1 && pwd -P >| /t/cwd";
  expect(() => host.compaction.commandIn(script)).toThrow(UnrecognizedFormatError);
  const payload = { ...loadPayload("claude-code/PostToolUse.shell-large"), tool_response: { output: "text" } };
  expect(host.read(payload, {}).unrecognized).toBe("a Bash tool_response has no stdout");
});
