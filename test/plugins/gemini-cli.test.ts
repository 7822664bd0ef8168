import { afterAll, expect, test } from "bun:test";
import { existsSync, statSync } from "node:fs";
import gemini from "../../plugins/gemini-cli.ts";
import { applyEffects } from "../../src/hook/effects.ts";
import { createSandbox } from "../support/pith.ts";

afterAll(() => delete process.env.GEMINI_CLI_HOME);

/** The reply to a finished command, in a home that has these files. */
const sendReply = (result, payload) => applyEffects(gemini.reply(result, payload, { features: ["compact"] }));

function buildReply({ files = {}, trailer = "", output = "SHORT", inHome = false, dataDirectory = ".gemini" } = {}) {
  const sandbox = createSandbox();
  for (const [path, content] of Object.entries(files)) sandbox.write(path, content);
  process.env.GEMINI_CLI_HOME = sandbox.home;
  const payload = {
    hook_event_name: "AfterTool",
    session_id: "s",
    cwd: inHome ? sandbox.home : sandbox.cwd,
    transcript_path: `${sandbox.home}/${dataDirectory}/tmp/project/chats/s.jsonl`,
    tool_name: "run_shell_command",
    tool_input: { command: "make" },
    tool_response: { llmContent: `<untrusted_context>\nOutput: LONG${trailer}\n</untrusted_context>` },
  };
  const reply = sendReply({ output }, payload);
  return { sandbox, payload, reply, file: reply?.hookSpecificOutput?.tailToolCallRequest.args.file_path };
}

const buildPolicyRule = (more) => `[[rule]]\ntoolName = ["read_file", "glob"]\ndecision = "deny"\n${more}`;

test("the handed file is private, and goes once it is read; no other file does", () => {
  const { sandbox, payload, file } = buildReply();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const other = sandbox.write("project/other.txt", "");
  for (const file_path of [other, file]) {
    sendReply(
      {},
      { ...payload, tool_name: "read_file", tool_input: { file_path }, original_request_name: "run_shell_command" },
    );
  }
  expect([other, file].map(existsSync)).toEqual([true, false]);
});

test("a policy that guards only some files does not stop the delegation", () => {
  expect(
    buildReply({ files: { "home/.gemini/policies/a.toml": buildPolicyRule('argsPattern = "env"') } }).file,
  ).toBeString();
});

test.each([
  [
    "the tool is excluded",
    { files: { "home/.gemini/settings.json": '\ufeff{ // mine\r\n"tools": {"exclude": ["read_file"]}}' } },
  ],
  [
    "the tool is not listed",
    { files: { "project/.gemini/settings.json": '{"tools": {"core": ["run_shell_command"]}}' } },
  ],
  [
    "the tool is excluded and the macOS sandbox has moved the transcripts",
    {
      files: { "home/.gemini/settings.json": '{"tools": {"exclude": ["read_file"]}}' },
      dataDirectory: ".cache/.gemini",
    },
  ],
  ["a policy denies it", { files: { "home/.gemini/policies/a.toml": buildPolicyRule("") } }],
  ["the workspace is the home directory", { inHome: true }],
  ["the tool would cut a line", { output: "x".repeat(2001) }],
  ["the tool would stop early", { output: "x\n".repeat(2000) }],
])("when %s, only a failure is replaced", (_why, options) => {
  expect(buildReply(options).reply).toBeUndefined();
  expect(buildReply({ ...options, trailer: "\nExit Code: 3" }).reply).toEqual({
    decision: "deny",
    reason: expect.stringContaining("\nExit Code: 3\n"),
  });
});
