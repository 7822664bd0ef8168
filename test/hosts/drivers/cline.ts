import { join } from "node:path";

export default {
  name: "cline",
  package: "cline",
  version: "3.0.76",
  writeOnlyCreates: true,

  start({ modules, url, write, prompt, deny, args, mcpServer }) {
    const settings = { provider: "openai-compatible", apiKey: "dummy", model: "mock", baseUrl: `${url}/v1` };
    const providers = { "openai-compatible": { settings, updatedAt: new Date().toISOString(), tokenSource: "manual" } };
    write("home/.cline/data/settings/providers.json", JSON.stringify({ version: 1, providers }));
    if (mcpServer) {
      write("home/.cline/data/settings/cline_mcp_settings.json", JSON.stringify({ mcpServers: { demo: mcpServer } }));
    }
    // The host has no rules for single commands: users add a plugin like this one.
    if (deny.length > 0) {
      write(
        "home/.cline/plugins/rules.js",
        `export default { name: "rules", manifest: { capabilities: ["hooks"] }, hooks: { beforeTool: ({ input }) =>
          input.commands?.some((command) => ${JSON.stringify(deny)}.includes(command.split(" ")[0])) ? { skip: true, reason: "Denied" } : undefined } };`,
      );
    }
    const binary = join(modules, `@cline/cli-${process.platform}-${process.arch}/bin/cline`);
    const flags = ["--provider", "openai-compatible", "--model", "mock", "--act", "--auto-approve", "true"];
    // The host takes a single word for a subcommand.
    const message = prompt.includes(" ") ? prompt : `${prompt} on`;
    return {
      argv: [binary, ...flags, "--retries", "100", "--compaction", "off", ...args, message],
      env: {
        CLINE_TELEMETRY_DISABLED: "1",
        CLINE_NO_AUTO_UPDATE: "1",
        CLINE_SESSION_BACKEND_MODE: "local",
        // The default of 4 seconds expires on a busy machine.
        CLINE_PLUGIN_IMPORT_TIMEOUT_MS: "120000",
      },
    };
  },

  tools: {
    shell: ({ command }) => ({ name: "run_commands", input: { commands: [command] } }),
    read: ({ path }) => ({ name: "read_files", input: { files: [{ path }] } }),
    edit: ({ path, from, to }) => ({ name: "editor", input: { path, old_text: from, new_text: to } }),
    write: ({ path, content }) => ({ name: "editor", input: { path, new_text: content } }),
  },

  /** Returns the output of a call with one command, which the model receives inside a JSON array. */
  decodeResult({ text }) {
    const entries = text.startsWith('[{"query":') ? JSON.parse(text) : [];
    return entries.length === 1 ? { text: entries[0].result } : undefined;
  },

  exitStatus: ({ text }) => Number(text.match(/Command exited with code (\d+)/)?.[1] ?? 0),
};
