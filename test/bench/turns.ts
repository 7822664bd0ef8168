// What a turn's hooks cost beside `git status`.
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildEmptyProgram, compareTimings, createProcessTimer } from "./timing.ts";

const { PITH, createSandbox } = await import("../support/pith.ts");

const SIZES = [5000, 50_000];
const IGNORED_FILES = 30_000;
const CHANGED_FILES = 5;
const IGNORE_RULES = "node_modules/\ndist/\ncoverage/\n.cache/\n*.log\n*.tmp\n.DS_Store\n.env\n";

const getFilePath = (n) => `packages/p${Math.floor(n / 500)}/src/m${Math.floor(n / 10) % 50}/file-${n}.ts`;

function fillTree(directory, count) {
  for (let n = 0; n < count; n++) {
    const path = join(directory, getFilePath(n));
    if (n % 10 === 0) mkdirSync(join(path, ".."), { recursive: true });
    writeFileSync(path, `export const value${n} = ${n};\n`.repeat(40));
    utimesSync(path, 1e9, 1e9);
  }
}

const empty = await buildEmptyProgram();
for (const size of SIZES) {
  const { cwd, env } = createSandbox();
  const command = (argv, options) => createProcessTimer(argv, { cwd, env, ...options });
  const git = (...args) => command(["git", "-c", "user.name=b", "-c", "user.email=b@example.com", ...args])();
  const hook = (event, options) => {
    const stdin = Buffer.from(
      JSON.stringify({ hook_event_name: event, session_id: "s", cwd, prompt: "Fix the build" }),
    );
    return command([PITH, "hook", "claude-code", "--with", "turns"], { stdin, ...options });
  };
  fillTree(cwd, size);
  fillTree(join(cwd, "node_modules"), IGNORED_FILES);
  writeFileSync(join(cwd, ".gitignore"), IGNORE_RULES);
  git("init", "-q");
  git("config", "gc.auto", "0");
  git("add", ".");
  git("commit", "-q", "-m", "Start");
  // git and pith both look twice at files that changed within the last second.
  await Bun.sleep(1200);
  const started = performance.now();
  command([PITH, "turns", "on"])();
  const firstSnapshot = performance.now() - started;

  let edits = 0;
  const [start, end] = [hook("UserPromptSubmit"), hook("Stop")];
  const edit = () => appendFileSync(join(cwd, getFilePath((++edits * 997) % size)), "// more\n");
  // The last hook's tree is written after it returns, and a real turn is never over that soon.
  const settle = () => Bun.sleep(size / 250);
  async function editFiles() {
    await settle();
    end();
    start();
    for (let n = 0; n < CHANGED_FILES; n++) edit();
    writeFileSync(join(cwd, `packages/p0/new-${edits}.ts`), `${edits}\n`);
  }
  const { status, bare, off, ...hooks } = await compareTimings(
    {
      bare: { before: settle, run: command([empty]) },
      off: hook("Stop", { env: { ...env, XDG_STATE_HOME: join(env.HOME, "unused") } }),
      // The first run refreshes the index, so the timed one has nothing to write.
      status: { before: () => git("status"), run: command(["git", "status"]) },
      start,
      "end, no change": end,
      "start, after the user's edit": { before: edit, run: start },
      [`end, ${CHANGED_FILES + 1} files changed`]: { before: editFiles, run: end },
      "end, changed and committed": {
        async before() {
          await editFiles();
          git("add", ".");
          git("commit", "-q", "-m", "Work");
        },
        run: end,
      },
    },
    { rounds: size > 10_000 ? 15 : 40 },
  );

  // A hook that fails is fast too.
  const listing = command([PITH, "turns", "--limit", "3", "--format", "json"])();
  const counts = JSON.parse(listing.stdout).map(({ files }) => files.length);
  if (listing.stderr.length > 0 || `${counts}` !== "0,6,6") throw new Error(`Recorded ${counts}. ${listing.stderr}`);

  const ms = (time) => `${time.toFixed(1)} ms`;
  console.log(`\n${size} files, ${IGNORED_FILES} more ignored. First snapshot: ${(firstSnapshot / 1000).toFixed(1)} s`);
  console.log(
    `git status ${ms(status)}; pith's start (a hook where turns are off) ${ms(off)}; empty program ${ms(bare)}`,
  );
  for (const [name, time] of Object.entries(hooks)) {
    const ratio = (time - off) / status;
    console.log(`  ${name.padEnd(30)}${ms(time).padStart(9)} = start + ${ratio.toFixed(2)} x git status`);
  }
}
