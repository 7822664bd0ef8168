import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { applyEffects } from "../../src/hook/effects.ts";
import { createSandbox, ROOT } from "../support/pith.ts";
import { getPropertyOptions } from "../support/properties.ts";

const HOSTS = Object.entries(import.meta.glob("../../plugins/*.ts", { eager: true })).map(([path, module]) => ({
  file: path.match(/([^/]+)\.ts$/)[1],
  host: module.default,
}));
const FEATURES = ["compact", "preview", "turns"];

/** What a fixture's name says that its event is. */
const TYPES = {
  "session-start": /^(session_?start|event\.session\.created)/i,
  "session-end": /^session(end|_shutdown)/i,
  "turn-start": /^(userprompt|beforeagent|beforesubmit|before_agent|chat\.message)/i,
  "turn-end": /^(stop|agentstop|afteragent|agent_settled|event\.session\.idle)/i,
  "pre-tool": /^(pretool|beforetool|permissionrequest|tool_call|tool\.execute\.before)/i,
  "post-tool": /^(posttool|aftertool|tool_result|tool_execution_end|tool\.execute\.after)/i,
};

/**
 * A host's optional data in `contract/HOST.ts`. `ignored`: the payloads that give no event, and why. `uncaptured`: the
 * events without a captured payload, and why. `deliver`: how the hook receives a payload. `types`: replaces `TYPES`.
 */
const HOST_DATA = import.meta.glob("./contract/*.ts", { eager: true });
const getHostData = (host) => HOST_DATA[`./contract/${host}.ts`]?.default ?? {};

const sandbox = createSandbox();

function loadFixtures(host) {
  const directory = join(ROOT, "test/fixtures/payloads", host);
  return (existsSync(directory) ? readdirSync(directory) : []).map((file) => {
    const name = file.replace(/\.json$/, "");
    const text = readFileSync(join(directory, file), "utf8")
      .replaceAll("/home/user/project", sandbox.cwd)
      .replaceAll("/home/user", sandbox.home);
    const { event, payload } = getHostData(host).deliver?.(name, JSON.parse(text), sandbox.cwd) ?? {
      payload: JSON.parse(text),
    };
    return { name, payload, call: { event, features: FEATURES, binary: "/bin/pith" } };
  });
}

function runHook(host, event, stdin, features) {
  return sandbox.pith(["hook", host, ...(event ? [event] : []), "--with", features.join(",")], {
    stdin,
    env: { SHELL: "/bin/bash" },
  });
}

function expectNeutral({ exitCode, stdout, stderr }) {
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
  if (stdout) expect(JSON.parse(stdout)).toBeObject();
  expect(stdout).not.toMatch(/"(allow|approve)"|updated_?input|modifiedArgs|"tool_input"/i);
}

function expectWellFormed(event) {
  expect(event).toMatchObject({ session: expect.any(String), cwd: expect.any(String), time: expect.any(Number) });
  if (event.shell) expect(event.shell.command).toBeString();
  for (const edit of event.edits ?? []) expect(edit.kind === "patch" ? edit.text : edit.path).toBeString();
}

function serializeSetup(host, features) {
  const hookArgs = (event) => ["hook", host.name, ...(event ? [event] : [])];
  const context = {
    home: sandbox.home,
    env: {},
    project: sandbox.cwd,
    features,
    binary: "/bin/pith",
    scriptsDir: sandbox.tmp,
    hookArgs,
  };
  return JSON.stringify(host.setup({ ...context, hookCommand: (event) => hookArgs(event).join(" ") }).files);
}

/** Every way into a value, as lists of keys. */
function listKeyPaths(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [[key], ...listKeyPaths(child).map((rest) => [key, ...rest])]);
}

function replaceAtPath(value, [key, ...rest], junk) {
  return key === undefined
    ? junk
    : Object.assign(structuredClone(value), { [key]: replaceAtPath(value[key], rest, junk) });
}

describe.each(HOSTS)("$file", ({ file, host }) => {
  const fixtures = loadFixtures(file);
  const { ignored = {}, uncaptured = {}, types = TYPES } = getHostData(file);
  const defaults = host.compaction.optIn ? ["preview", "turns"] : FEATURES;

  test("is named after its file, and tested only if a driver pins that version", async () => {
    expect(host.name).toBe(file);
    const driver = join(ROOT, `test/hosts/drivers/${file}.ts`);
    expect(host.tested).toBe(existsSync(driver) ? (await import(driver)).default.version : undefined);
    for (const { name } of fixtures) expect(name.endsWith(".from-docs")).toBe(!host.tested);
  });

  test("ignores only payloads that exist", () => {
    expect(fixtures.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(ignored)));
  });

  test("declares the events that its payloads give", () => {
    const seen = fixtures.flatMap(({ payload, call }) => host.read(payload, call)?.type ?? []);
    expect(new Set([...seen, ...Object.keys(uncaptured)])).toEqual(new Set(host.events));
  });

  test("rewrites only if asked to, and otherwise compacts without a hook before each tool", () => {
    if (host.compaction.route === "rewrite") expect(host.compaction.optIn).toBeString();
    else expect(serializeSetup(host, ["compact"])).not.toMatch(/"(pre|before)tool|"permissionrequest/i);
  });

  describe.each(fixtures)("$name", ({ name, payload, call }) => {
    const event = host.read(payload, call);
    const reply = (result) => JSON.stringify(applyEffects(host.reply(result, payload, call)));

    test("gives the event that its name says", () => {
      const type = ignored[name] ? undefined : Object.keys(types).find((each) => types[each].test(name));
      expect(event?.type).toBe(type);
      if (!event) return;
      expectWellFormed(event);
      if (type === "turn-start") expect(event.prompt).toMatch(/^\w/);
      if (/\.shell/.test(name)) expect(event.shell.command).not.toBe("");
      if (/\.(edit|write|create|patch|apply-patch)\b/.test(name)) expect(event.edits.length).toBeGreaterThan(0);
    });

    test("is neither allowed nor rewritten by default", async () => {
      expectNeutral(await runHook(file, call.event, JSON.stringify(payload), defaults));
    });

    if (event?.shell?.result) {
      test("is replaced with its exit status restated", () => {
        const { exitCode } = event.shell.result;
        let text = reply({ output: "SHORT" });
        const handed = JSON.parse(text).hookSpecificOutput?.tailToolCallRequest?.args.file_path;
        if (handed) text = readFileSync(handed, "utf8");
        expect(text).toContain("SHORT");
        if (exitCode) expect(text).toMatch(new RegExp(`(code:?|exit:) ${exitCode}\\b`, "i"));
        if (name.endsWith("shell-fail") && host.compaction.route === "after") expect(exitCode).toBe(3);
      });
    }

    if (event?.edits && event.decisions?.length) {
      test("has a reply of its own for each decision that it offers", () => {
        const replies = event.decisions.map((kind) => reply({ decision: { kind, reason: "WHY" } }));
        expect(new Set([reply({}), ...replies]).size).toBe(replies.length + 1);
        for (const [index, kind] of event.decisions.entries()) {
          expect(replies[index]).toContain(`"${kind}"`);
          if (kind === "deny") expect(replies[index]).toContain("WHY");
        }
      });
    }
  });

  test("answers junk with nothing that a host would act on", async () => {
    const junk = ["", "{", "null", "7", "[]", "{}", '{"hook_event_name":"PreToolUse","tool_input":null}', "\0\xff"];
    const event = fixtures.find(({ name }) => types["pre-tool"]?.test(name))?.call.event;
    for (const result of await Promise.all(junk.map((stdin) => runHook(file, event, stdin, FEATURES)))) {
      expectNeutral(result);
      expect(["", "{}"]).toContain(result.stdout);
    }
  });

  test.if(fixtures.length > 0)("gives no malformed event for a payload with one wrong field", async () => {
    const damaged = fc
      .constantFrom(...fixtures)
      .chain(({ payload, call }) =>
        fc
          .tuple(fc.constantFrom(...listKeyPaths(payload)), fc.constantFrom(undefined, null, 7, true, "", [], [7], {}))
          .map(([path, junk]) => [replaceAtPath(payload, path, junk), call]),
      );
    const check = ([payload, call]) => {
      let event;
      try {
        event = host.read(payload, call);
      } catch {
        // The hook logs that and stays silent, as the test above shows.
      }
      if (event) expectWellFormed(event);
    };
    await fc.assert(fc.property(damaged, check), getPropertyOptions(1000));
  });

  test.if(host.sample !== undefined)("has a sample that the hook acts on", async () => {
    const { event, payload } = host.sample("the same line again\n".repeat(500), sandbox.cwd);
    const { stdout } = await runHook(file, event, JSON.stringify(payload), ["compact"]);
    expect(stdout).toContain(host.compaction.route === "rewrite" ? " wrap -- " : "[pith: full output in ");
  });
});

// Some hosts load another's hook files too. Only the sender's own adapter may handle the event.
test.each([
  ["cursor", "claude-code"],
  ["grok", "claude-code"],
  ["grok", "cursor"],
  ["grok", "claude-code"],
  ["vscode-copilot", "claude-code"],
  ["copilot-cli", "claude-code"],
  ["vscode-copilot", "copilot-cli"],
  ["copilot-cli", "vscode-copilot"],
])("payloads from %s give no event in %s", (sender, receiver) => {
  const { host } = HOSTS.find(({ file }) => file === receiver);
  if (sender === "copilot-cli") process.env.COPILOT_CLI = "1";
  try {
    for (const { name, payload, call } of loadFixtures(sender)) {
      const event = name[0].toLowerCase() + name.split(".")[0].slice(1);
      expect([name, host.read(payload, { ...call, event })]).toEqual([name, undefined]);
    }
  } finally {
    delete process.env.COPILOT_CLI;
  }
});
