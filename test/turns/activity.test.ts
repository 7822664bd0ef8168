import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import * as fc from "fast-check";
import { turnReaders as claudeReaders } from "../../plugins/claude-code/turn-rows.ts";
import { turnReaders as codexReaders } from "../../plugins/codex/turn-rows.ts";
import { getPropertyOptions } from "../support/properties.ts";
import { createProject, readTreeState } from "./project.ts";

/** Starts a turn, and returns functions that append rows in Claude Code's format to its transcript. */
async function startTurn(prompt = "go") {
  const p = await createProject("echo 0 | tee a b");
  const transcript_path = p.sandbox.write("transcript.jsonl", "");
  const appendRow = async (type, content, fields) => {
    const row = { type, timestamp: new Date().toISOString(), message: { content }, ...fields };
    appendFileSync(transcript_path, `${JSON.stringify(row)}\n`);
    // File timestamps have the resolution of the kernel's tick.
    await Bun.sleep(30);
  };
  await p.turn("echo 0 >earlier");
  await p.send("turn-start", { prompt, transcript_path });
  const startCall = (name, input = {}) => appendRow("assistant", [{ type: "tool_use", id: name, name, input }]);
  const endCall = (name, fields) => appendRow("user", [{ type: "tool_result", tool_use_id: name }], fields);
  const interrupt = () => appendRow("user", [{ type: "text", text: "[Request interrupted by user for tool use]" }]);
  const getTurn = async () => (await p.json())[1];
  return { p, transcript_path, appendRow, startCall, endCall, interrupt, getTurn };
}

test("a rejected call closes the turn, and edits after its last tool call are left unless --all is given", async () => {
  const { p, startCall, endCall, interrupt, getTurn } = await startTurn();
  await startCall("Bash");
  await p.sh("echo agent | tee a b");
  await endCall("Bash");
  await startCall("Write", { file_path: `${p.cwd}/c` });
  await p.sh("echo while-asked >c");
  await endCall("Write", { toolDenialBeforeRun: true });
  await interrupt();
  await p.sh("echo mine >>b");
  const expected = { status: "interrupted", files: [{ path: "a" }], setApart: ["b", "c"] };
  expect(await getTurn()).toMatchObject(expected);
  await p.sh("echo later >d");
  await p.turn("true");
  expect(await getTurn()).toMatchObject(expected);
  expect((await p.pith(["show", "2"])).stdout).not.toContain("+mine");
  expect((await p.pith(["show", "2", "--all"])).stdout).toContain("+mine");
  await p.undo();
  expect(["a", "b", "c"].map(p.read)).toEqual(["0\n", "agent\nmine\n", "while-asked\n"]);
  await p.undo("2", "--all");
  expect((await p.sh("echo *; cat b")).stdout).toBe("a b d earlier\n0\n");
});

test("a turn that resumes without a prompt does not claim the edits made while it was stopped", async () => {
  const { p, startCall, endCall, interrupt, getTurn } = await startTurn();
  await startCall("Write");
  await endCall("Write", { toolDenialBeforeRun: true });
  await interrupt();
  await p.sh("echo mine >b");
  await startCall("Bash");
  await p.sh("echo agent >a");
  await endCall("Bash");
  await p.send("turn-end");
  expect(await getTurn()).toMatchObject({ status: "ended", files: [{ path: "a" }], setApart: ["b"] });
});

test("a turn of only edit calls sets apart every other path, whenever it changed", async () => {
  const { p, startCall, endCall, getTurn } = await startTurn();
  await p.sh("rm b; echo mine >mine");
  await startCall("Edit", { file_path: `${p.cwd}/a` });
  await p.sh("echo agent >a");
  await endCall("Edit");
  expect(await getTurn()).toMatchObject({ status: "open", files: [{ path: "a" }], setApart: ["b", "mine"] });
  await p.send("turn-end");
  expect(await getTurn()).toMatchObject({ status: "ended", setApart: [] });
});

test("a bare undo passes over a turn whose only call was rejected", async () => {
  const { p, startCall, endCall, interrupt } = await startTurn();
  await startCall("Bash");
  await endCall("Bash", { toolDenialBeforeRun: true });
  await interrupt();
  await p.sh("echo mine >a");
  await p.undo();
  expect((await p.sh("echo *; cat a")).stdout).toBe("a b\nmine\n");
});

test("the changes of a command that is running, or was interrupted, are the turn's", async () => {
  const { p, startCall, interrupt, getTurn } = await startTurn();
  await startCall("Bash");
  await p.sh("echo agent >a");
  expect(await getTurn()).toMatchObject({ status: "open", setApart: [] });
  await p.sh("echo agent >b");
  await interrupt();
  expect(await getTurn()).toMatchObject({ status: "interrupted", files: [{ path: "a" }, { path: "b" }], setApart: [] });
});

test("with rows of an unknown format, changes after the transcript's last write are set apart", async () => {
  const { p, appendRow, getTurn } = await startTurn();
  await p.sh("echo agent >a");
  await appendRow("unknown");
  await p.sh("echo mine >b");
  await p.send("turn-start", { prompt: "next" });
  expect(await getTurn()).toMatchObject({ files: [{ path: "a" }], setApart: ["b"] });
});

test("a prompt is read from the transcript, masked, and not stored", async () => {
  const prompt = "/deploy swordfish opens prod, TOKEN=abc";
  const { p, transcript_path, appendRow, getTurn } = await startTurn(prompt);
  await appendRow("user", "injected context");
  await appendRow("user", `<command-name>/deploy</command-name>\n<command-args>${prompt.slice(8)}</command-args>`);
  await p.send("turn-end", { transcript_path });
  expect((await getTurn()).prompt).toBe("/deploy swordfish opens prod, TOKEN=***");
  expect(JSON.stringify(readTreeState(p.store()))).not.toContain("swordfish");
  await p.sh(`rm ${transcript_path}`);
  expect((await getTurn()).prompt).toBeUndefined();
});

test("the row readers return any prompt unchanged, and only an interrupt row interrupts", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      const rows = [
        [claudeReaders, { type: "user", message: { content: text } }],
        [claudeReaders, { type: "user", message: { content: [{ type: "text", text }, { type: "image" }] } }],
        [codexReaders, { type: "response_item", payload: { type: "message", role: "user", content: [{ text }] } }],
      ];
      for (const [{ prompt, activity }, row] of rows) expect([prompt(row), activity(row)]).toEqual([text, []]);
    }),
    getPropertyOptions(),
  );
  const aborted = { timestamp: "1970-01-01T00:00:01Z", type: "event_msg", payload: { type: "turn_aborted" } };
  expect(codexReaders.activity(aborted)).toEqual([{ type: "interrupt", time: 1000 }]);
});
