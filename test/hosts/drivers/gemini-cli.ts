import { join } from "node:path";

/** Its own option: `denyTools`, whole tools that a policy refuses. */
export default {
  name: "gemini-cli",
  package: "@google/gemini-cli",
  version: "0.72.0",

  start({ modules, url, merge, write, prompt, resume, deny, args, denyTools = [] }) {
    merge("home/.gemini/settings.json", {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    });
    const rule = [
      ...deny.map((commandPrefix) => ({ toolName: "run_shell_command", commandPrefix })),
      ...denyTools.map((toolName) => ({ toolName })),
    ].map((match) => ({ ...match, decision: "deny", priority: 900 }));
    if (rule.length > 0) write("home/.gemini/policies/deny.toml", Bun.TOML.stringify({ rule }));
    return {
      argv: [
        join(modules, ".bin/gemini"),
        ...["-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt],
        ...(resume ? ["--resume", "latest"] : []),
        ...args,
      ],
      env: {
        GEMINI_API_KEY: "dummy",
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    };
  },

  tools: {
    shell: ({ command, extra }) => ({ name: "run_shell_command", input: { command, description: "Run it", ...extra } }),
    edit: ({ path, from, to }) => ({
      name: "replace",
      input: { file_path: path, instruction: "Edit it", old_string: from, new_string: to },
    }),
    write: ({ path, content }) => ({ name: "write_file", input: { file_path: path, content } }),
  },

  exitStatus: ({ text }) => Number(text.match(/^Exit Code: (\d+)$/m)?.[1] ?? 0),
};
