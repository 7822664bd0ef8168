import { expect, test } from "bun:test";
import { realpathSync, statSync } from "node:fs";
import { createProject } from "./project.ts";
import storeFiles from "./store-0.1.0.json";

// Users have stores like this one. Do not edit it to fit a change: teach pith to open it.
const snapshot = (unusual) => ({
  modes: { usual: 0o644, unusual },
  skipped: [[".env", "secret-looking name", "1:2:3"]],
  ignored: ["a.log"],
  folders: ["empty"],
});
const version1 = (time) => ({
  "state.json": {
    ledger: {
      nextNumber: 2,
      snapshot: 2,
      time,
      conversations: [{ host: "claude-code", session: "one", seen: time, since: 2, hadTurn: true }],
      unclaimed: [],
    },
    recent: [],
    tracked: { stamp: "", paths: [] },
    tidied: time,
    grown: 0,
  },
  "turns/1.json": {
    ...{ number: 1, host: "claude-code", session: "one", started: time - 5000, closed: time, startMissed: false },
    ...{ status: "ended", prompt: "go", tokens: { input: 3, output: 4 }, spans: [{ from: 1, to: 2 }] },
  },
  "snapshots/1.json": snapshot([["a", 0o600]]),
  "snapshots/2.json": snapshot([]),
});

test("a store of format 1 is listed, undone and added to", async () => {
  const p = await createProject("", { on: false });
  const root = realpathSync(p.cwd);
  const store = `home/.local/state/pith/turns/project-${Bun.SHA256.hash(root, "hex").slice(0, 16)}`;
  for (const [name, content] of Object.entries(version1(Date.now()))) {
    p.sandbox.write(`${store}/${name}`, JSON.stringify({ version: 1, content }));
  }
  p.sandbox.write(`${store}/on`, root);
  // The last snapshot's tree is not written yet.
  await p.sh(`s=${p.store()}; mkdir $s/scratch $s/missed; git init -q --bare $s/git
    export GIT_DIR=$s/git GIT_WORK_TREE=$PWD GIT_INDEX_FILE=$s/index-2; git config core.bare false
    echo old >a; git add a; git write-tree >$s/snapshots/1.tree; echo newer >a; git add a`);

  expect(await p.json()).toMatchObject([
    { number: 1, conversation: "one", durationMs: 5000, prompt: "go", tokens: { input: 3, output: 4 } },
  ]);
  await p.undo();
  expect([p.read("a"), statSync(`${p.cwd}/a`).mode & 0o777]).toEqual(["old\n", 0o600]);
  await p.turn("echo b >b");
  expect(await p.paths()).toEqual([["a"], ["a"], ["b"]]);
});

// The fixture is the store that pith 0.1.0 wrote for two turns, an undo of the second, and a turn that is still open.
test("a store that 0.1.0 wrote is listed, merged, redone and rewound", async () => {
  const p = await createProject("seq 9 | sed 's/1/one/; s/9/nine/' >a", { on: false });
  const root = realpathSync(p.cwd);
  const store = `home/.local/state/pith/turns/project-${Bun.SHA256.hash(root, "hex").slice(0, 16)}`;
  for (const [name, { text, base64 }] of Object.entries(storeFiles))
    p.sandbox.write(`${store}/${name}`, text ?? Buffer.from(base64, "base64"));
  p.sandbox.write(`${store}/on`, root);
  p.sandbox.env.PITH_TURNS_KEEP_DAYS = "999999";
  await p.sh(`chmod 644 a; mkdir ${p.store()}/{scratch,missed,git/refs}`);

  expect(await p.json()).toMatchObject([
    { prompt: "the password for prod is ***", undone: false },
    { prompt: "add c", undone: true },
    { undoes: 2, action: "undo" },
    { prompt: "edit the end" },
  ]);
  expect(await p.paths()).toEqual([["a", "b"], ["c"], ["c"], ["a"]]);
  await p.redo();
  await p.undo("1");
  expect(["a", "b", "c"].map(p.read)).toEqual(["1\n2\n3\n4\n5\n6\n7\n8\nnine\n", "b\n", "c\n"]);
  await p.pith(["rewind", "1", "--yes"]);
  expect((await p.sh("ls; tail -n1 a")).stdout).toBe("a\nb\n9\n");
});
