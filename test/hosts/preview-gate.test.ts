import { afterEach, describe, expect, test } from "bun:test";
import { createSandbox, PITH } from "../support/pith.ts";
import {
  buildNeovimEnv,
  createAgent,
  isUnderReview,
  startNeovim,
  stopNeovims,
  VERSIONS,
  waitUntil,
} from "./preview-neovim.ts";

afterEach(stopNeovims);

describe.each(Object.values(VERSIONS))("%s", (spec) => {
  async function startGate(settings, options = {}) {
    const sandbox = createSandbox();
    sandbox.write("home/.config/pith/settings.json", JSON.stringify({ preview: settings }));
    const nvim = await startNeovim(sandbox, { spec, ...options });
    const countReviews = async () => (await nvim.panes()).filter(isUnderReview).length;
    /** Starts the hook, and returns once it waits. */
    async function startReview(call) {
      const before = await countReviews();
      const reply = call.pre();
      await waitUntil(async () => (await countReviews()) > before);
      return { reply };
    }
    return { sandbox, nvim, countReviews, startReview, claude: createAgent(sandbox) };
  }

  test("ask forces the prompt only while the preview is in view", async () => {
    const { sandbox, nvim, claude } = await startGate({ gate: "ask" });
    expect(await claude.write("a.txt", "x").pre()).toMatchObject({ permissionDecision: "ask" });
    expect(await claude.shell("echo > b.txt").pre()).toBeUndefined();
    expect(await claude.patch("*** Add File: c.txt\n+x").pre()).toBeUndefined();
    expect(
      await createAgent(sandbox, { env: { PITH_PREVIEW_VISIBLE_ONLY: "1" } })
        .write("d.txt", "x")
        .pre(),
    ).toBeUndefined();
    await nvim.type("i");
    expect(
      await createAgent(sandbox, { env: { PITH_PREVIEW_LAYOUT: "tab" } })
        .write("e.txt", "x")
        .pre(),
    ).toBeUndefined();
    await stopNeovims();
    expect(await claude.write("a.txt", "x").pre()).toBeUndefined();
  });

  test.each(["ask", "editor"])("%s holds nothing for a Neovim without a screen that nobody named", async (gate) => {
    const { claude } = await startGate({ gate }, { screen: false });
    expect(await claude.write("a.txt", "x").pre()).toBeUndefined();
  });

  test("a project cannot turn a gate on", async () => {
    const { sandbox, claude } = await startGate({});
    sandbox.write("project/.pith/settings.json", JSON.stringify({ preview: { gate: "ask" } }));
    expect(await claude.write("a.txt", "x").pre()).toBeUndefined();
  });

  test("ga accepts, and :w does not", async () => {
    const { nvim, startReview, countReviews, claude } = await startGate({ gate: "editor" });
    const { reply } = await startReview(claude.write("a.txt", "x"));
    await expect(nvim.ex("write")).rejects.toThrow("E382");
    expect(await countReviews()).toBe(1);
    await nvim.type("ga");
    expect(await reply).toMatchObject({ permissionDecision: "allow" });
    expect([await countReviews(), (await nvim.panes()).length]).toEqual([0, 1]);
  });

  test("gr asks why, and escaping the question decides nothing", async () => {
    const { nvim, startReview, countReviews, claude } = await startGate({ gate: "editor", layout: "tab" });
    const { reply } = await startReview(claude.write("a.txt", "x"));
    await nvim.type("grno<Esc>");
    await waitUntil(async () => (await nvim.request("nvim_get_mode")).mode === "n");
    expect(await countReviews()).toBe(1);
    await nvim.type('gruse "é" instead<CR>');
    expect(await reply).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: 'The user rejected this edit in Neovim: use "é" instead',
    });
    expect([await nvim.panes(), await nvim.pending()]).toEqual([[], {}]);
  });

  test("accepting says nothing to a host that takes no allow", async () => {
    const { nvim, startReview, claude } = await startGate({ gate: "editor" });
    const { reply } = await startReview(claude.patch("*** Add File: a.txt\n+x"));
    await nvim.ex("PithAccept");
    expect(await reply).toBeUndefined();
  });

  test("each verdict goes to its own review", async () => {
    const { sandbox, nvim, startReview, countReviews, claude } = await startGate({ gate: "editor" });
    const first = await startReview(claude.write("a.txt", "x"));
    const second = await startReview(createAgent(sandbox, { session: "two" }).write("a.txt", "y"));
    await nvim.ex("1wincmd w | PithAccept");
    await claude.event("Stop");
    expect(await countReviews()).toBe(2);
    await nvim.ex("PithPrevious");
    await nvim.ex("PithReject not y");
    expect((await second.reply).permissionDecisionReason).toEndWith(": not y");
    await nvim.ex("PithAccept");
    expect((await first.reply).permissionDecision).toBe("allow");
  });

  test.each([
    ["q", (nvim) => nvim.type("q")],
    [":quit", (nvim) => nvim.type(":quit<CR>")],
    ["ZZ", (nvim) => nvim.type("ZZ")],
    [":PithClose", (nvim) => nvim.ex("PithClose")],
    ["Q", (nvim) => nvim.type("Q")],
    [":PithToggle", (nvim) => nvim.ex("PithToggle")],
    ["another buffer in its window", (nvim) => nvim.ex("enew")],
  ])("closing a review with %s rejects the edit", async (_, close) => {
    const { sandbox, nvim, startReview } = await startGate({ gate: "editor", reviewSeconds: 570 });
    const { reply } = await startReview(createAgent(sandbox, { mode: "acceptEdits" }).write("a.txt", "x"));
    await close(nvim);
    expect(await reply).toMatchObject({
      permissionDecision: "deny",
      permissionDecisionReason: "The user rejected this edit by closing its review in Neovim.",
    });
  });

  /** Returns the replies to one edit from a host that can ask, and one from a host that cannot. */
  const proposeFromBoth = (agent) =>
    [agent.write("a.txt", "x"), agent.patch("*** Add File: b.txt\n+x")].map((call) => call.pre());
  async function expectUnreviewed(replies, cause) {
    const permissionDecisionReason = expect.stringContaining(cause);
    expect(await Promise.all(replies)).toMatchObject(
      ["ask", "deny"].map((permissionDecision) => ({ permissionDecision, permissionDecisionReason })),
    );
  }

  test.each([
    ["quits", (nvim) => nvim.type(":qall!<CR>"), "Neovim closed the connection"],
    ["crashes", (nvim) => nvim.child.kill("SIGKILL"), "Neovim closed the connection"],
    ["loads another version of pith", (nvim) => nvim.lua("require('pith').unload()"), "was interrupted"],
  ])("if Neovim %s during a review, the host asks or the edit is rejected", async (_, interrupt, cause) => {
    const { nvim, countReviews, claude } = await startGate({ gate: "editor", reviewSeconds: 570 });
    const replies = proposeFromBoth(claude);
    await waitUntil(async () => (await countReviews()) === 2);
    await Promise.resolve(interrupt(nvim)).catch(() => {});
    await expectUnreviewed(replies, cause);
  });

  test.each([
    [':echo "a\\nb"<CR>', (nvim) => nvim.request("nvim_get_mode").then(({ blocking }) => blocking), "at a prompt"],
    ["q:", (nvim) => nvim.request("nvim_eval", "getcmdwintype()"), "command-line window"],
  ])("after %s no review can open, so the host asks or the edit is rejected", async (keys, isBlocked, cause) => {
    const { nvim, claude } = await startGate({ gate: "editor" });
    await nvim.type(keys);
    await waitUntil(() => isBlocked(nvim));
    await expectUnreviewed(proposeFromBoth(claude), cause);
  });

  test("an error while drawing a review is logged, and the host asks", async () => {
    const { sandbox, nvim } = await startGate({ gate: "editor" });
    await nvim.lua("vim.api.nvim_create_buf = function() error('injected failure') end");
    const call = { tool_name: "Write", tool_input: { file_path: "a.txt", content: "x" } };
    const { stdout } = await sandbox.pith(["hook", "claude-code", "--with", "preview"], {
      stdin: JSON.stringify({ hook_event_name: "PreToolUse", session_id: "one", cwd: sandbox.cwd, ...call }),
      env: buildNeovimEnv(sandbox),
    });
    expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe("ask");
    expect(await Bun.file(`${sandbox.home}/.local/state/pith/faults.jsonl`).text()).toContain("injected failure");
  });

  test("a review takes the cursor in Normal mode, without delay, and shows the configured keys", async () => {
    const { sandbox, nvim, startReview } = await startGate({ gate: "editor", keys: { accept: "<CR>", reject: "" } });
    const { reply } = await startReview(
      createAgent(sandbox, { env: { PITH_PREVIEW_DELAY_MS: "60000" } }).write("a", "x"),
    );
    expect(await nvim.screen()).toContain("<CR> accept  :PithReject");
    await nvim.type("<CR>");
    expect(await reply).toMatchObject({ permissionDecision: "allow" });
  });

  test.each(["inline", "tab"])("in Insert mode a review in %s says how to reach it", async (layout) => {
    const { nvim, startReview, claude } = await startGate({ gate: "editor", layout });
    await nvim.type("i");
    const { reply } = await startReview(claude.write("a.txt", "x"));
    expect((await nvim.panes()).at(-1).title).toContain(":PithReview");
    expect(await nvim.request("nvim_eval", "execute('messages')")).toContain("run :PithReview");
    await nvim.type("ga<Esc>:PithReview<CR>");
    await waitUntil(async () => (await nvim.screen()).includes("ga accept  gr reject"));
    await nvim.type("ga");
    expect(await reply).toMatchObject({ permissionDecision: "allow" });
    expect(await nvim.request("nvim_eval", "getbufline(1, 1)")).toEqual(["ga"]);
  });

  test.each(["inline", "vsplit"])("a review in %s goes on when its window moves to a new tab", async (layout) => {
    const { nvim, startReview, claude } = await startGate({ gate: "editor", focus: true, layout });
    const { reply } = await startReview(claude.write("a.txt", "x"));
    await nvim.ex("wincmd T | lua vim.schedule(function() _G.followedUp = true end)");
    await waitUntil(() => nvim.lua("return followedUp"));
    await nvim.ex("PithReject");
    expect(await reply).toMatchObject({ permissionDecision: "deny" });
    expect(await nvim.request("nvim_eval", "[tabpagenr('$'), winnr('$')]")).toEqual([1, 1]);
  });

  test("after a timeout the host asks beside the open preview, or the edit is rejected and its preview closes", async () => {
    const { nvim, countReviews, claude } = await startGate({ gate: "editor", reviewSeconds: 1 });
    await expectUnreviewed(proposeFromBoth(claude), "timed out after 1 s");
    expect([await countReviews(), (await nvim.panes()).map(({ name }) => name)]).toEqual([0, ["diff/a.txt"]]);
  });

  test("the review of a hook that the host has ended closes with the next prompt", async () => {
    const { sandbox, nvim, countReviews, claude } = await startGate({ gate: "editor" });
    const call = { tool_name: "Write", tool_input: { file_path: "a.txt", content: "x" } };
    const hook = Bun.spawn([PITH, "hook", "claude-code", "--with", "preview"], {
      env: { ...sandbox.env, ...buildNeovimEnv(sandbox) },
      stdin: Buffer.from(
        JSON.stringify({ hook_event_name: "PreToolUse", session_id: "one", cwd: sandbox.cwd, ...call }),
      ),
    });
    await waitUntil(countReviews);
    hook.kill("SIGKILL");
    await hook.exited;
    await claude.event("UserPromptSubmit");
    expect(await nvim.panes()).toEqual([]);
  });

  test("a review shows every file of its call, visible or not", async () => {
    const { sandbox, nvim, startReview, claude } = await startGate({ gate: "editor", visibleOnly: true });
    sandbox.write("project/a.txt", "x\n");
    await nvim.ex("edit a.txt");
    expect(await claude.write("b.txt", "x").pre()).toBeUndefined();
    const { reply } = await startReview(claude.patch("*** Delete File: a.txt\n*** Add File: c.txt\n+x"));
    expect(await nvim.panes()).toHaveLength(2);
    await nvim.ex("PithReject");
    expect((await reply).permissionDecisionReason).toBe("The user rejected this edit in Neovim.");
  });
});
