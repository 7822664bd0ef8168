import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { createSandbox } from "../support/pith.ts";

test.each(["host", "ask", "editor"])("without a Neovim, the %s gate says nothing and leaves no file", async (gate) => {
  const sandbox = createSandbox();
  const call = { session_id: "s", cwd: sandbox.cwd, tool_name: "Write", tool_input: { file_path: "a", content: "x" } };
  for (const hook_event_name of ["PreToolUse", "PostToolUse", "Stop"]) {
    const run = await sandbox.pith(["hook", "claude-code", "--with", "preview"], {
      stdin: JSON.stringify({ ...call, hook_event_name }),
      env: { PITH_PREVIEW_GATE: gate, NVIM: `${sandbox.root}/gone` },
    });
    expect(run).toMatchObject({ stdout: "", stderr: "", exitCode: 0 });
  }
  const files = [sandbox.home, sandbox.tmp, sandbox.cwd]
    .flatMap((directory) => readdirSync(directory, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile());
  // Every hook records its activity for `pith doctor`, whatever the features.
  expect(files.map(({ name }) => name).filter((name) => !name.startsWith("activity-"))).toEqual([]);
});
