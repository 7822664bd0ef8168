// The scripts that run inside OpenCode and pi, with a stub for the binary that notes how it was called.
import { expect, test } from "bun:test";
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import opencode from "../../plugins/opencode.ts";
import pi from "../../plugins/pi.ts";
import { quoteShell } from "../../src/system/quote.ts";
import { createSandbox } from "../support/pith.ts";

function createStubBinary(answer = `printf '{"output":"SHORT"}'`) {
  globalThis[Symbol.for("pith.owners")]?.clear();
  const sandbox = createSandbox();
  const log = `${sandbox.root}/calls`;
  const binary = sandbox.write(
    'it\'s "a" `b` ${c}\\\n/pith',
    `#!/bin/sh\necho "$*" >> ${quoteShell(log)}\n${answer}\n`,
    {
      mode: 0o755,
    },
  );
  let copies = 0;
  return {
    binary,
    stubDirectory: `${sandbox.home}/pith/stubs`,
    calls: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []),
    load(host, features) {
      const stateHome = process.env.XDG_STATE_HOME;
      process.env.XDG_STATE_HOME = sandbox.home;
      const [{ content }] = host.setup({
        home: sandbox.home,
        env: {},
        features,
        binary,
        hookArgs: () => ["hook", host.name],
      }).files;
      if (stateHome === undefined) delete process.env.XDG_STATE_HOME;
      else process.env.XDG_STATE_HOME = stateHome;
      return import(sandbox.write(`copy${copies++}/pith.js`, content));
    },
  };
}

/** One turn with one shell call, through every loaded copy. Returns the text that the model would get. */
async function runOpencodeTurn(modules, text = "LONG") {
  const copies = await Promise.all(modules.map((module) => module.default.server({ directory: "/project" })));
  const trigger = async (name, ...args) => {
    for (const hooks of copies) await hooks[name](...args);
  };
  const input = { tool: "bash", sessionID: "s", callID: "c", args: { command: "make" } };
  const result = { output: text };
  await trigger("event", { event: { type: "session.created", properties: { info: { id: "s" } } } });
  await trigger("chat.message", input, { parts: [{ text: "go" }] });
  await trigger("tool.execute.before", input, { args: input.args });
  await trigger("tool.execute.after", input, result);
  await trigger("tool.execute.after", { ...input, tool: "read" }, { output: "a file" });
  await trigger("event", { event: { type: "session.idle", properties: { sessionID: "s" } } });
  await trigger("dispose");
  return result.output;
}

test("only the events that an installed feature needs start the binary, whose path stays text", async () => {
  const { load, calls } = createStubBinary();
  expect(await runOpencodeTurn([await load(opencode, ["compact"])])).toBe("SHORT");
  expect(calls()).toEqual(["hook opencode tool.execute.after --with compact"]);
});

test("two copies run each feature of either once", async () => {
  const { load, calls } = createStubBinary();
  await runOpencodeTurn([await load(opencode, ["compact", "turns"]), await load(opencode, ["compact"])]);
  expect(calls().map((call) => call.replace("hook opencode ", ""))).toEqual([
    "session.created --with turns",
    "chat.message --with turns",
    "tool.execute.after --with compact",
    "session.idle --with turns",
    "dispose --with turns",
  ]);
});

test.each(["exit 2", "kill -9 $$", "echo junk", "echo null", `echo '{"output":7,"deny":7}'`, "deleted"])(
  "a binary that fails (%s) leaves the output alone",
  async (answer) => {
    const { load, binary } = createStubBinary(answer);
    if (answer === "deleted") rmSync(binary);
    // More than a pipe holds, so the write fails too.
    const text = "x".repeat(1 << 20);
    expect(await runOpencodeTurn([await load(opencode, ["compact", "preview", "turns"])], text)).toBe(text);
  },
);

test.each([
  [true, undefined],
  [false, { block: true, reason: "The user declined this edit." }],
])("pi asks the user, and on %p gives %j", async (confirmed, expected) => {
  const handlers = {};
  (await createStubBinary(`printf '{"ask":"See the editor"}'`).load(pi, ["preview"])).default({
    on: (name, handler) => Object.assign(handlers, { [name]: handler }),
  });
  const asked = [];
  const ui = { confirm: async (_title, text) => asked.push(text) && confirmed };
  const context = {
    sessionManager: { getSessionId: () => "s", getSessionFile() {} },
    cwd: "/project",
    hasUI: true,
    ui,
  };
  expect(await handlers.tool_call({ type: "tool_call", toolName: "write", toolCallId: "c" }, context)).toEqual(
    expected,
  );
  expect(asked).toEqual(["See the editor"]);
});

const STUB = "[pith: pruned call 0]";
const PRUNE_REPLY = `echo '{"replacements":[{"id":"0","text":"${STUB}"}],"freedChars":0,"nextCheckChars":500}'`;

/** Sends a history of reads with the call ids `ids` through a new OpenCode process. Returns a function for its requests. */
async function startOpencode(module) {
  const hooks = await module.default.server({ directory: "/project" });
  return async (ids, { sessionID = "s", idleSeconds = 0 } = {}) => {
    const info = { sessionID, time: { created: Date.now() - 1000 * idleSeconds } };
    const state = { status: "completed", input: {}, output: "x".repeat(100) };
    const parts = ids.map((id) => ({ type: "tool", tool: "read", callID: `${id}`, state }));
    const messages = [
      { info: { ...info, role: "user" }, parts: [] },
      { info: { ...info, role: "assistant" }, parts },
    ];
    await hooks["experimental.chat.messages.transform"]({}, { messages });
    return parts.map((part) => (part.state.output === state.output ? "whole" : part.state.output));
  };
}

test("prune-json runs only at nextCheckChars, after an idle time, or when the history got shorter", async () => {
  const { load, calls } = createStubBinary(`echo '{"replacements":[],"freedChars":0,"nextCheckChars":500}'`);
  const sendRequest = await startOpencode(await load(opencode, ["prune"]));
  const callCounts = [];
  for (const [count, idleSeconds] of [[1], [2], [3, 600], [4], [2], [3], [5]]) {
    await sendRequest([...Array(count).keys()], { idleSeconds });
    callCounts.push(calls().length);
  }
  expect(callCounts).toEqual([1, 1, 2, 2, 3, 3, 4]);
});

test("a stored stub applies after a restart and in a fork, but not after a rewind or to a newer copy", async () => {
  const { load, binary, stubDirectory } = createStubBinary(PRUNE_REPLY);
  const module = await load(opencode, ["prune"]);
  expect(await (await startOpencode(module))([0, 1, 2])).toEqual([STUB, "whole", "whole"]);
  rmSync(binary);
  const path = `${stubDirectory}/${readdirSync(stubDirectory)[0]}`;
  expect([stubDirectory, path].map((each) => statSync(each).mode & 0o777)).toEqual([0o700, 0o600]);
  appendFileSync(path, '\n{"an interrupted write');
  const sendRequest = await startOpencode(module);
  expect(await sendRequest([0, 1, 2, 3], { sessionID: "fork" })).toEqual([STUB, "whole", "whole", "whole"]);
  expect(await sendRequest([0, 1])).toEqual(["whole", "whole"]);
  expect(await sendRequest([0, 1, 2, 0])).toEqual([STUB, "whole", "whole", "whole"]);
});

test("a prune deletes the stub files that were unused for 30 days", async () => {
  const { load, stubDirectory } = createStubBinary(PRUNE_REPLY);
  const sendRequest = await startOpencode(await load(opencode, ["prune"]));
  await sendRequest([0, 1]);
  for (const days of [29, 31]) {
    const time = new Date(Date.now() - days * 24 * 3600 * 1000);
    writeFileSync(`${stubDirectory}/${days}`, "");
    utimesSync(`${stubDirectory}/${days}`, time, time);
  }
  await sendRequest([0, 2], { sessionID: "other" });
  expect([29, 31].map((days) => existsSync(`${stubDirectory}/${days}`))).toEqual([true, false]);
});

test("a prune that invalidates thinking is not applied where the request would then fail", async () => {
  const { load } = createStubBinary(PRUNE_REPLY.replace('"freedChars"', '"dropThinking":true,"freedChars"'));
  const sendRequest = await startOpencode(await load(opencode, ["prune"]));
  expect(await sendRequest([0, 1])).toEqual(["whole", "whole"]);
});

test.each(["exit 1", "echo junk", "echo null", `echo '{"replacements":[{"id":"0","text":7}]}'`])(
  "a prune-json that fails (%s) leaves the history unchanged",
  async (answer) => {
    const sendRequest = await startOpencode(await createStubBinary(answer).load(opencode, ["prune"]));
    expect(await sendRequest([0, 1])).toEqual(["whole", "whole"]);
  },
);
