import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { BUILT_IN_RULES } from "../../src/rules/builtin.ts";
import { createRuleEngine } from "../../src/rules/engine.ts";
import { compileTrusted, TimeLimit } from "../../src/rules/pattern.ts";
import { parseCommand } from "../../src/source/command.ts";
import { getPropertyOptions } from "../support/properties.ts";

const findRuleIds = (command, rules = [], lines = []) => {
  const engine = createRuleEngine(parseCommand(command), rules);
  engine.evaluate(lines);
  return engine.getMatchedRules().map(({ id }) => id);
};

/** The lines that one rule for `tool` leaves. */
function renderOutput(fields, lines, { command = "tool", exitCode = 0 } = {}) {
  const engine = createRuleEngine(parseCommand(command), [{ id: "mine", match: { argv0: ["tool"] }, ...fields }]);
  const actions = engine.evaluate(lines, exitCode);
  return lines.filter((_, at) => actions[at]?.type !== "omit");
}

const buildNumberedLines = (count) => Array.from({ length: count }, (_, index) => `row ${index + 1}`);

describe("which rules apply", () => {
  test("a launcher is not the tool", () => {
    expect(findRuleIds("uv run pytest -q")).toEqual(["tests/pytest"]);
    expect(findRuleIds("python -m pip list; python -m pip install pytest")).toEqual(["install/pip"]);
  });

  test("a tool that a script hides is known by its output", () => {
    expect(findRuleIds("make check")).toEqual([]);
    expect(findRuleIds("make check", [], ["==== test session starts ===="])).toEqual(["tests/pytest"]);
  });

  test("no built-in rule touches what was searched for or asked for", () => {
    expect(findRuleIds("grep -rh 'session starts' logs", [], ["==== test session starts ===="])).toEqual([]);
    expect(findRuleIds("tar -tf a.tar")).toEqual([]);
  });

  test.each([
    [{ argv0: ["just"], subcommands: ["build"] }, "just -q build", "just test build"],
    [{ gitSubcommands: ["fetch"] }, "git -C repo fetch", "hub fetch"],
    [{ argv0: ["a"], argvIncludes: [["-x"], ["-y"]] }, "a -y -x", "a -x; b -y"],
    [{ argvIncludesAny: [["run", "x"], ["y"]] }, "a y", "a run z"],
    [{ argvPrefixes: [["deno", "test"], ["ty"]] }, "cd a && deno test -A", "deno run test"],
    [{ argvPrefixes: [["mypy"]] }, "uv run /opt/bin/mypy src", "pip install mypy"],
    [{ java: { mainClasses: ["app.Main"] } }, "java -cp lib.jar app.Main", "javap app.Main"],
    [{ java: { jarNames: ["app.jar"] } }, "java -Xmx1g -jar out/app.jar", "java -cp app.jar Other"],
    [{ java: { jarNames: ["app@2.jar"] } }, "java -jar out/app@2.jar", "java -jar app@3.jar"],
    [{ commandIncludes: ["tsc"] }, "npm run build:tsc", "make tsconfig"],
    [{ commandIncludesAny: ["nx run", "turbo"] }, "npx nx run web", "nx runner"],
    [{ argv0: ["uv"], argvIncludes: [["run"]] }, "uv run tool", "uv sync"],
  ])("%j", (match, meets, misses) => {
    expect(findRuleIds(meets, [{ id: "mine", match }])).toContain("mine");
    expect(findRuleIds(misses, [{ id: "mine", match }])).not.toContain("mine");
  });

  test("a later rule replaces an earlier one of its id, or turns it off", () => {
    const mine = { id: "tests/pytest", match: { argv0: ["ptw"] } };
    expect(findRuleIds("pytest", [mine])).toEqual([]);
    expect(findRuleIds("ptw", [mine])).toEqual(["tests/pytest"]);
    expect(findRuleIds("ptw; pytest", [mine, { id: "tests/pytest", disabled: true }])).toEqual([]);
  });

  test("a rule for every command is never the main one, and a classifier is the only one", () => {
    expect(findRuleIds("pytest", [{ id: "all", match: {} }])).toEqual(["tests/pytest", "all"]);
    expect(createRuleEngine(parseCommand("pytest"), [], "ops/tar").getMatchedRules()).toEqual([
      { id: "ops/tar", family: "ops" },
    ]);
  });
});

describe("folds", () => {
  const fold = (entry) => ({ fold: [{ label: "noise", ...entry }] });

  test("a block goes whole, or stays whole if it holds an error or a line to keep", () => {
    const lines = ["step a", "  fine", "step b", "  error: no disk", "step c", "  note", "end"];
    expect(renderOutput({ ...fold({ lines: "^step", continues: "^ " }), keep: "note" }, lines)).toEqual(lines.slice(2));
  });

  test("`next` looks past blank lines", () => {
    const lines = ["run a", "", "done", "run b", "stuck"];
    expect(renderOutput(fold({ lines: "^run", next: "^done" }), lines)).toEqual(lines.slice(1));
  });

  test("a section that never ends is left alone", () => {
    const rule = fold({ lines: "^row", after: "^begin", before: "^end" });
    expect(renderOutput(rule, ["row 1", "begin", "row 2", "end", "row 3", "begin", "row 4"])).not.toContain("row 2");
    expect(renderOutput(rule, ["row 1", "begin", "row 4"])).toHaveLength(3);
  });

  test("of repeats that differ in their numbers, three are shown", () => {
    const lines = [1, 1, 2, 3, 4].flatMap((value) => ["log", `  x = ${value}`]);
    const left = renderOutput(fold({ lines: "^log", continues: "^ ", only: "repeats" }), lines);
    expect(left).toEqual(["log", "  x = 1", "log", "  x = 2", "log", "  x = 3"]);
  });

  test("a repeat may come from another place, but must say all the same", () => {
    const block = (last, place) => ["log", "  reply:", "", `  ${last}`, `  at ${place}:1:1`];
    const lines = [...block("busy", "a.js"), ...block("ready", "a.js"), ...block("busy", "b.js")];
    expect(renderOutput(fold({ lines: "^log", continues: "^( |$)", only: "repeats" }), lines)).toEqual(
      lines.slice(0, 10),
    );
  });

  test("in a list, a broad pattern does not swallow the other program's output", () => {
    const rule = fold({ lines: ".", only: "alone" });
    expect(renderOutput(rule, ["a", "b"], { command: "cd x && tool | tail" })).toEqual([]);
    for (const command of ["tool; make", "tool < input; make", "tool && echo done"])
      expect(renderOutput(rule, ["a", "b"], { command })).toHaveLength(2);
  });
});

describe("tokenjuice's fields", () => {
  const ends = { summarize: { head: 1, tail: 1 }, failure: { head: 2, tail: 2 } };

  test("head and tail go by the exit status, and count what the filters left", () => {
    expect(renderOutput(ends, buildNumberedLines(9))).toEqual(["row 1", "row 9"]);
    expect(renderOutput(ends, buildNumberedLines(9), { exitCode: 1 })).toEqual(["row 1", "row 2", "row 8", "row 9"]);
    expect(renderOutput({ ...ends, filters: { skipPatterns: ["[19]"] } }, buildNumberedLines(9))).toEqual([
      "row 2",
      "row 8",
    ]);
  });

  test("keepPatterns select, unless nothing matches them", () => {
    expect(renderOutput({ filters: { keepPatterns: ["[25]$"] } }, buildNumberedLines(9))).toEqual(["row 2", "row 5"]);
    expect(renderOutput({ filters: { keepPatterns: ["x"] } }, buildNumberedLines(9))).toHaveLength(9);
  });

  test("an error keeps its surroundings and its stack", () => {
    const report = ["before", "TypeError: x", "  at a", "  at b", "  at c", "  at d"];
    expect(renderOutput(ends, [...buildNumberedLines(9), ...report, ...buildNumberedLines(9)])).toEqual([
      "row 1",
      "row 9",
      ...report,
      "row 9",
    ]);
  });

  test("in a list only skipPatterns apply", () => {
    const rule = { ...ends, filters: { skipPatterns: ["1$"], keepPatterns: ["2$"] } };
    expect(renderOutput(rule, buildNumberedLines(9), { command: "tool; make" })).toEqual(
      buildNumberedLines(9).slice(1),
    );
  });
});

test("no custom rule folds the first sight of an error", async () => {
  const errors = [
    "error: no disk",
    "FAILED a.py::b",
    "cp: cannot stat 'a'",
    "Fehler: Datei fehlt",
    "3 failed, 2 passed",
  ];
  const broad = fc.constantFrom(".", "^", "e", "^[a-z]");
  const entry = fc.record(
    {
      label: fc.constant("noise"),
      lines: broad,
      continues: broad,
      only: fc.constantFrom("repeats", "copies", "alone"),
    },
    { requiredKeys: ["label", "lines"] },
  );
  const rules = fc.record(
    {
      fold: fc.array(entry),
      filters: fc.record({ skipPatterns: fc.array(broad), keepPatterns: fc.constant(["row"]) }),
      summarize: fc.constant({ head: 0, tail: 0 }),
    },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.property(rules, fc.array(fc.constantFrom("", "row", "  row", ...errors), { maxLength: 20 }), (rule, lines) => {
      const left = renderOutput(rule, lines);
      for (const error of errors) expect(left.includes(error)).toBe(lines.includes(error));
    }),
    getPropertyOptions(1000),
  );
});

describe("patterns", () => {
  const { pattern } = fc.letrec((tie) => ({
    atom: fc.constantFrom("a", "b", ".", "[^a]", "[ab\\]]", "\\w", "\\s", "\\.", "😀", "\\u{1F600}", "\\p{L}", "\\x41"),
    quantifier: fc.constantFrom("", "", "*", "+", "?", "*?", "{2}", "{1,2}", "{2,}"),
    term: fc.oneof(
      { maxDepth: 3 },
      fc.tuple(tie("atom"), tie("quantifier")).map((parts) => parts.join("")),
      fc.constantFrom("^", "$", "\\b"),
      fc
        .tuple(fc.constantFrom("(", "(?:", "(?i:"), tie("pattern"), fc.constant(")"), tie("quantifier"))
        .map((parts) => parts.join("")),
      fc.tuple(fc.constantFrom("(?=", "(?!"), tie("pattern"), fc.constant(")")).map((parts) => parts.join("")),
    ),
    pattern: fc
      .array(fc.array(tie("term"), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
      .map((branches) => branches.map((terms) => terms.join("")).join("|")),
  }));

  test("mean what they mean in JavaScript, also where pith matches them itself", async () => {
    const lines = fc.string({ unit: fc.constantFrom("a", "b", "A", " ", ".", "😀"), maxLength: 6 });
    await fc.assert(
      fc.property(pattern, lines, (source, line) => {
        // A repeated group is never given to the native engine.
        for (const each of [source, `(?:${source})(?:)*`]) {
          expect(new TimeLimit(1000).compile(each).test(line)).toBe(new RegExp(each, "u").test(line));
        }
      }),
      getPropertyOptions(2000),
    );
  });

  test.each([
    ["^(a+)+$", `${"a".repeat(60)}b`],
    ["a.*a.*a.*a.*a.*a.*[bc]", "a".repeat(2000)],
    [`^${"a?".repeat(60)}${"a".repeat(60)}b`, "a".repeat(60)],
  ])("%s, which would backtrack for years, is simply answered", (source, line) => {
    expect(new TimeLimit(1000).compile(source).test(line)).toBe(false);
  });

  test("a rule that runs out of time is dropped, and the built-in ones go on", () => {
    const slow = { id: "slow", match: {}, filters: { skipPatterns: ["^row", "(((){9999}){9999}){9999}"] } };
    const engine = createRuleEngine(parseCommand("git merge x"), [slow]);
    expect(engine.evaluate(["row 1", "Auto-merging a"]).map((action) => action?.cause.label)).toEqual([
      undefined,
      "merged files",
    ]);
    expect(engine.getMatchedRules().map(({ id }) => id)).toEqual(["git/git"]);
  });

  test("the built-in ones get through very long lines made of their own examples", () => {
    for (const { fold, keep, examples } of BUILT_IN_RULES) {
      const sources = [
        keep,
        ...fold.flatMap(({ lines, continues, next, after, before }) => [lines, continues, next, after, before]),
      ];
      const patterns = sources.filter(Boolean).map(compileTrusted);
      for (const line of examples.flatMap(({ lines }) => lines.map((each) => each.slice(2)))) {
        const hostile = [
          line.repeat(2000),
          line + " ".repeat(100_000),
          line + "a".repeat(100_000),
          " ".repeat(100_000) + line,
        ];
        for (const each of hostile) for (const compiled of patterns) expect(compiled.test(`${each}\0`)).toBeBoolean();
      }
    }
  });
});
