import { join } from "node:path";

/** Its own option: `allow`, the tools that need no prompt. */
export default {
  name: "codebuddy",
  package: "@tencent-ai/codebuddy-code",
  version: "2.192.0",

  start({
    modules,
    url,
    write,
    prompt,
    resume,
    deny,
    args,
    allow = ["Bash", "Edit", "Write", "Read"],
    denyRules = [],
  }) {
    const limits = { supportsToolCall: true, maxInputTokens: 200_000, maxOutputTokens: 8192 };
    const model = { id: "mock", name: "mock", apiKey: "dummy", url: `${url}/v1/chat/completions`, ...limits };
    write("home/.codebuddy/models.json", JSON.stringify({ models: [model] }));
    const permissions = { allow, deny: [...deny.map((program) => `Bash(${program}:*)`), ...denyRules] };
    return {
      argv: [
        join(modules, ".bin/codebuddy"),
        ...["--model", "mock", "-p", prompt, "--settings", JSON.stringify({ permissions })],
        ...(resume ? ["--continue"] : []),
        ...args,
      ],
      env: {
        CODEBUDDY_API_KEY: "dummy",
        CODEBUDDY_BASE_URL: `${url}/v1`,
        DISABLE_TELEMETRY: "1",
        DISABLE_GALILEO: "1",
        DISABLE_AUTOUPDATER: "1",
        CODEBUDDY_REMOTE_CONFIG_DISABLED: "1",
        CODEBUDDY_DISABLE_PLUGIN_INSTALLS: "1",
      },
    };
  },

  tools: {
    shell: ({ command, extra }) => ({ name: "Bash", input: { command, description: "Run it", ...extra } }),
    edit: ({ path, from, to }) => ({ name: "Edit", input: { file_path: path, old_string: from, new_string: to } }),
    write: ({ path, content }) => ({ name: "Write", input: { file_path: path, content } }),
  },

  exitStatus: ({ text }) => Number(text.match(/^Exit Code: (\d+)$/m)?.[1]),
};
