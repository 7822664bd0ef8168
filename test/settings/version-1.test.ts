import { expect, test } from "bun:test";
import { createSandbox } from "../support/pith.ts";

/** Every setting of format 1, none at its default. */
const SETTINGS = {
  compact: { budget: 12_000, maxCaptureBytes: 1000, keepHours: 2, keepBytes: 5000 },
  stats: { enabled: false },
  turns: { prompts: false, maxFileBytes: 10, keepDays: 3, keepBytes: 7000, deadlineMs: 900 },
  preview: {
    layout: "tab",
    gate: "editor",
    socket: "/run/nvim",
    focus: true,
    visibleOnly: true,
    skipAutoAccepted: true,
    fold: false,
    reviewSeconds: 20,
    busyMs: 100,
  },
};

test("a settings file of format 1 opens whole", async () => {
  const sandbox = createSandbox();
  const source = sandbox.write("home/.config/pith/settings.json", JSON.stringify({ version: 1, ...SETTINGS }));
  const { stdout, stderr } = await sandbox.pith(["config", "--format", "json"]);
  const expected = Object.entries(SETTINGS).flatMap(([section, values]) =>
    Object.entries(values).map(([key, value]) => ({ key: `${section}.${key}`, value, source })),
  );
  expect(stderr).toBe("");
  expect(JSON.parse(stdout).settings).toEqual(expect.arrayContaining(expected));
});
