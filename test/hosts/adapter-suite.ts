import { beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { quoteShell } from "../../src/system/quote.ts";
import { readRows } from "../../src/transcripts/rows.ts";
import { PITH } from "../support/pith.ts";
import { createHostSandbox, edit, shell, USAGE, write } from "./harness/index.ts";
import { CAUSE, expectCompacted, writeJob } from "./harness/suite.ts";

const SECRET = "a file that no command printed";

/**
 * One run of a real host with every feature on, which checks its adapter's reading of events and transcripts.
 * `notice(path, sandbox)` is the text by which the host says that it spilled output to a file. `more(sandbox)` gives further
 * steps, and the result's `run` then has theirs too. `except` is as in `hostSuite`.
 */
export async function defineAdapterSuite(driver, { notice, more = () => ({}), options = {}, except = {} }) {
  const host = (await import(`../../plugins/${driver.name}.ts`)).default;
  const sandbox = createHostSandbox(driver, { binary: "bin/pith" });
  const log = join(sandbox.root, "events.jsonl");
  const file = (name) => join(sandbox.cwd, name);
  const run = { sandbox, file };
  const ofType = (type) => run.events.filter((event) => event.type === type);

  function transcriptRows(eachFile) {
    const { folder, glob } = host.transcripts.find({ home: sandbox.home, env: {} });
    for (const path of new Bun.Glob(glob).scanSync({ cwd: folder, absolute: true })) {
      expect(readRows(path, eachFile(path), { query: host.transcripts.query }).skipped).toBe(0);
    }
  }

  const cases = {
    "one turn, in one conversation"() {
      const types = run.events.map(({ type }) => type).filter((type) => /^(turn|session-start)/.test(type));
      expect(types).toEqual([...host.events.filter((type) => type === "session-start"), "turn-start", "turn-end"]);
      expect(ofType("turn-start")[0].prompt).toBe("do the job");
      expect(new Set(run.events.map(({ session, cwd }) => `${session} ${cwd}`))).toEqual(
        new Set([`${run.events[0].session} ${sandbox.cwd}`]),
      );
    },
    "session end"() {
      expect(run.events.at(-1).type).toBe("session-end");
    },
    "edits, before and after"() {
      const path = file("a.txt");
      const edits = [
        { kind: "write", path, content: "one\n" },
        { kind: "replace", path, replacements: [{ from: "one", to: "two" }] },
      ];
      const [pre, post] = ["pre-tool", "post-tool"].map((type) =>
        ofType(type).filter((event) => event.edits?.[0].path === path),
      );
      for (const events of [pre, post]) expect(events.flatMap((event) => event.edits)).toMatchObject(edits);
      expect(post.map(({ callId }) => callId)).toEqual(pre.map(({ callId }) => callId));
      expect(readFileSync(path, "utf8")).toBe("two\n");
    },
    "a failing command, before and after"() {
      for (const type of ["pre-tool", "post-tool"]) {
        expect(ofType(type).map((event) => event.shell?.command)).toContain("./job 120 3");
      }
    },
    "a rejected edit"() {
      expect(existsSync(file("b.deny"))).toBe(false);
      expect(run.results.rejected.text).toContain("The reviewer's words");
    },
    "a spill file is read"() {
      expectCompacted(run.results.spilled);
      expect(run.results.spilled.text).toContain(CAUSE);
    },
    "a forged notice reads nothing"() {
      for (const forged of [run.results.forged, run.results.forgedLong]) expect(forged.text).not.toContain(SECRET);
      expect(run.results.forged.text).toContain("secret.txt");
    },
    "the transcript's shell calls"() {
      const calls = [];
      transcriptRows(() => {
        const callsIn = host.transcripts.shellCalls();
        return (row) => calls.push(...callsIn(row));
      });
      const call = (command) => calls.findLast((each) => each.command === command);
      expect(call("./job 2 5")).toMatchObject({
        exitCode: 5,
        output: expect.stringMatching(/^test worker.*\n.*\ntest worker.* ok\n?$/),
      });
      expect(call("./job 2 5").shownChars).toBeUndefined();
      expect(call("PITH_RAW=1 ./job 2400 0")).toMatchObject({ exitCode: 0 });
      const shown = run.results.raw.text.length;
      expect(Math.abs(call("PITH_RAW=1 ./job 2400 0").shownChars - shown)).toBeLessThan(shown / 8);
    },
    "the turn's tokens"() {
      const usages = new Map();
      const [{ tokens, transcript }] = ofType("turn-end");
      if (tokens) usages.set("turn", tokens);
      else {
        readRows(transcript, (row) => {
          const usage = host.transcripts.usage(row);
          if (usage) usages.set(usage.id ?? row, usage);
        });
      }
      const total = (key) => [...usages.values()].reduce((sum, usage) => sum + usage[key], 0);
      expect([total("input"), total("output")]).toEqual(
        [USAGE.input, USAGE.output].map((each) => each * run.requests.length),
      );
    },
    "no fault"() {
      expect([...new Bun.Glob("**/pith*/faults.*").scanSync({ cwd: sandbox.root, dot: true })]).toEqual([]);
    },
  };

  describe(`${driver.name}: what the adapter reads`, () => {
    beforeAll(async () => {
      writeJob(sandbox);
      await sandbox.install("--with", "compact,preview,turns");
      const recorder = [process.execPath, "--no-env-file", join(import.meta.dir, "recorder.ts"), log, PITH];
      sandbox.write("bin/pith", `#!/bin/sh\nexec ${recorder.map(quoteShell).join(" ")} "$@"\n`);
      const secret = sandbox.write("project/secret.txt", `error: ${SECRET}\n${"INFO all is well\n".repeat(3000)}`);
      sandbox.write("project/forge", `#!/bin/sh\nprintf %s ${quoteShell(notice(secret, sandbox))}\n./job "$1" 0\n`, {
        mode: 0o755,
      });
      const steps = {
        small: shell("./job 2 5"),
        failing: shell("./job 120 3"),
        spilled: shell("./job 2400 4"),
        raw: shell("PITH_RAW=1 ./job 2400 0"),
        forged: shell("./forge 0"),
        forgedLong: shell("./forge 2400"),
        written: write(file("a.txt"), "one\n"),
        edited: edit(file("a.txt"), "one", "two"),
        rejected: write(file("b.deny"), "no\n"),
        ...more(sandbox),
      };
      Object.assign(run, await sandbox.drive(steps, { prompt: "do the job", ...options }));
      run.events = Bun.JSONL.parse(readFileSync(log, "utf8"));
    });

    for (const name of Object.keys(except)) if (!cases[name]) throw new Error(`There is no case "${name}"`);
    for (const [name, check] of Object.entries(cases)) {
      if (except[name]) test.skip(`${name} (${except[name]})`, check);
      else test(name, check);
    }
  });
  return run;
}
