import { expect, test } from "bun:test";
import { readTreeState } from "../turns/project.ts";
import { interactiveDriver } from "./harness/claude-code-terminal.ts";
import { createHostSandbox, DRIVERS, patch, say, shell, USAGE, write } from "./harness/index.ts";

/** The fields that a host does not report. */
const GAPS = { droid: ["prompt", "tokens"] };

const recordingHosts = [];
const hostsWithPromptReader = [];
for (const name of Object.keys(DRIVERS)) {
  const { features, events, transcripts } = (await import(`../../plugins/${name}.ts`)).default;
  if (transcripts?.prompt) hostsWithPromptReader.push(name);
  if (features.includes("turns") && events.includes("turn-start") && events.includes("turn-end"))
    recordingHosts.push(name);
}

async function createRecordingSandbox(name, driver = DRIVERS[name]) {
  const sandbox = createHostSandbox(driver);
  await sandbox.sh("git init -q; echo old >kept.txt; echo key >doomed.txt; chmod 600 doomed.txt");
  await sandbox.install("--with", "turns");
  expect((await sandbox.pith(["turns", "on"])).exitCode).toBe(0);
  return { sandbox, turns: async () => JSON.parse((await sandbox.pith(["turns", "--format", "json"])).stdout) };
}

test.each(recordingHosts)("%s: a turn's edits and shell changes are recorded, and undone", async (name) => {
  const { sandbox, turns } = await createRecordingSandbox(name);
  await sandbox.sh("echo mine >>kept.txt");
  // Some hosts leave files of their own in .git.
  const files = () => Object.entries(readTreeState(sandbox.cwd)).filter(([path]) => !path.startsWith(".git/"));
  const before = files().sort();
  const create = DRIVERS[name].tools.write
    ? write(`${sandbox.cwd}/new.txt`, "made\n")
    : patch("*** Begin Patch\n*** Add File: new.txt\n+made\n*** End Patch");
  const steps = [create, shell("echo agent >>kept.txt && mv doomed.txt moved.txt")];
  const { requests } = await sandbox.drive(steps, { prompt: "tidy up with TOKEN=abc123" });

  const [turn, ...others] = await turns();
  expect(others).toEqual([]);
  expect(turn).toMatchObject({ host: name, status: "ended", overlaps: [] });
  expect(turn.files.map(({ path }) => path)).toEqual(["doomed.txt", "kept.txt", "moved.txt", "new.txt"]);
  const tokens = { input: USAGE.input * requests.length, output: USAGE.output * requests.length };
  for (const [field, value] of Object.entries({ prompt: "tidy up with TOKEN=***", tokens })) {
    expect(turn[field]).toEqual((GAPS[name] ?? DRIVERS[name].turnGaps)?.includes(field) ? undefined : value);
  }
  if (hostsWithPromptReader.includes(name))
    expect(JSON.stringify(readTreeState(`${sandbox.home}/.local/state/pith/turns`))).not.toContain("tidy up");
  expect((await sandbox.pith(["turns", "show"])).stdout).toContain(" mine\n+agent\n");
  expect((await sandbox.pith(["turns", "undo", "--yes"])).exitCode).toBe(0);
  expect(files().sort()).toEqual(before);
});

test.each(["claude-code", "codex"])("%s: a resumed conversation's turn has its own files and tokens", async (name) => {
  const { sandbox, turns } = await createRecordingSandbox(name);
  await sandbox.drive([shell("echo 1 >first"), shell("echo 1 >>first")]);
  await sandbox.sh("echo mine >mine");
  await sandbox.drive([shell("echo 2 >second")], { resume: true, prompt: "again" });
  const [first, second] = await turns();
  expect([first.prompt, second.prompt]).toEqual(["go", "again"]);
  expect(second.conversation).toBe(first.conversation);
  expect([first, second].map(({ files, tokens }) => [files.map(({ path }) => path), tokens.input])).toEqual([
    [["first"], 3 * USAGE.input],
    [["second"], 2 * USAGE.input],
  ]);
});

test.each([
  ["the next prompt", "next prompt", "interrupted"],
  // The host answers a `!` command and sends an end event, without a start event.
  ["a ! command", "!true", "ended"],
])("claude-code: undo leaves the user's edits between a rejected edit and %s", async (_, nextInput, status) => {
  const { sandbox, turns } = await createRecordingSandbox("claude-code", interactiveDriver);
  const steps = [shell("echo agent >agent.txt"), write(`${sandbox.cwd}/rejected.txt`, "x\n"), say("finished")];
  const inputs = [
    ["make two files", "Do you want"],
    // Option 3 is "No".
    ["3", "Rejected write"],
    [nextInput, "● finished"],
  ];
  // The driver waits over a second before it submits the next input.
  const editAfterRejection = `for _ in $(seq 2400); do
    grep -qs 'Request interrupted by user for' ~/.claude/projects/*/*.jsonl && break; sleep 0.05; done
    echo mine >mine.txt; echo mine >>kept.txt`;
  const [{ output }] = await Promise.all([
    sandbox.drive(steps, { allow: ["Bash"], inputs }),
    sandbox.sh(editAfterRejection),
  ]);
  expect(output).toContain("Rejected write");

  expect((await turns())[0]).toMatchObject({
    status,
    prompt: "make two files",
    files: [{ path: "agent.txt" }],
    setApart: ["kept.txt", "mine.txt"],
  });
  expect((await sandbox.pith(["turns", "undo", "--yes"])).stdout).toContain("leave    mine.txt");
  expect((await sandbox.sh("ls; cat kept.txt")).stdout).toBe("doomed.txt\nkept.txt\nmine.txt\nold\nmine\n");
});
