import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Connection } from "../../src/preview/neovim/connection.ts";
import { installCondaProgram } from "../support/tools.ts";

/** The oldest Neovim that previews support, and the newest. */
export const VERSIONS = { oldest: "nvim=0.10", newest: "nvim" };

const started = [];
process.on("exit", () => {
  for (const child of started) child.kill("SIGKILL");
});

/** Polls `probe` until it returns a truthy value, and returns that value. */
export async function waitUntil(probe, timeoutMs = 30_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await Bun.sleep(10)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`timed out after ${timeoutMs} ms waiting for ${probe}`);
}

/** Limits the search to this sandbox's instances, allows for a loaded machine, and opens previews without delay. */
export function buildNeovimEnv(sandbox) {
  const runtime = join(sandbox.root, "run");
  mkdirSync(runtime, { recursive: true, mode: 0o700 });
  return { XDG_RUNTIME_DIR: runtime, PITH_PREVIEW_BUSY_MS: "20000", PITH_PREVIEW_DELAY_MS: "0" };
}

/** A real Neovim in the sandbox, listening where it does by default. With `screen`, a UI is attached to it. */
export async function startNeovim(
  sandbox,
  { cwd = sandbox.cwd, spec = VERSIONS.newest, screen = true, env = {} } = {},
) {
  mkdirSync(cwd, { recursive: true });
  const announce = "lua io.stdout:write(vim.v.servername, '\\n'); io.stdout:flush()";
  const child = Bun.spawn([installCondaProgram(spec, "nvim"), "--clean", "--headless", "-n", "-c", announce], {
    cwd,
    env: { ...sandbox.env, ...buildNeovimEnv(sandbox), ...env },
    stderr: "ignore",
  });
  started.push(child);
  const address = new TextDecoder().decode((await child.stdout.getReader().read()).value).trim();
  await waitUntil(() => existsSync(address));
  const connection = await Connection.open(address, 30_000);
  const request = (method, ...args) => connection.request(method, args);
  const lua = (source, ...args) => request("nvim_exec_lua", source, args);
  if (screen) {
    const display = await Connection.open(address, 30_000);
    await display.request("nvim_ui_attach", [160, 50, { ext_linegrid: true }]);
  }
  return {
    address,
    child,
    request,
    lua,
    ex: (command) => request("nvim_command", command),
    type: (keys) => request("nvim_input", keys),
    pending: async () => ({ ...(await lua("return package.loaded.pith and require('pith').pending() or {}")) }),
    /** pith's windows, in all tabs. */
    panes: () =>
      lua(`local panes = {}
        for _, window in ipairs(vim.api.nvim_list_wins()) do
          local buffer = vim.api.nvim_win_get_buf(window)
          local source = vim.b[buffer].pith
          local name = source and source.kind .. "/" .. vim.fs.basename(source.path)
          panes[#panes + 1] = name and {
            name = name, window = window, buffer = buffer, diff = vim.wo[window].diff,
            tab = vim.api.nvim_tabpage_get_number(vim.api.nvim_win_get_tabpage(window)),
            lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, false),
            title = vim.api.nvim_eval_statusline(vim.wo[window].winbar, { winid = window, maxwidth = 400 }).str,
          }
        end
        return panes`),
    /** The characters on the screen. */
    screen: () =>
      lua(`vim.cmd.redraw()
        local rows = {}
        for row = 1, vim.o.lines do
          local cells = {}
          for column = 1, vim.o.columns do cells[column] = vim.fn.screenstring(row, column) end
          rows[row] = table.concat(cells)
        end
        return table.concat(rows, "\\n")`),
  };
}

/** Whether the title of `pane` shows that a hook waits for a verdict. */
export const isUnderReview = ({ title }) => /accept|PithReview/i.test(title);

export async function stopNeovims() {
  for (const child of started.splice(0)) {
    child.kill("SIGKILL");
    await child.exited;
  }
}

/** Sends a conversation's events through the real hook: Claude Code's payloads, and Codex's for patches. */
export function createAgent(sandbox, { session = "one", env = {}, cwd = sandbox.cwd, mode = "default" } = {}) {
  let calls = 0;
  async function send(host, payload) {
    const stdin = JSON.stringify({ session_id: session, cwd, permission_mode: mode, ...payload });
    const run = await sandbox.pith(["hook", host, "--with", "preview"], {
      stdin,
      env: { ...buildNeovimEnv(sandbox), ...env },
    });
    const faults = join(sandbox.home, ".local/state/pith/faults.jsonl");
    if (existsSync(faults)) throw new Error(readFileSync(faults, "utf8"));
    if (run.exitCode !== 0 || run.stderr) throw new Error(`The hook exited with ${run.exitCode}: ${run.stderr}`);
    return run.stdout ? JSON.parse(run.stdout).hookSpecificOutput : undefined;
  }
  function call(host, tool_name, tool_input) {
    const fields = { tool_name, tool_input, tool_use_id: `call-${calls++}` };
    return {
      pre: () => send(host, { hook_event_name: "PreToolUse", ...fields }),
      post: () => send(host, { hook_event_name: "PostToolUse", ...fields, tool_response: { stdout: "", stderr: "" } }),
    };
  }
  return {
    edit: (file_path, old_string, new_string, replace_all) =>
      call("claude-code", "Edit", { file_path, old_string, new_string, replace_all }),
    write: (file_path, content) => call("claude-code", "Write", { file_path, content }),
    shell: (command, workdir) => call("claude-code", "Bash", { command, workdir }),
    patch: (body) => call("codex", "apply_patch", { command: `*** Begin Patch\n${body}\n*** End Patch\n` }),
    event: (hook_event_name) => send("claude-code", { hook_event_name, prompt: "next" }),
  };
}
