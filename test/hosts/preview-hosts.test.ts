import { afterEach, describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createHostSandbox, DRIVERS, edit, patch, shell, tool, write } from "./harness/index.ts";
import { buildNeovimEnv, isUnderReview, startNeovim, stopNeovims, waitUntil } from "./preview-neovim.ts";

afterEach(stopNeovims);

// By file name: what the file holds, then the call's arguments.
const EDITS = {
  plain: ["a\nb\nc\n", "b", "x\ny"],
  crlf: ["a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz"],
  mixed: ["a\r\nb\r\nc\nd\r\n", "b", "x\ny"],
  unended: ["a\nb", "b", "$& $1 $$ é😀"],
  bom: ["\uFEFFa\nb\n", "a", "x"],
  line: ["a\nb\nc\n", "b", ""],
  ending: ["a b\nc\n", " b", ""],
  spaces: ["a\nb\n", "b", "x  \ny "],
};
const WRITES = {
  fresh: [undefined, "$& é😀\nb"],
  overCrlf: ["a\r\nb\r\n", "x\ny\n"],
  overBom: ["\uFEFFa\n", "x\n"],
  overUnended: ["a", "x  \ny"],
};
const UPDATES = {
  crlf: ["a\r\nb\r\nc\r\nd\r\n", "@@\n a\n-b\n+x\n+y\n c"],
  unended: ["a\nb\nc", "@@\n-a\n+$& é😀"],
  bom: ["\uFEFFa\nb\n", "@@\n-b\n+c"],
  bare: ["a\nb\nc\n", "@@ a\n+z"],
  loose: ["  a  \nb\n", "@@\n a\n-b\n+c"],
  blanks: ["a\nb\n\n\n", "@@\n-a\n+c"],
  end: ["x\ny\nx\n", "@@\n-x\n+z\n*** End of File"],
};

const ADAPTERS = import.meta.glob("../../plugins/*.ts", { eager: true });
/** The hosts whose adapter has the `preview` feature, and whose driver has both edit tools. */
const EDITING = Object.values(DRIVERS)
  .filter(({ name }) => ADAPTERS[`../../plugins/${name}.ts`]?.default.features.includes("preview"))
  .filter(({ tools }) => tools.edit && tools.write)
  .map(({ name }) => name);
/** With the driver's options for a model that gets the patch tool. */
const PATCHING = { codex: {}, opencode: { gpt: true }, droid: { openai: true } };
/** These refuse to change a file that the model has not read. */
const READ_TOOLS = { "claude-code": "Read", codebuddy: "Read", "qwen-code": "read_file" };

async function startHost(host, settings = {}) {
  const sandbox = createHostSandbox(DRIVERS[host]);
  sandbox.write("home/.config/pith/settings.json", JSON.stringify({ preview: settings }));
  await sandbox.install("--with", "preview");
  const nvim = await startNeovim(sandbox);
  // Keeps both sides of each file as they were drawn, and what was on disk at that moment.
  await nvim.lua(`_G.seen = {}
    vim.api.nvim_create_autocmd("User", { pattern = "PithPending", callback = function(event)
      _G.marked = vim.tbl_extend("force", _G.marked or {}, event.data)
    end })
    vim.api.nvim_create_autocmd("OptionSet", { pattern = "winbar", callback = function()
      if vim.b.pith and vim.wo.winbar ~= "" then
        local side, name = vim.b.pith.kind, vim.fs.basename(vim.b.pith.path)
        local file = io.open(name, "rb")
        _G.seen[name] = _G.seen[name] or { onDisk = file and vim.base64.encode(file:read("a")) }
        _G.seen[name][side] = vim.base64.encode(table.concat(vim.fn.getline(1, "$"), "\\n"))
        _G.seen[name].title = vim.wo.winbar
      end
    end })`);
  const path = (name) => join(sandbox.cwd, name);
  const read = (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : undefined);
  const prepare = (name, content) => {
    if (content === undefined) return [];
    sandbox.write(`project/${name}`, content);
    return READ_TOOLS[host] ? [tool(READ_TOOLS[host], { file_path: path(name) })] : [];
  };
  const drive = (steps, options) => sandbox.drive(steps, { ...options, env: buildNeovimEnv(sandbox) });
  return { nvim, path, read, prepare, drive };
}

const decode = (base64) => base64 && Buffer.from(base64, "base64").toString();

/** The exact text that a preview stands for: what its left side hides of the file, its right side hides too. */
function reconstructContent({ current, proposed, title }, before = "") {
  const isEnded = title.includes("adds the final") || (/(^|\n)$/.test(before) && !title.includes("no final"));
  const hides = (mark) => before.includes(mark) && !decode(current).includes(mark);
  const text = (hides("\uFEFF") ? "\uFEFF" : "") + decode(proposed) + (isEnded ? "\n" : "");
  return hides("\r") ? text.replaceAll("\n", "\r\n") : text;
}

async function expectAsPreviewed({ nvim, read }, before) {
  const seen = await nvim.lua("return seen");
  const each = (value) => Object.fromEntries(Object.keys(before).map((name) => [name, value(name)]));
  expect(each((name) => name in seen)).toEqual(each(() => true));
  expect(each((name) => decode(seen[name].onDisk))).toEqual(before);
  expect(each((name) => reconstructContent(seen[name], before[name]))).toEqual(each(read));
  expect([await nvim.panes(), await nvim.pending()]).toEqual([[], {}]);
}

test.each(EDITING)("%s writes what the preview of an edit showed", async (host) => {
  const run = await startHost(host, { layout: "tab" });
  const onlyCreates = host === "copilot-cli" || DRIVERS[host].writeOnlyCreates;
  const writes = Object.entries(WRITES).filter(([, [before]]) => !onlyCreates || before === undefined);
  const edits = Object.entries({ ...EDITS, ...(host === "claude-code" && { curly: ["“a”\n", '"a"', '"b"'] }) });
  const steps = [
    ...edits.flatMap(([name, [before, from, to]]) => [...run.prepare(name, before), edit(run.path(name), from, to)]),
    ...writes.flatMap(([name, [before, content]]) => [...run.prepare(name, before), write(run.path(name), content)]),
  ];
  await run.drive(steps);
  await expectAsPreviewed(run, Object.fromEntries([...edits, ...writes].map(([name, [before]]) => [name, before])));
});

test.each([
  ["claude-code", (file_path) => tool("Edit", { file_path, old_string: "x", new_string: "$&y", replace_all: true })],
  ["opencode", (filePath) => tool("edit", { filePath, oldString: "x", newString: "$&y", replaceAll: true })],
  [
    "pi",
    (path) =>
      tool("edit", {
        path,
        edits: [
          { oldText: "b", newText: "a" },
          { oldText: "a", newText: "b" },
        ],
      }),
  ],
])("%s writes what the preview of several replacements showed", async (host, step) => {
  const run = await startHost(host, { layout: "tab" });
  await run.drive([...run.prepare("many", "a x\nx b\n"), step(run.path("many"))]);
  await expectAsPreviewed(run, { many: "a x\nx b\n" });
});

test.each(Object.keys(PATCHING))("%s writes what the preview of a patch showed", async (host) => {
  const run = await startHost(host, { layout: "tab" });
  const before = Object.fromEntries(Object.entries(UPDATES).map(([name, [content]]) => [name, content]));
  for (const [name, content] of Object.entries({ ...before, gone: "x\n", from: "a\nb\n" })) run.prepare(name, content);
  const updates = Object.entries(UPDATES).map(([name, [, body]]) => `*** Update File: ${name}\n${body}`);
  const added = "*** Add File: added\n+é\n+b";
  const others = ["*** Delete File: gone", "*** Update File: from\n*** Move to: to\n@@\n-b\n+c"];
  const whole = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;
  // Droid gets one file a call, as free text.
  const steps =
    host === "droid"
      ? [...updates, added].map((body) => tool("ApplyPatch", whole(body)))
      : [patch(whole([...updates, added, ...others].join("\n")))];
  await run.drive(steps, PATCHING[host]);
  await expectAsPreviewed(run, { ...before, added: undefined, ...(host !== "droid" && { to: undefined }) });
  if (host === "droid") return;
  expect([run.read("gone"), run.read("from")]).toEqual([undefined, undefined]);
  expect(await run.nvim.lua("return marked")).toMatchObject({
    [run.path("gone")]: "deleted",
    [run.path("from")]: "deleted",
  });
});

describe.each(["claude-code", "codex", "opencode"])("%s", (host) => {
  const create = (path) =>
    host === "codex" ? patch(`*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch`) : write(path, "new\n");

  test("obeys the verdicts, reloads buffers, and marks a command's files", async () => {
    const { nvim, path, read, drive, prepare } = await startHost(host, { gate: "editor" });
    prepare("log", "old\n");
    await nvim.ex("edit log | split yes");
    const [{ results }] = await Promise.all([
      drive([create(path("no")), create(path("yes")), shell("echo more >> log")]),
      sendVerdict(nvim, "no", "PithReject call it yes").then(() => sendVerdict(nvim, "yes", "PithAccept")),
    ]);
    expect(results[0].text).toContain("The user rejected this edit in Neovim: call it yes");
    expect([read("no"), read("yes")]).toEqual([undefined, "new\n"]);
    expect(await nvim.request("nvim_eval", "getbufline('yes', 1, '$') + getbufline('log', 2)")).toEqual([
      "new",
      "more",
    ]);
    expect((await nvim.lua("return marked"))[path("log")]).toBe("modified");
    expect([await nvim.panes(), await nvim.pending()]).toEqual([[], {}]);
  });

  test.each([
    ["is closed", { reviewSeconds: 570 }, "by closing its review"],
    ["times out", { reviewSeconds: 1 }, "timed out after 1 s"],
  ])("does not apply a permitted edit whose review %s", async (ending, settings, expectedReason) => {
    const { nvim, path, read, drive } = await startHost(host, { gate: "editor", ...settings });
    const [{ results }] = await Promise.all([
      drive([create(path("a"))]),
      ending === "is closed" && sendVerdict(nvim, "a", "normal q"),
    ]);
    expect(results[0].text).toContain(expectedReason);
    expect([read("a"), await nvim.panes()]).toEqual([undefined, []]);
  });

  test("still refuses what its own rules refuse, and the preview closes", async () => {
    const { nvim, path, read, drive } = await startHost(host, { gate: "editor" });
    const refusal = {
      "claude-code": { settings: { permissions: { deny: ["Edit(./secret)"] } } },
      codex: { sandbox: "read-only" },
      opencode: { permission: { edit: { "*": "allow", "*secret": "deny" } } },
    }[host];
    await acceptUntilDone(nvim, drive([create(path("secret"))], refusal));
    expect(read("secret")).toBeUndefined();
    expect([await nvim.panes(), await nvim.pending()]).toEqual([[], {}]);
  });
});

test("in Claude Code an accepted review replaces the prompt, and a timeout does not", async () => {
  const waited = await startHost("claude-code", { gate: "editor", reviewSeconds: 1 });
  await waited.drive([write(waited.path("a"), "new\n")], { allow: [] });
  expect([waited.read("a"), await waited.nvim.lua("return marked")]).toEqual([
    undefined,
    { [waited.path("a")]: "created" },
  ]);

  const { nvim, path, read, drive } = await startHost("claude-code", { gate: "editor" });
  await acceptUntilDone(nvim, drive([write(path("a"), "new\n")], { allow: [] }));
  expect(read("a")).toBe("new\n");
});

async function sendVerdict(nvim, name, command) {
  await waitUntil(
    async () => (await nvim.panes()).some((pane) => isUnderReview(pane) && pane.name === `diff/${name}`),
    200_000,
  );
  await nvim.ex(command);
}

/** A host may refuse before its hook runs, so there may be nothing to accept. */
async function acceptUntilDone(nvim, running) {
  while (!(await Promise.race([running, Bun.sleep(20)]))) {
    if ((await nvim.panes()).some(isUnderReview)) await nvim.ex("PithAccept");
  }
}
