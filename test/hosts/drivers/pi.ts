import { readdirSync } from "node:fs";
import { join } from "node:path";
import { MCP_SERVER } from "../harness/mcp-server.ts";

function findLatestSession(home) {
  const directory = join(home, ".pi/agent/sessions");
  const names = readdirSync(directory, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  return join(directory, names.sort().at(-1));
}

/** Its own options: `claude`, a model id to serve over the Messages API; `contextWindow`; `mcp`; and `fork`. */
export default {
  name: "pi",
  package: "@earendil-works/pi-coding-agent",
  version: "1.12.0",

  start({ modules, url, home, write, prompt, resume, fork, deny, args, claude, contextWindow, mcp }) {
    const mock = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models: [{ id: "mock" }] };
    const modelOverrides = { [claude]: { contextWindow } };
    const providers = claude ? { anthropic: { baseUrl: url, apiKey: "dummy", modelOverrides } } : { mock };
    write("home/.pi/agent/models.json", JSON.stringify({ providers }));
    if (mcp) {
      write("home/.pi/agent/mcp.json", JSON.stringify({ mcpServers: { demo: { ...MCP_SERVER, exposure: "direct" } } }));
    }
    // The host has no rules of its own: users add an extension like this one, which loads after pith's.
    write(
      "home/.pi/agent/extensions/rules.js",
      `export default (pi) => pi.on("tool_call", ({ input }) =>
        ${JSON.stringify(deny)}.includes(input.command?.split(" ")[0]) ? { block: true, reason: "Denied" } : undefined);`,
    );
    return {
      argv: [
        join(modules, ".bin/pi"),
        "--provider",
        Object.keys(providers)[0],
        "--model",
        claude ?? "mock",
        ...(fork ? ["--fork", findLatestSession(home)] : []),
        ...(resume ? ["--continue"] : []),
        ...args,
        "-p",
        prompt,
      ],
      env: { PI_OFFLINE: "1", PI_TELEMETRY: "0" },
    };
  },

  tools: {
    shell: ({ command, extra }) => ({ name: "bash", input: { command, ...extra } }),
    read: ({ path }) => ({ name: "read", input: { path } }),
    edit: ({ path, from, to }) => ({ name: "edit", input: { path, edits: [{ oldText: from, newText: to }] } }),
    write: ({ path, content }) => ({ name: "write", input: { path, content } }),
  },

  exitStatus: ({ text }) => Number(text.match(/\nCommand exited with code (\d+)$/)?.[1] ?? 0),
};
