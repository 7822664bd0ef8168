import { afterEach, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import LOAD from "../../src/preview/lua/load.lua" with { type: "text" };
import { createSandbox } from "../support/pith.ts";
import { createAgent, startNeovim, stopNeovims, VERSIONS, waitUntil } from "./preview-neovim.ts";

afterEach(stopNeovims);

const buildNumberedLines = (count) => Array.from({ length: count }, (_, index) => `local v${index + 1} = 0\n`).join("");
const buildAddPatch = (count) =>
  Array.from({ length: count }, (_, index) => `*** Add File: n${index}.txt\n+new`).join("\n");

describe.each(Object.values(VERSIONS))("%s", (spec) => {
  async function startPreview(settings = {}) {
    const sandbox = createSandbox();
    sandbox.write("home/.config/pith/settings.json", JSON.stringify({ preview: settings }));
    const file = sandbox.write("project/a.ts", buildNumberedLines(60));
    const nvim = await startNeovim(sandbox, { spec });
    await nvim.ex("edit a.ts");
    const getCursor = () => nvim.lua("return { vim.api.nvim_get_current_win(), vim.fn.line('.'), vim.fn.mode(true) }");
    const getWindowLayout = () => nvim.request("nvim_eval", "[winlayout(), winrestcmd(), tabpagenr('$'), &cmdheight]");
    return { sandbox, file, nvim, getCursor, getWindowLayout, claude: createAgent(sandbox) };
  }

  test("inline shows both line numbers, folds the rest, marks words and colours the syntax", async () => {
    const { file, nvim, claude } = await startPreview();
    expect(await claude.edit(file, "v30 = 0", "v30 = 'é' .. new\nlocal extra").pre()).toBeUndefined();
    const screen = await nvim.screen();
    expect(screen).toMatch(/a.ts \+2 -1 +Claude Code/);
    expect(screen).toMatch(/⋯ 26 unchanged lines.*\n.*27 27 +local v27/);
    expect(screen).toMatch(
      /30 +- local v30 = 0 *\n.* 30 \+ local v30 = 'é' \.\. new *\n.* 31 \+ local extra *\n.*31 32 /,
    );
    const [{ buffer }] = await nvim.panes();
    await waitUntil(() => nvim.lua("return vim.bo[...].syntax == 'typescript'", buffer));
    const words = await nvim.lua(
      `local buffer, words = ..., {}
      for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true })) do
        local row, column, details = mark[2], mark[3], mark[4]
        if (details.hl_group or ""):match("Word$") then
          words[#words + 1] = vim.api.nvim_buf_get_text(buffer, row, column, row, details.end_col, {})[1]
        end
      end
      return words`,
      buffer,
    );
    expect(words.slice(0, 2)).toEqual(["0", "'é' .. new"]);
    expect(await nvim.lua("return { vim.bo[...].filetype, vim.bo[...].modifiable }", buffer)).toEqual(["", false]);
  });

  test.each(["inline", "vsplit", "tab"])("%s closes on the post event and leaves all as it was", async (layout) => {
    const { sandbox, file, nvim, getCursor, getWindowLayout, claude } = await startPreview({ layout });
    await nvim.ex("vsplit | vertical resize 30 | 12");
    const before = [await getCursor(), await getWindowLayout()];
    const call = claude.edit(file, "v30 = 0", "v30 = 1");
    await call.pre();
    const panes = await nvim.panes();
    expect(panes.map(({ name, diff, tab }) => [name, diff, tab])).toEqual(
      layout === "inline"
        ? [["diff/a.ts", false, 1]]
        : ["current", "proposed"].map((side) => [`${side}/a.ts`, true, layout === "tab" ? 2 : 1]),
    );
    expect(await nvim.screen()).toContain("v30 = 1");
    if (layout !== "tab") expect(await getCursor()).toEqual(before[0]);

    sandbox.write("project/a.ts", "written\n".repeat(60));
    await call.post();
    expect([await getCursor(), await getWindowLayout()]).toEqual(before);
    expect(await nvim.request("nvim_eval", "[len(getbufinfo()), getline(1), &diff]")).toEqual([1, "written", 0]);
  });

  test.each(["inline", "vsplit", "tab"])("%s does not take the keys of someone who is typing", async (layout) => {
    const { file, nvim, getCursor, claude } = await startPreview({ layout, focus: true });
    await nvim.type("ihello");
    await waitUntil(async () => (await getCursor())[2] === "i");
    const call = claude.edit(file, "v30 = 0", "v30 = 1");
    await call.pre();
    expect((await nvim.panes()).at(-1).title).toContain("you have unsaved changes");
    await nvim.type(" there");
    await call.post();
    await nvim.type(" you");
    await waitUntil(async () => (await nvim.request("nvim_get_current_line")) === "hello there youlocal v1 = 0");
  });

  test.each(["inline", "vsplit", "tab"])("%s walks through the changes of several files", async (layout) => {
    const { sandbox, nvim, claude } = await startPreview({ layout });
    sandbox.write("project/gone.txt", "bye\n");
    sandbox.write("project/old.txt", "same\nold\n");
    await claude
      .patch(
        [
          "*** Update File: a.ts\n@@\n-local v10 = 0\n+first\n@@\n-local v50 = 0\n+second",
          "*** Delete File: gone.txt\n*** Update File: old.txt\n*** Move to: new.txt\n@@\n-old\n+third",
        ].join("\n"),
      )
      .pre();
    const titles = (await nvim.panes()).map(({ title }) => title).join("\n");
    expect(titles).toContain("deleted -1");
    expect(titles).toContain("old.txt → new.txt");
    const getCurrentLine = () =>
      nvim.request("nvim_eval", "fnamemodify(b:pith.path, ':t') .. ' ' .. substitute(getline('.'), 'local v', '', '')");
    const seen = [];
    if (layout !== "tab") await nvim.ex("PithNext");
    for (const keys of ["", "]c", "]c", "]c", "]c", "[c", "[f", "]f"]) {
      if (keys) await nvim.ex(`normal ${keys}`);
      seen.push(await getCurrentLine());
    }
    const [a, b, c, d] =
      layout === "inline"
        ? ["a.ts 10 = 0", "a.ts 50 = 0", "gone.txt bye", "new.txt old"]
        : ["a.ts first", "a.ts second", "gone.txt ", "new.txt third"];
    expect(seen).toEqual([a, b, c, d, a, d, c, d]);
    await nvim.ex("PithClose");
    expect(await nvim.request("nvim_eval", "[winnr('$'), tabpagenr('$'), expand('%')]")).toEqual([1, 1, "a.ts"]);
    expect(await nvim.pending()).toEqual({});
  });

  test.each(["inline", "vsplit", "tab"])("%s leaves the keys to an agent in Neovim's terminal", async (layout) => {
    const { file, nvim, getCursor, claude } = await startPreview({ layout, focus: true });
    await nvim.ex("terminal cat");
    await nvim.type("i");
    await waitUntil(async () => (await getCursor())[2] === "t");
    const call = claude.write(file, "x\n");
    await call.pre();
    await nvim.type("yes");
    await call.post();
    await nvim.type(" please");
    await waitUntil(async () => (await nvim.request("nvim_eval", "getline(1)")).startsWith("yes please"));
  });

  test.each(["inline", "vsplit", "tab"])("%s keeps a selection", async (layout) => {
    const { file, nvim, getCursor, claude } = await startPreview({ layout });
    const call = claude.write(file, "x\n");
    for (const [mode, keys] of Object.entries({ V: "Vjj", S: "<C-g>" })) {
      await nvim.type(keys);
      await waitUntil(async () => (await getCursor()).join().endsWith(`,3,${mode}`));
      await call.pre();
      await call.post();
      expect(await nvim.request("nvim_eval", "[mode(), line('v'), line('.')]")).toEqual([mode, 1, 3]);
    }
  });

  test("the user's plugins see no change of window, and a floating one stays open", async () => {
    const { nvim, claude } = await startPreview();
    await nvim.lua(`vim.api.nvim_open_win(0, true, { relative = "editor", row = 1, col = 1, width = 9, height = 2 })
      _G.left = 0
      vim.api.nvim_create_autocmd({ "WinLeave", "BufLeave", "TabLeave" }, { command = "lua left = left + 1" })`);
    const call = claude.patch(buildAddPatch(8));
    await call.pre();
    expect(await nvim.panes()).toHaveLength(8);
    await call.post();
    expect(await nvim.lua("return { left, vim.fn.win_gettype() }")).toEqual([0, "popup"]);
  });

  test.each(["inline", "vsplit", "tab"])("%s gives no window the size of a floating one", async (layout) => {
    const { file, nvim, getWindowLayout, claude } = await startPreview({ layout });
    await nvim.ex("vsplit | vsplit | split | resize 9 | vertical resize 100");
    const before = await getWindowLayout();
    const popup = { relative: "editor", row: 1, col: 1, width: 9, height: 2 };
    const float = await nvim.lua("return vim.api.nvim_open_win(0, false, ...)", popup);
    const call = claude.write(file, "x\n");
    await call.pre();
    await nvim.request("nvim_win_close", float, true);
    await call.post();
    expect(await getWindowLayout()).toEqual(before);
  });

  test("sizes that could not be given back at the time are forgotten", async () => {
    const { file, nvim, claude } = await startPreview();
    await nvim.ex("vsplit | vertical resize 30 | tabnew | tabprevious");
    await claude.write(file, "x\n").pre();
    await nvim.ex("tabnext");
    await claude.event("Stop");
    await nvim.ex("tabprevious | vertical resize 50");
    await claude.shell("touch b").pre();
    await claude.event("Stop");
    expect(await nvim.request("nvim_eval", "winwidth(0)")).toBe(50);
  });

  test("what does not fit the column goes to tabs, and past twenty files into a list", async () => {
    const { nvim, claude } = await startPreview();
    await claude.patch(buildAddPatch(25)).pre();
    const panes = await nvim.panes();
    expect(panes).toHaveLength(20);
    expect(panes.filter(({ tab }) => tab === 1).length).toBeWithin(3, 8);
    expect(panes.at(-1).title).toContain("6 more files");
    expect(panes.at(-1).lines).toHaveLength(6);
    expect(Object.keys(await nvim.pending())).toHaveLength(25);
    expect(await nvim.request("nvim_eval", "[&cmdheight, tabpagenr()]")).toEqual([1, 1]);
  });

  test("side by side stays out of the user's own diff", async () => {
    const { file, nvim, claude } = await startPreview({ layout: "vsplit" });
    await nvim.ex("diffthis | vnew | diffthis");
    const call = claude.edit(file, "v3 = 0", "v3 = 1");
    await call.pre();
    expect((await nvim.panes()).map(({ tab }) => tab)).toEqual([2, 2]);
    await call.post();
    expect(await nvim.request("nvim_eval", "[getwinvar(1, '&diff'), getwinvar(2, '&diff')]")).toEqual([1, 1]);
  });

  test("a window that the user has taken over stays, and so does the last window", async () => {
    const { file, nvim, claude } = await startPreview();
    const call = claude.edit(file, "v3 = 0", "v3 = 1");
    await call.pre();
    await nvim.ex("PithNext");
    await nvim.ex("edit mine.txt");
    await call.post();
    expect(await nvim.request("nvim_eval", "[winnr('$'), expand('%'), &winbar, &stc]")).toEqual([
      2,
      "mine.txt",
      "",
      "",
    ]);

    await call.pre();
    await nvim.ex("PithNext");
    await nvim.ex("only");
    await call.post();
    expect(await nvim.panes()).toEqual([]);
    expect(await nvim.request("nvim_eval", "[winnr('$'), &winbar, &stc]")).toEqual([1, "", ""]);
  });

  test.each(["UserPromptSubmit", "Stop", "SessionEnd"])("%s closes its own conversation's previews", async (event) => {
    const { sandbox, file, nvim, claude } = await startPreview();
    const other = createAgent(sandbox, { session: "two" });
    await claude.edit(file, "v3 = 0", "mine").pre();
    await other.edit(file, "v3 = 0", "theirs").pre();
    expect(await nvim.panes()).toHaveLength(2);
    await nvim.ex("cd /");
    await claude.event(event);
    expect((await nvim.panes()).map(({ lines }) => lines[3])).toEqual(["local theirs"]);
    await other.event(event);
    expect(await nvim.pending()).toEqual({});
    expect(readdirSync(join(sandbox.tmp, `pith-${process.getuid()}`))).toEqual([]);
  });

  test("a post event closes only its call, and a second try replaces the first", async () => {
    const { file, nvim, claude } = await startPreview();
    const other = claude.write("b.txt", "b\n");
    await other.pre();
    await claude.edit(file, "v3 = 0", "rejected").pre();
    await claude.edit(file, "v3 = 0", "again").pre();
    await other.post();
    expect((await nvim.panes()).map(({ lines }) => lines[3])).toEqual(["local again"]);
  });

  test("reloading asks nothing, keeps unsaved work, and follows links", async () => {
    const { sandbox, file, nvim, claude } = await startPreview();
    symlinkSync(sandbox.write("project/real.txt", "old\n"), join(sandbox.cwd, "link.txt"));
    sandbox.write("project/gone.txt", "kept\n");
    await nvim.ex(
      "set noautoread | edit link.txt | edit new.txt | edit gone.txt | edit a.ts | call setline(1, 'mine')",
    );
    const call = claude.shell("tee a.ts real.txt new.txt; rm gone.txt");
    await call.pre();
    for (const name of ["a.ts", "real.txt", "new.txt"]) sandbox.write(`project/${name}`, "written anew\n");
    rmSync(join(sandbox.cwd, "gone.txt"));
    await call.post();
    const firstLines = "map([1, 2, 3, 4], {_, n -> getbufline(n, 1)[0] .. getbufvar(n, '&autoread')})";
    expect(await nvim.request("nvim_get_mode")).toEqual({ mode: "n", blocking: false });
    expect(await nvim.request("nvim_eval", firstLines)).toEqual(["mine0", "written anew0", "written anew0", "kept0"]);
    expect(existsSync(file)).toBe(true);
  });

  test("reloading covers a directory's files, and one that has appeared since its buffer was opened", async () => {
    const { sandbox, nvim, claude } = await startPreview();
    for (const name of ["lib/b.txt", "lib.txt"]) sandbox.write(`project/${name}`, "old\n");
    await nvim.ex("edit lib/b.txt | split lib.txt | split late.txt");
    sandbox.write("project/late.txt", "old\n");
    const call = claude.shell("cp -r backup/lib backup/late.txt .");
    await call.pre();
    for (const name of ["lib/b.txt", "lib.txt", "late.txt"]) sandbox.write(`project/${name}`, "written\n");
    await call.post();
    expect(await nvim.request("nvim_get_mode")).toEqual({ mode: "n", blocking: false });
    const firstLines = "map([2, 3, 4], {_, n -> getbufline(n, 1)[0]})";
    expect(await nvim.request("nvim_eval", firstLines)).toEqual(["written", "old", "written"]);
  });

  test.each(["back\\slash", `it's "%#" é😀`, "two\nlines"])("a file named %j is read and reloaded", async (name) => {
    const { sandbox, nvim, claude } = await startPreview();
    const file = sandbox.write(`project/${name}`, "\uFEFFkept\r\nold\r\n");
    await nvim.lua("vim.api.nvim_set_current_buf(vim.fn.bufadd(...))", file);
    const call = claude.edit(file, "old", "newer");
    await call.pre();
    expect((await nvim.panes())[0].lines).toEqual(["kept", "old", "newer"]);
    expect(await nvim.pending()).toEqual({ [file]: "modified" });
    sandbox.write(`project/${name}`, "\uFEFFkept\r\nnewer\r\n");
    await call.post();
    expect(await nvim.request("nvim_eval", "getline(2)")).toBe("newer");
  });

  test("a preview that was closed by hand still reloads its buffer", async () => {
    const { sandbox, file, nvim, claude } = await startPreview({ layout: "vsplit" });
    const call = claude.write(file, "new\n");
    await call.pre();
    await nvim.request("nvim_win_close", (await nvim.panes())[0].window, true);
    await waitUntil(async () => (await nvim.panes()).length === 0);
    sandbox.write("project/a.ts", "new\n");
    await call.post();
    expect(await nvim.request("nvim_get_current_line")).toBe("new");
  });

  test.each(["ambiwidth=double", "nomodifiable"])("a preview opens under :set %s", async (option) => {
    const { file, nvim, claude } = await startPreview({ layout: "vsplit" });
    await nvim.ex(`set ${option}`);
    await claude.edit(file, "v3 = 0", "v3 = 1").pre();
    expect(await nvim.screen()).toContain("v3 = 1");
  });

  test("names and contents stay text", async () => {
    const { nvim, claude } = await startPreview();
    const name = `it's "%{1+1}" ]] | $HOME #.txt`;
    const content = ["]] .. error('x') --", "vim: set tabstop=3:", "\\ud800 \\\\", "half \ud83d", "😀"];
    await claude.write(name, `${content.join("\n")}\n`).pre();
    const [{ title, lines, buffer }] = await nvim.panes();
    expect(title).toContain(name);
    expect(lines).toEqual(content.map((line) => line.toWellFormed()));
    expect(await nvim.lua("return vim.bo[...].tabstop", buffer)).toBe(8);
  });

  test("binary and huge files get one line, and a large one arrives whole", async () => {
    const { sandbox, nvim, claude } = await startPreview();
    await claude.write(sandbox.write("project/a.png", "\x89PNG\0"), "text").pre();
    await claude.write("huge.txt", "x\n".repeat(1_100_000)).pre();
    await claude.write("large.txt", buildNumberedLines(60_000)).pre();
    const [binary, huge, large] = await nvim.panes();
    expect([binary.lines, huge.lines]).toEqual([["No diff: a binary file."], ["No diff: larger than 2 MB."]]);
    expect(large.lines).toHaveLength(60_000);
  });

  test("visibleOnly opens only what is in a window, and skipAutoAccepted nothing", async () => {
    const { sandbox, file, nvim, claude } = await startPreview({ visibleOnly: true, skipAutoAccepted: true });
    await createAgent(sandbox, { mode: "acceptEdits" }).write(file, "x\n").pre();
    expect(await nvim.panes()).toEqual([]);
    await claude.patch(`${buildAddPatch(1)}\n*** Delete File: a.ts`).pre();
    expect((await nvim.panes()).map(({ name }) => name)).toEqual(["diff/a.ts"]);
    expect(await nvim.pending()).toEqual({ [file]: "deleted", [join(sandbox.cwd, "n0.txt")]: "created" });
  });

  test("a command's files are marked in the directory that its call names", async () => {
    const { sandbox, nvim, claude } = await startPreview();
    await claude.shell("touch a.ts", "src").pre();
    expect(await nvim.pending()).toEqual({ [join(sandbox.cwd, "src/a.ts")]: "created" });
  });

  test("pending changes are published to file trees", async () => {
    const { sandbox, file, nvim, claude } = await startPreview();
    sandbox.write("project/build/out.js", "");
    await nvim.lua(`_G.counts = {}
      vim.api.nvim_create_autocmd("User", { pattern = "PithPending", callback = function(event)
        table.insert(_G.counts, vim.tbl_count(event.data))
      end })`);
    const call = claude.shell("sed -i s/a/b/ a.ts && rm -r build && echo > src/new.txt");
    await call.pre();
    expect(await nvim.panes()).toEqual([]);
    const component = (path) =>
      nvim.lua("return require('pith').neo_tree({}, { path = ... })", join(sandbox.cwd, path));
    expect(await Promise.all(["a.ts", "build/out.js", "src/new.txt", "src", "a"].map(component))).toEqual([
      { text: "~ ", highlight: "PithModified" },
      { text: "- ", highlight: "PithDeleted" },
      { text: "+ ", highlight: "PithCreated" },
      { text: "~ ", highlight: "PithModified" },
      [],
    ]);
    expect((await nvim.pending())[file]).toBe("modified");
    await call.post();
    await waitUntil(() => nvim.lua("return #counts == 2"));
    expect(await nvim.lua("return counts")).toEqual([3, 0]);
  });

  test("the tab line shows the file's name, also for two files of one name", async () => {
    const { nvim, claude } = await startPreview({ layout: "tab" });
    await claude.patch("*** Add File: src/b.txt\n+x\n*** Add File: lib/b.txt\n+y").pre();
    expect((await nvim.screen()).split("\n")[0]).toMatch(
      /^ a\.ts +2 b\.txt \[proposed\] +2 b\.txt \[current \d+\] +X?$/,
    );
  });

  test("a call that completes within delayMs opens nothing, and one that stays pending opens", async () => {
    const { sandbox, file, nvim } = await startPreview();
    await nvim.ex("let g:opened = 0 | autocmd BufNew * let g:opened += 1");
    // The test fires the timers of 60 s itself, so that it does not depend on the machine's speed.
    await nvim.lua(`local defer_fn = vim.defer_fn
      _G.timers = {}
      vim.defer_fn = function(callback, ms) return ms == 60000 and table.insert(timers, callback) or defer_fn(callback, ms) end`);
    const call = createAgent(sandbox, { env: { PITH_PREVIEW_DELAY_MS: "60000" } }).write(file, "new\n");
    await call.pre();
    expect(await nvim.pending()).toEqual({});
    sandbox.write("project/a.ts", "new\n");
    await call.post();
    await nvim.lua("timers[1]()");
    expect(await nvim.request("nvim_eval", "[g:opened, getline(1)]")).toEqual([0, "new"]);

    await createAgent(sandbox, { env: { PITH_PREVIEW_DELAY_MS: "20" } })
      .write(file, "later\n")
      .pre();
    await waitUntil(async () => (await nvim.screen()).includes("+ later"));
    expect(await nvim.pending()).toEqual({ [file]: "modified" });
  });

  test("Q closes every preview, and the keys setting replaces or removes a mapping", async () => {
    const { nvim, claude } = await startPreview({ keys: { close: "<Leader>x", nextFile: "" }, focus: true });
    for (const name of ["b", "c", "d"]) await claude.write(name, "x\n").pre();
    const mapped = await nvim.lua(
      "return vim.tbl_map(function(map) return map.lhs end, vim.api.nvim_buf_get_keymap(0, 'n'))",
    );
    expect(mapped.sort()).toEqual(["Q", "[c", "[f", "\\x", "]c"]);
    await nvim.ex("normal \\x");
    expect(await nvim.panes()).toHaveLength(2);
    await nvim.ex("execute 'PithNext' | normal Q");
    expect(await nvim.panes()).toEqual([]);
  });

  test("the commands exist from the first prompt, and :PithToggle turns previews off and on", async () => {
    const { sandbox, file, nvim, claude } = await startPreview();
    await claude.event("UserPromptSubmit");
    await nvim.ex("PithToggle");
    const call = createAgent(sandbox, { env: { PITH_PREVIEW_GATE: "editor" } }).write(file, "new\n");
    expect([await call.pre(), await nvim.panes(), await nvim.pending()]).toEqual([undefined, [], {}]);
    sandbox.write("project/a.ts", "new\n");
    await call.post();
    expect(await nvim.request("nvim_get_current_line")).toBe("new");
    await nvim.ex("PithToggle");
    await claude.write(file, "x\n").pre();
    expect(await nvim.panes()).toHaveLength(1);
    await nvim.ex("PithToggle");
    expect(await nvim.panes()).toEqual([]);
  });

  test(":checkhealth pith reports the socket, the settings and their problems", async () => {
    const { nvim, claude } = await startPreview({ gate: "editor", keys: { acept: "y" } });
    await nvim.ex("let g:pith_enabled = 0");
    await claude.event("UserPromptSubmit");
    await waitUntil(() => nvim.request("nvim_eval", "len(nvim_get_runtime_file('lua/pith/health.lua', v:false))"));
    await nvim.ex("silent checkhealth pith");
    const report = await waitUntil(async () => {
      const text = (await nvim.request("nvim_buf_get_lines", 0, 0, -1, false)).join("\n");
      return text.includes("pith preview") && text;
    });
    for (const expected of [nvim.address, "previews are off", "gate editor", "accept=ga", "preview.keys must be"]) {
      expect(report).toContain(expected);
    }
    expect(report).not.toContain("ERROR");
  });

  test("colours follow the scheme, and the user's own win", async () => {
    const { file, nvim, claude } = await startPreview();
    await nvim.ex("highlight PithAddedWord guibg=#123456");
    await claude.write(file, "x\n").pre();
    const background = async (name) => (await nvim.request("nvim_get_hl", 0, { name })).bg;
    expect(await background("PithAddedWord")).toBe(0x123456);
    expect(await background("PithAddedLine")).toBeLessThan(0x600000);
    await nvim.ex("colorscheme morning");
    expect(await background("PithAddedLine")).toBeGreaterThan(0xa00000);
  });

  test("the command-line window holds back opening and closing, without an error", async () => {
    const { file, nvim, claude } = await startPreview();
    const call = claude.write(file, "x\n");
    await call.pre();
    await nvim.type("q:");
    await waitUntil(() => nvim.request("nvim_eval", "getcmdwintype()"));
    await claude.write("b.txt", "x\n").pre();
    await call.post();
    await nvim.type(":quit<CR>");
    await waitUntil(async () => (await nvim.request("nvim_eval", "winnr('$')")) === 1);
    expect(await nvim.request("nvim_get_vvar", "errmsg")).toBe("");
  });

  test("loading the same version twice, as parallel hooks do, keeps the open preview", async () => {
    const { file, nvim, claude } = await startPreview();
    await claude.write(file, "x\n").pre();
    await nvim.lua(LOAD, await nvim.lua("return require('pith').version"), "{}");
    expect(await nvim.panes()).toHaveLength(1);
  });

  test("another version of pith replaces the Lua, and closes what the old one drew", async () => {
    const { file, nvim, claude } = await startPreview();
    await claude.write(file, "x\n").pre();
    await nvim.lua("require('pith').version = 'older'");
    await claude.write("b.txt", "x\n").pre();
    expect((await nvim.panes()).map(({ name }) => name)).toEqual(["diff/b.txt"]);
  });
});
