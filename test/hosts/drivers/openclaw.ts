import { join } from "node:path";

export default {
  name: "openclaw",
  package: "openclaw",
  version: "2026.9.6",

  start({ modules, url, cwd, write, merge, prompt, deny, args }) {
    const models = [{ id: "mock", name: "Mock", contextWindow: 1_000_000, compat: { supportsUsageInStreaming: true } }];
    merge("home/.openclaw/openclaw.json", {
      models: { providers: { mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models } } },
      agents: { defaults: { model: { primary: "mock/mock" }, workspace: cwd, skipBootstrap: true } },
      update: { checkOnStart: false },
      plugins: { entries: { pith: { enabled: true, hooks: { allowConversationAccess: true } } } },
    });
    // The host has only an allowlist for commands: users who deny one add a plugin like this.
    if (deny.length > 0) {
      const manifest = { id: "rules", activation: { onStartup: true }, configSchema: { type: "object" } };
      write("home/.openclaw/extensions/rules/openclaw.plugin.json", JSON.stringify(manifest));
      write(
        "home/.openclaw/extensions/rules/index.js",
        `export default { id: "rules", register: (api) => api.on("before_tool_call", ({ params }) =>
          ${JSON.stringify(deny)}.includes(params.command?.split(" ")[0]) ? { block: true, blockReason: "Denied" } : undefined) };`,
      );
      merge("home/.openclaw/openclaw.json", { plugins: { entries: { rules: { enabled: true } } } });
    }
    return {
      argv: [
        join(modules, ".bin/openclaw"),
        "agent",
        "--local",
        "--session-id",
        crypto.randomUUID(),
        ...args,
        "--message",
        prompt,
      ],
      env: { DO_NOT_TRACK: "1", OPENCLAW_NO_AUTO_UPDATE: "1", NODE_COMPILE_CACHE: join(modules, ".compile-cache") },
    };
  },

  tools: {
    shell: ({ command, extra }) => ({ name: "exec", input: { command, yieldMs: 120_000, ...extra } }),
    edit: ({ path, from, to }) => ({ name: "edit", input: { path, edits: [{ oldText: from, newText: to }] } }),
    write: ({ path, content }) => ({ name: "write", input: { path, content } }),
  },

  exitStatus: ({ text }) => Number(text.match(/\(Command exited with code (\d+)\)$/)?.[1] ?? 0),
};
