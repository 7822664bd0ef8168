import { join } from "node:path";

/** Its own options: `settings`, for this run only, and `allow`, the rules that need no prompt. */
export default {
  name: "claude-code",
  package: "@anthropic-ai/claude-code",
  version: "2.1.361",

  start({ modules, url, prompt, resume, deny, args, settings = {}, allow = ["Bash", "Edit", "Write", "Read"] }) {
    const permissions = { allow, deny: deny.map((program) => `Bash(${program}:*)`), ...settings.permissions };
    return {
      argv: [
        join(modules, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
        ...["-p", prompt, "--permission-mode", "manual", "--settings", JSON.stringify({ ...settings, permissions })],
        ...(resume ? ["--continue"] : []),
        ...args,
      ],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "dummy",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_TELEMETRY: "1",
        DISABLE_AUTOUPDATER: "1",
      },
    };
  },

  tools: {
    shell: ({ command, extra }) => ({ name: "Bash", input: { command, ...extra } }),
    edit: ({ path, from, to }) => ({ name: "Edit", input: { file_path: path, old_string: from, new_string: to } }),
    write: ({ path, content }) => ({ name: "Write", input: { file_path: path, content } }),
  },

  exitStatus: ({ text, isError }) => (isError ? Number(text.match(/^Exit code (\d+)/)?.[1]) : 0),
};
