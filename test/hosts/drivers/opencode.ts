import { existsSync } from "node:fs";
import { join } from "node:path";
import { MCP_SERVER } from "../harness/mcp-server.ts";

const PLATFORM = `${process.platform}-${process.arch}`;

/**
 * Returns `$AFTER_JOB` for version 1, which drops what it has not read when a command ends. Its spill file shows when
 * it has read a long output. Of a short one it gives no sign.
 */
const buildAwaitRead = (name) => `[ "$1" -lt 1100 ] && sleep 0.5 || until
  spill=$(ls -dt "$HOME"/.local/share/${name}/tool-output/* 2>/dev/null | head -1)
  [ ! "$spill" -ot runs ] && grep -qs "record 0*$1 " "$spill"
do sleep 0.05; done`;

/**
 * Returns a driver for OpenCode or a fork of it. Its own options: `gpt`, for the model id that gets `apply_patch` in
 * place of the edit tools; `claude`, a model id to serve over the Messages API; `permission`; `mcp`; and `fork`.
 */
export function createDriver({ name, typesPackage, runArgs = [], env, ...driver }) {
  const prefix = name.toUpperCase();
  return {
    name,
    start({ modules, url, root, write, prompt, resume, fork, deny, args, gpt, claude, permission, mcp }) {
      const model = claude ?? (gpt ? "gpt-5" : "mock");
      const providerId = claude ? "anthropic" : "mock";
      const provider = {
        npm: claude ? "@ai-sdk/anthropic" : "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: "dummy" },
        models: { [model]: {} },
      };
      const bash = { "*": "allow", ...Object.fromEntries(deny.map((program) => [`${program} *`, "deny"])) };
      // Without these the host spends a minute trying to install its plugin types.
      const lock = JSON.stringify({ packages: { "": { dependencies: { [typesPackage]: "*" } } } });
      for (const directory of [`home/.config/${name}`, `project/.${name}`].filter(
        (path, index) => index === 0 || existsSync(join(root, path)),
      )) {
        write(`${directory}/node_modules/.keep`, "");
        write(`${directory}/package-lock.json`, lock);
      }
      return {
        argv: [
          join(modules, this.package, "bin", name),
          "run",
          ...runArgs,
          "-m",
          `${providerId}/${model}`,
          ...(resume || fork ? ["--continue"] : []),
          ...(fork ? ["--fork"] : []),
          ...args,
          prompt,
        ],
        env: {
          [`${prefix}_CONFIG_CONTENT`]: JSON.stringify({
            provider: { [providerId]: provider },
            permission: { bash, ...permission },
            snapshot: false,
            mcp: mcp && { demo: { type: "local", command: [MCP_SERVER.command, ...MCP_SERVER.args] } },
          }),
          [`${prefix}_DISABLE_AUTOUPDATE`]: "1",
          [`${prefix}_DISABLE_MODELS_FETCH`]: "1",
          [`${prefix}_DISABLE_LSP_DOWNLOAD`]: "1",
          [`${prefix}_DISABLE_DEFAULT_PLUGINS`]: "1",
          npm_config_offline: "true",
          AFTER_JOB: buildAwaitRead(name),
          ...env,
        },
      };
    },

    tools: {
      shell: ({ command, extra }) => ({ name: "bash", input: { command, description: "Run it", ...extra } }),
      read: ({ path }) => ({ name: "read", input: { filePath: path } }),
      edit: ({ path, from, to }) => ({ name: "edit", input: { filePath: path, oldString: from, newString: to } }),
      write: ({ path, content }) => ({ name: "write", input: { filePath: path, content } }),
      patch: ({ text }) => ({ name: "apply_patch", input: { patchText: text } }),
    },

    exitStatus: ({ text }) => Number(text.match(/\nExit code: (\d+)$/)?.[1] ?? 0),
    ...driver,
  };
}

export const VERSION_2_DRIVER = createDriver({
  name: "opencode",
  package: `@opencode/cli-${PLATFORM}`,
  version: "2.2.5",
  typesPackage: "@opencode/plugin",
  // Otherwise the host starts a background service that outlives the run.
  runArgs: ["--standalone"],
  env: { AFTER_JOB: "" },
  tools: {
    shell: ({ command, extra }) => ({ name: "shell", input: { command, ...extra } }),
    read: ({ path }) => ({ name: "read", input: { path } }),
    edit: ({ path, from, to }) => ({ name: "edit", input: { path, oldString: from, newString: to } }),
    write: ({ path, content }) => ({ name: "write", input: { path, content } }),
    patch: ({ text }) => ({ name: "patch", input: { patchText: text } }),
  },
  exitStatus: ({ text }) => Number(text.match(/\nExited with code (\d+)$/)?.[1] ?? 0),
});

export default createDriver({
  name: "opencode",
  package: `opencode-${PLATFORM}`,
  version: "1.19.6",
  typesPackage: "@opencode-ai/plugin",
});
