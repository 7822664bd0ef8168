import { join } from "node:path";

export default {
  name: "qwen-code",
  package: "@qwen-code/qwen-code",
  version: "0.35.1",

  start({ modules, url, merge, prompt, resume, deny, args }) {
    merge("home/.qwen/settings.json", {
      general: { enableAutoUpdate: false },
      memory: { enableManagedAutoMemory: false },
      permissions: { deny: deny.map((program) => `Bash(${program} *)`) },
    });
    return {
      argv: [
        join(modules, ".bin/qwen"),
        ...["--auth-type", "openai", "--approval-mode", "yolo", "-p", prompt],
        ...(resume ? ["--continue"] : []),
        ...args,
      ],
      env: {
        OPENAI_API_KEY: "dummy",
        OPENAI_BASE_URL: `${url}/v1`,
        OPENAI_MODEL: "mock",
        QWEN_USAGE_STATISTICS_ENABLED: "false",
        // The host stops reading when the command exits, and gives no sign of having read. Under load that loses output.
        AFTER_JOB: "sleep 0.5",
      },
    };
  },

  tools: {
    shell: ({ command, extra }) => ({ name: "run_shell_command", input: { command, description: "Run it", ...extra } }),
    edit: ({ path, from, to }) => ({ name: "edit", input: { file_path: path, old_string: from, new_string: to } }),
    write: ({ path, content }) => ({ name: "write_file", input: { file_path: path, content } }),
  },

  exitStatus: ({ text }) => Number(text.match(/^Exit Code: (\d+)$/m)?.[1]),
};
