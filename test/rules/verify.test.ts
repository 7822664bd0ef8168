import { describe, expect, test } from "bun:test";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN_RULES } from "../../src/rules/builtin.ts";
import { buildRequest, loadCases } from "../support/measure.ts";
import { createSandbox, ROOT } from "../support/pith.ts";

const USER = "home/.config/pith/rules";
const PROJECT = "project/.pith/rules";
const WORDS = "amber birch cedar delta ember fjord grove heath inlet juniper kelp larch".split(" ");
const OUTPUT = `start\n${WORDS.map((word, at) => `note ${`${word} `.repeat(at + 9)}\n`).join("")}end\n`;

const rule = (label, more) =>
  JSON.stringify({ id: "mine", match: { argv0: ["tool"] }, fold: [{ label, lines: "^note " }], ...more }, null, 2);
const runReduce = (sandbox, command = "tool") => sandbox.pith(["reduce", "--command", command], { stdin: OUTPUT });

async function runVerify(sandbox) {
  const { stdout, exitCode } = await sandbox.pith(["verify", "--format", "json"]);
  return { ...JSON.parse(stdout), exitCode };
}

test("the built-in rules fit the schema and pass their examples", async () => {
  const report = await runVerify(createSandbox());
  expect(report).toMatchObject({ ok: true, errors: [], warnings: [], exitCode: 0 });
  expect(report.rules.filter(({ examples }) => examples > 0)).toHaveLength(BUILT_IN_RULES.length);
});

test("the project's rule replaces the user's, unless it is broken", async () => {
  const sandbox = createSandbox();
  sandbox.write(`${USER}/sub/a.json`, rule("from the user"));
  expect((await runReduce(sandbox)).stdout).toStartWith("start\n[pith: 12 lines of from the user, lines 2-13]\nend\n");
  const path = sandbox.write(`${PROJECT}/b.json`, rule("from the project"));
  expect((await runReduce(sandbox)).stdout).toContain("from the project");
  expect((await sandbox.pith(["verify", "--list"])).stdout).toMatch(new RegExp(`mine +project +${path}\n`));

  sandbox.write(`${PROJECT}/b.json`, rule("from the project", { match: { argv0: ["other"] } }));
  expect((await runReduce(sandbox)).stdout).not.toContain("from the");
  sandbox.write(`${PROJECT}/b.json`, rule("from the project", { keep: "(" }));
  expect(await runReduce(sandbox)).toMatchObject({
    stdout: expect.stringContaining("from the user"),
    stderr: expect.stringContaining(`${path}: keep is not a pattern`),
    exitCode: 0,
  });
});

test.each([
  [
    "a byte-order mark, CRLF and comments",
    (text) => `\uFEFF// Ours\n${text.replace(/\n}$/, ",\n}")}`.replaceAll("\n", "\r\n"),
  ],
])("a rule saved with %s works", async (_, save) => {
  const sandbox = createSandbox();
  sandbox.write(`${USER}/a.json`, save(rule("notes")));
  expect((await runReduce(sandbox)).stdout).toContain("[pith: 12 lines of notes, lines 2-13]");
});

test.each([
  ['{\n"id": "a"\n"match": {} }', "is not valid JSON: CommaExpected on line 3"],
  ["[".repeat(60_000), "is not valid JSON"],
  ["", "is empty"],
  ["[]", "must be an object"],
  ['{ "match": {} }', "id is missing"],
  ['{ "id": "a" }', "match is missing"],
  [rule("a", { version: 2 }), "version must be 1"],
  [rule("a", { match: { argv0: "tool" } }), "match.argv0 must be a list"],
  [rule("a", { match: { argv: ["tool"] } }), "match has no condition that pith knows"],
  [rule("a\nb"), "fold[0].label must be one line"],
  [rule("a", { filters: { skipPatterns: ["ok", "[a"] } }), "filters.skipPatterns[1] is not a pattern"],
  [rule("a", { keep: "(a)\\1" }), "keep uses a backreference"],
  [rule("a", { summarize: { head: -1 } }), "summarize.head must be 0 or more"],
  [rule("a", { examples: [{ command: "tool", lines: ["  note 1"] }] }), "examples[0].lines[0] is folded: note 1"],
  [rule("a", { examples: [{ command: "tool", lines: ["- end"] }] }), "examples[0].lines[0] is not folded: end"],
  [rule("a", { examples: [{ command: "make", lines: ["  end"] }] }), "examples[0] is matched neither"],
  [
    rule("a", { keep: "((){99999}){99999}", examples: [{ command: "tool", lines: ["  a"] }] }),
    "examples[0] makes the patterns run out of time",
  ],
])("verify names the file and the field: %#", async (content, message) => {
  const sandbox = createSandbox();
  const path = sandbox.write(`${PROJECT}/a.json`, content);
  expect(await runVerify(sandbox)).toMatchObject({
    errors: [expect.stringContaining(`${path}: ${message}`)],
    exitCode: 1,
  });
});

test("verify reports a duplicate id and a wrong setting, and only warns of an ignored field", async () => {
  const sandbox = createSandbox();
  const first = sandbox.write(`${USER}/a.json`, rule("a", { counters: [] }));
  expect(await runVerify(sandbox)).toMatchObject({ warnings: [`${first}: counters is ignored`], exitCode: 0 });
  const second = sandbox.write(`${USER}/b.json`, rule("b"));
  const settings = sandbox.write("home/.config/pith/settings.json", '{ "compact": { "budget": "big" } }');
  const { stdout, exitCode } = await sandbox.pith(["verify"]);
  expect(stdout).toContain(`error: ${second}: id is also the id of ${first}\nerror: ${settings}`);
  expect(exitCode).toBe(1);
});

test("the rule in the manual passes, and the schema is printed", async () => {
  const sandbox = createSandbox();
  sandbox.write(`${USER}/a.json`, /```json\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/rules.md"), "utf8"))[1]);
  const report = await runVerify(sandbox);
  expect(report).toMatchObject({ errors: [], warnings: [] });
  expect(report.rules.at(-1)).toMatchObject({ scope: "user", examples: 1 });
  expect(JSON.parse((await sandbox.pith(["verify", "--schema"])).stdout).required).toEqual(["id"]);
});

test("all of tokenjuice's own rules load, and cut with markers but never an error", async () => {
  const sandbox = createSandbox();
  cpSync(join(ROOT, "node_modules/tokenjuice/dist/rules"), join(sandbox.root, USER), { recursive: true });
  const report = await runVerify(sandbox);
  expect(report.errors).toEqual([]);
  expect(report.rules.filter(({ scope }) => scope === "user").length).toBeGreaterThan(100);
  expect(report.warnings).toContainEqual(expect.stringContaining("pytest.json: counters is ignored"));

  const cases = loadCases(join(ROOT, "test/fixtures/outputs"));
  const [short, long] = ["pytest-collection-error", "pytest-failures"].map((name) =>
    cases.find((each) => each.name === name),
  );
  const runReduce = async (testCase) =>
    JSON.parse((await sandbox.pith(["reduce-json"], { stdin: buildRequest(testCase) })).stdout).inlineText;
  expect(await runReduce(short)).toContain("No module named 'openpyxl'");
  const cut = await runReduce(long);
  expect(cut).toMatch(/\[pith: .*noise by rule tests\/pytest.* lines \d+-\d+\]/);
  for (const error of long.output.match(/^E +\w*Error\b.*/gm)) expect(cut).toContain(error);
});

describe("a hostile repository", () => {
  test("cannot make pith wait on a pipe or follow a link, while a user's own links work", async () => {
    const sandbox = createSandbox();
    const target = sandbox.write("dotfiles/a.json", rule("linked"));
    const rules = join(sandbox.root, PROJECT);
    sandbox.write(`${PROJECT}/big.json`, rule("big") + " ".repeat(70_000));
    await sandbox.run(["mkfifo", join(rules, "pipe.json")]);
    for (const [name, to] of [
      ["a.json", target],
      ["zero.json", "/dev/zero"],
      ["loop", rules],
    ])
      symlinkSync(to, join(rules, name));
    const { stdout, stderr } = await runReduce(sandbox);
    expect(stdout).not.toMatch(/linked|big/);
    expect(stderr).toBe("pith: 5 rules are broken; run pith verify\n");

    mkdirSync(join(sandbox.root, USER), { recursive: true });
    symlinkSync(target, join(sandbox.root, USER, "a.json"));
    expect((await runReduce(sandbox)).stdout).toContain("linked");
  });

  test("cannot make pith read files without end", async () => {
    const sandbox = createSandbox();
    for (let index = 0; index <= 1000; index++) sandbox.write(`${PROJECT}/${index}.json`, rule("many"));
    const { stdout, stderr } = await runReduce(sandbox);
    expect(stdout).not.toContain("many");
    expect(stderr).toContain("holds more than 1000 files");
  });

  test("cannot hang a command with a pattern", async () => {
    const sandbox = createSandbox();
    sandbox.write(`${PROJECT}/a.json`, rule("slow", { keep: [".*.*.*.*.*.*.*.*[#]", "(((){9999}){9999}){9999}"] }));
    expect(await runReduce(sandbox)).toMatchObject({ stdout: expect.stringContaining("end\n"), exitCode: 0 });
  });
});

test.each([
  [["./deploy.sh"], 1, 'match.argv0[0] "./deploy.sh" can never match: write "deploy.sh"'],
  [["npm test"], 1, 'write "npm"'],
  [["echo"], 1, "it has no output of its own"],
  [["tsc", "tsc.cmd"], 0, 'match.argv0[1] "tsc.cmd" can never match: write "tsc"'],
])("verify notices a name in argv0 %j that can never match", async (argv0, expectedExitCode, expected) => {
  const sandbox = createSandbox();
  sandbox.write(`${USER}/a.json`, JSON.stringify({ id: "a", match: { argv0 } }));
  const { stdout, stderr, exitCode } = await sandbox.pith(["verify"]);
  expect(stdout + stderr).toContain(expected);
  expect(exitCode).toBe(expectedExitCode);
});
