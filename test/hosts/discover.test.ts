import { describe, expect, test } from "bun:test";
import { mkdirSync, rmSync } from "node:fs";
import { estimateSize } from "../../src/stats/tokens.ts";
import { createStatsSandbox, findByName } from "../stats/support.ts";
import { findOriginalPath, NOISY } from "../support/outputs.ts";
import { createHostSandbox, DRIVERS, shell } from "./harness/index.ts";
import { AFTER_JOB } from "./harness/suite.ts";

/** About 8 KB, which every host shows whole. */
const MEDIUM = `for i in $(seq 1 280); do echo "test processed_record_$i ... ok"; done`;

const tokensIn = (results) => results.reduce((sum, { text }) => sum + estimateSize(text).tokens, 0);

/** Within a fifth, and the few tokens of framing that hosts put around each result. */
function expectNear(figure, read, results) {
  expect(figure).toBeGreaterThan(read * 0.8 - 60 * results.length);
  expect(figure).toBeLessThan(read * 1.2);
}

function getSandbox(driver) {
  const sandbox = createStatsSandbox(createHostSandbox(driver));
  // As `./job` does, each waits for the hosts that would otherwise lose the end of its output.
  const script = (name, prints, records, status) =>
    sandbox.write(
      `project/${name}`,
      `#!/bin/bash\ntouch runs\n${prints}\nset -- ${records}\n${AFTER_JOB}\nexit ${status}\n`,
      {
        mode: 0o755,
      },
    );
  script("ok.sh", MEDIUM, 280, 0);
  script("fail.sh", `${MEDIUM}\necho "error: no owner"`, 280, 3);
  script("huge.sh", NOISY, 3000, 0);
  sandbox.write("project/notes.txt", "a line to be read exactly\n".repeat(100));
  async function runDiscover() {
    const { stdout, stderr } = await sandbox.pith(["discover", "--format", "json"]);
    expect(stderr).toBe("");
    return JSON.parse(stdout);
  }
  return { ...sandbox, discover: runDiscover };
}

const ADAPTERS = import.meta.glob("../../plugins/*.ts", { eager: true });
const hasTranscripts = (name) => ADAPTERS[`../../plugins/${DRIVERS[name].name}.ts`].default.transcripts !== undefined;

describe.each(Object.keys(DRIVERS).filter(hasTranscripts))("%s", (name) => {
  const steps = [shell("./ok.sh --token s3cret"), shell("./fail.sh"), shell("cat notes.txt"), shell("./huge.sh")];

  test("discover and stats both measure from what the model read without pith", async () => {
    const plain = getSandbox(DRIVERS[name]);
    const before = (await plain.drive(steps)).results;
    const survey = await plain.discover();
    expect(findByName(survey.hosts, "outputs")).toEqual({ [name]: 4 });
    expect(survey.skipped).toEqual({ rows: 0, files: 0, repeated: 0, compacted: 0 });
    expect(survey.fates.deliberate.outputs).toBe(1);
    expect(survey.fates.shortened.saved).toBeGreaterThan(4000);
    expect(JSON.stringify(survey)).not.toContain("s3cret");
    expectNear(survey.total.tokensIn, tokensIn(before), before);

    const aided = getSandbox(DRIVERS[name]);
    await aided.install("--with", "compact");
    const after = (await aided.drive(steps)).results;
    const { total } = await aided.stats();
    expect(total.shortened).toBe(after.filter(({ text }) => text.includes("[pith: full output")).length);
    expect(total.shortened).toBeGreaterThan(0);
    expectNear(total.saved, tokensIn(before) - tokensIn(after), []);
    // What pith has saved already is not offered again.
    expect((await aided.discover()).total.saved).toBeLessThan(survey.total.saved - total.saved * 0.2);
  });
});

test.each([
  ["claude-code", { settings: { sandbox: { enabled: true } } }],
  // The test's home is under /tmp, which a real one is not.
  ["codex", { args: ["-c", "sandbox_workspace_write.exclude_slash_tmp=true"] }],
])("%s: sandboxed calls and reads count, even after the temp directory is emptied", async (name, options) => {
  const sandbox = getSandbox(DRIVERS[name]);
  await sandbox.install();
  const reread = ([first]) => shell(`sed -n 100,150p ${findOriginalPath(first.text.trimEnd())}`);
  const { results } = await sandbox.drive([shell("./ok.sh"), reread, shell("touch ~/probe")], options);
  expect(results[2].text).toContain("Read-only file system");

  rmSync(sandbox.tmp, { recursive: true });
  mkdirSync(sandbox.tmp);
  const { total, hosts } = await sandbox.stats();
  expect(total).toMatchObject({ outputs: 2, shortened: 1, wentBack: 1, reads: 1 });
  expect(hosts.map((host) => host.name)).toEqual([name]);
});
