// How long the hook takes to put a 300-line edit on screen, against an empty Bun program. With `delayMs` 0 it returns once
// Neovim has redrawn, so the whole process is timed. That includes redrawing the user's own window, here TypeScript with
// Neovim's regex syntax. It leaves out the preview's syntax colours and word marks, which follow the first paint.
import { buildEmptyProgram, compareTimings, createProcessTimer } from "./timing.ts";

const { PITH, createSandbox } = await import("../support/pith.ts");
const { createAgent, buildNeovimEnv, startNeovim, stopNeovims, waitUntil } = await import("../hosts/preview-neovim.ts");

const lines = (from, count, formatLine) =>
  Array.from({ length: count }, (_, index) => `${formatLine(from + index)}\n`).join("");
const old = (n) => `export const value${n} = compute(${n}, "item ${n}", options);`;
const changed = (n) => `export const value${n} = measure(${n}, "item ${n}", options);`;

const sandbox = createSandbox();
const file_path = sandbox.write("project/values.ts", lines(0, 900, old));
const nvim = await startNeovim(sandbox);
await nvim.ex("edit values.ts");

// The middle third of a 900-line file, with a word changed in every line.
const tool_input = { file_path, old_string: lines(300, 300, old), new_string: lines(300, 300, changed) };
const payload = { hook_event_name: "PreToolUse", session_id: "one", cwd: sandbox.cwd, tool_name: "Edit", tool_input };
const runHook = (features, env) =>
  createProcessTimer([PITH, "hook", "claude-code", "--with", features], {
    stdin: Buffer.from(JSON.stringify(payload)),
    env: { ...sandbox.env, ...env },
  });

let isOpen = false;
/** Checks what the last case drew, and leaves Neovim idle for the next. */
async function before() {
  if (!isOpen) return;
  await waitUntil(async () => (await nvim.screen()).includes("value300 = compute"));
  await waitUntil(async () => nvim.lua("return vim.bo[...].syntax ~= ''", (await nvim.panes()).at(-1).buffer));
  await createAgent(sandbox).event("Stop");
  isOpen = false;
}

function createPreviewCase(layout, prepare, env = {}) {
  const run = runHook("preview", { ...buildNeovimEnv(sandbox), PITH_PREVIEW_LAYOUT: layout, ...env });
  return {
    before: () => before().then(prepare),
    run() {
      run();
      isOpen = true;
    },
  };
}

try {
  const { empty, ...times } = await compareTimings(
    {
      empty: { before, run: createProcessTimer([await buildEmptyProgram()]) },
      "preview off": runHook("compact"),
      "no Neovim": runHook("preview"),
      inline: createPreviewCase("inline"),
      "inline, sending the Lua": createPreviewCase("inline", () => nvim.lua("package.loaded.pith = nil")),
      vsplit: createPreviewCase("vsplit"),
      tab: createPreviewCase("tab"),
      // The default: the hook returns before the preview is drawn.
      "hook only, with a delay": createPreviewCase("vsplit", undefined, { PITH_PREVIEW_DELAY_MS: "50" }),
    },
    { rounds: 30 },
  );
  console.log(`A 300-line edit, against an empty Bun program (${empty.toFixed(1)} ms).`);
  for (const [name, time] of Object.entries(times)) {
    console.log(`${name.padEnd(24)} ${time.toFixed(1).padStart(6)} ms  ${(time / empty).toFixed(1)} x`);
  }
} finally {
  await stopNeovims();
}
