import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";

export default {
  name: "grok",
  package: "@xai-official/grok",
  version: "1.0.41",
  // The host records a turn's usage only after its Stop hooks have run.
  turnGaps: ["tokens"],

  start({ modules, url, write, prompt, resume, deny, args, mcpServer, toml = "" }) {
    const model = `[model.mock]\nmodel = "mock"\nbase_url = "${url}/v1"\napi_key = "dummy"\ncontext_window = 2000000\n`;
    const server = mcpServer
      ? `[mcp_servers.demo]\ncommand = ${JSON.stringify(mcpServer.command)}\nargs = ${JSON.stringify(mcpServer.args)}\n`
      : "";
    write("home/.grok/config.toml", `[features]\ntelemetry = false\n${model}${server}${toml}`);
    const rules = deny.flatMap((program) => ["--deny", `Bash(${program} *)`]);
    const flags = ["--model", "mock", "--always-approve", ...rules, ...(resume ? ["--continue"] : [])];
    return {
      argv: [unpackBinary(modules), ...flags, ...args, "-p", prompt],
      env: { XAI_API_KEY: "dummy", GROK_DISABLE_AUTOUPDATER: "1" },
    };
  },

  tools: {
    shell: ({ command, extra }) => ({ name: "run_terminal_command", input: { command, description: "Run", ...extra } }),
    edit: ({ path, from, to }) => ({
      name: "search_replace",
      input: { file_path: path, old_string: from, new_string: to },
    }),
    write: ({ path, content }) => ({ name: "write", input: { file_path: path, content } }),
  },

  exitStatus: ({ text }) => Number(text.match(/^exit: (\d+)/)?.[1]),
};

/** Decompresses the binary once. The package's launcher would do so again for every temporary home. */
function unpackBinary(modules) {
  const binary = join(modules, `@xai-official/grok-${process.platform}-${process.arch}/bin/grok`);
  if (existsSync(binary)) return binary;
  const draft = `${binary}.${process.pid}`;
  writeFileSync(draft, brotliDecompressSync(readFileSync(`${binary}.br`)), { mode: 0o755 });
  renameSync(draft, binary);
  return binary;
}
