import { afterAll } from "bun:test";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// No test may reach the real home, not even by forgetting to set one.
const root = realpathSync(mkdtempSync(join(tmpdir(), "pt-")));
for (const name of Object.keys(process.env)) {
  if (/^(XDG_|PITH_|NVIM|CLAUDE|CODEX|COPILOT|GEMINI|BASH_ENV|APPDATA|LOCALAPPDATA)/.test(name))
    delete process.env[name];
}
mkdirSync(join(root, "home"));
process.env.HOME = join(root, "home");
process.env.TMPDIR = root;
if (process.platform === "win32") Object.assign(process.env, { USERPROFILE: process.env.HOME, TEMP: root });

afterAll(() => rmSync(root, { recursive: true, force: true }), 120_000);
