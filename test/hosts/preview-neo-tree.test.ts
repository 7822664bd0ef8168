// Runs inside the real neo-tree, which no package registry serves. Set NEO_TREE_PLUGINS to a directory that holds
// checkouts of neo-tree.nvim, nui.nvim and plenary.nvim. Without it these tests are skipped.
import { afterEach, describe, expect, test } from "bun:test";
import { createSandbox } from "../support/pith.ts";
import { createAgent, startNeovim, stopNeovims, VERSIONS, waitUntil } from "./preview-neovim.ts";

afterEach(stopNeovims);

const PLUGINS = process.env.NEO_TREE_PLUGINS;
const OWN_COMPONENT = `filesystem = {
  components = { pith = function(config, node) return package.loaded.pith and require("pith").neo_tree(config, node) or {} end },
  renderers = { file = { { "indent" }, { "pith", symbols = { modified = "M" } }, { "name" } } },
}`;

describe.if(PLUGINS !== undefined).each(Object.values(VERSIONS))("neo-tree in %s", (spec) => {
  async function startProject() {
    const sandbox = createSandbox();
    for (const name of ["a.txt", "gone.txt", "src/deep/b.txt", "src/z.txt"]) sandbox.write(`project/${name}`, "old\n");
    await sandbox.run(["git", "init", "--quiet"]);
    const nvim = await startNeovim(sandbox, { spec });
    const readTree = () =>
      nvim.lua(`local buffer = vim.iter(vim.api.nvim_list_bufs()):find(function(buffer) return vim.bo[buffer].filetype == "neo-tree" end)
        return buffer and table.concat(vim.api.nvim_buf_get_lines(buffer, 1, -1, false), "\\n") or ""`);
    const waitForTree = (isExpected) =>
      waitUntil(async () => {
        const tree = await readTree();
        return isExpected(tree) && tree;
      });
    async function openTree(options = "") {
      await nvim.lua(
        `vim.fn.mkdir(vim.fn.stdpath("data"), "p")
        vim.opt.runtimepath:append(vim.fn.glob(... .. "/*", false, true))
        require("neo-tree").setup({ default_component_configs = { git_status = { symbols = { untracked = "UNTRACKED" } } }, ${options} })
        require("neo-tree.command").execute({ action = "show" })`,
        PLUGINS,
      );
      await waitForTree((tree) => tree.includes("a.txt"));
    }
    return { sandbox, nvim, openTree, waitForTree, claude: createAgent(sandbox) };
  }

  test("marks need no configuration, keep the git status, and disappear with a rejected call", async () => {
    const { nvim, openTree, waitForTree, claude } = await startProject();
    await openTree();
    const window = await nvim.request("nvim_eval", "win_getid()");
    const update = "*** Update File: a.txt\n@@\n-old\n+new";
    await claude.patch(`${update}\n*** Delete File: gone.txt\n*** Add File: b.txt\n+x`).pre();
    const tree = await waitForTree((tree) => /~ a\.txt +UNTRACKED/.test(tree));
    expect(tree).toMatch(/~ a\.txt.*\n.*\+ b\.txt.*\n.*- gone\.txt/);
    await claude.event("Stop");
    expect(await waitForTree((tree) => !tree.includes("b.txt"))).not.toMatch(/[~+-] /);
    expect(await nvim.request("nvim_eval", "[win_getid(), execute('messages')]")).toEqual([window, ""]);
  });

  test("a new file in new directories is revealed, and stays once it is written", async () => {
    const { sandbox, nvim, openTree, waitForTree, claude } = await startProject();
    await openTree();
    const call = claude.write("src/deep/new/newer/c.txt", "x\n");
    await call.pre();
    const tree = await waitForTree((tree) => tree.includes("c.txt"));
    expect(tree).toMatch(/~ src.*\n.*~ deep.*\n.*~ new.*\n.*~ newer.*\n.*\+ c\.txt.*\n.* b\.txt/);
    sandbox.write("project/src/deep/new/newer/c.txt", "x\n");
    await call.post();
    expect(await waitForTree((tree) => !tree.includes("+ c.txt"))).toContain("c.txt");
    expect(await nvim.request("nvim_eval", "execute('messages')")).toBe("");
  });

  test("a neo-tree that loads after the preview shows its marks", async () => {
    const { openTree, waitForTree, claude } = await startProject();
    await claude.write("b.txt", "x\n").pre();
    await openTree();
    expect(await waitForTree(Boolean)).toContain("+ b.txt");
  });

  test("the user's own component replaces the default mark", async () => {
    const { openTree, waitForTree, claude } = await startProject();
    await openTree(OWN_COMPONENT);
    await claude.write("a.txt", "x\n").pre();
    expect(await waitForTree((tree) => /M .*a\.txt/.test(tree))).not.toContain("~");
  });
});
