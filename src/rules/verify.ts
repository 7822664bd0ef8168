import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { parseCommand } from "../source/command.ts";
import type { ValidationIssue } from "../system/validation.ts";
import { BUILT_IN_DEFINITIONS } from "./builtin.ts";
import type { RuleDefinition, RuleExample } from "./definition.ts";
import { createRuleEngine } from "./engine.ts";
import { type RuleFile, readRuleFiles } from "./files.ts";
import { matchesCommand } from "./match.ts";
import type { Rule, RuleScope } from "./types.ts";
import { isFatal, validateRule } from "./validate.ts";

/** An entry of `rules` in `pith verify --format json`. */
export interface VerifiedRule {
  path: string;
  scope: RuleScope;
  id?: string;
  /** The path of the rule that it overrides. */
  replaces?: string;
  examples: number;
  flaws: ValidationIssue[];
}

/** Verifies every rule that applies in `cwd`, in increasing precedence. */
export function verifyRules(cwd: string): VerifiedRule[] {
  const builtInFiles = BUILT_IN_DEFINITIONS.map(
    (content): RuleFile => ({ path: `built-in ${content.id}`, scope: "built-in", content }),
  );
  const latestById = new Map<string, VerifiedRule>();
  return [...builtInFiles, ...readRuleFiles(cwd)].map(({ path, scope, content, problem, source }) => {
    const issues = problem ? [{ field: "", message: problem + describeSyntaxError(source) }] : validateRule(content);
    if (issues.some(isFatal)) return { path, scope, examples: 0, flaws: issues };

    const rule = { ...(content as RuleDefinition), scope };
    const { id, examples = [] } = rule;
    const earlier = latestById.get(id);
    if (earlier?.scope === scope) issues.push({ field: "id", message: `is also the id of ${earlier.path}` });
    issues.push(...verifyProgramNames(rule));
    issues.push(...examples.flatMap((example, index) => verifyExample(rule, example, `examples[${index}]`)));
    const verified = { path, scope, id, replaces: earlier?.path, examples: examples.length, flaws: issues };
    latestById.set(id, verified);
    return verified;
  });
}

/** Reports each name in `argv0` that no command has. It is an error only if no name is left. */
function verifyProgramNames({ match: { argv0 = [] } = {} }: Rule): ValidationIssue[] {
  const issues = argv0.flatMap((name, index) => {
    const command = parseCommand(name.split(" "));
    if (matchesCommand({ argv0: [name] }, command)) return [];
    const program = command.argv[0];
    const cause = program ? `write "${program}"` : "it has no output of its own";
    return [{ field: `match.argv0[${index}]`, message: `"${name}" can never match: ${cause}` }];
  });
  return issues.length < argv0.length ? issues.map((issue) => ({ ...issue, ignored: true })) : issues;
}

/** Bun's parser is faster, but does not report the position of an error. */
function describeSyntaxError(source: string | undefined): string {
  const errors: ParseError[] = [];
  try {
    if (source) parse(source, errors, { allowTrailingComma: true });
  } catch {
    return ": it is nested too deeply";
  }
  const [first] = errors;
  return first
    ? `: ${printParseErrorCode(first.error)} on line ${source?.slice(0, first.offset).split("\n").length}`
    : "";
}

/** Runs an example with every other rule disabled. */
function verifyExample(rule: Rule, { command, exitCode = 0, lines }: RuleExample, field: string): ValidationIssue[] {
  const disabledRules = BUILT_IN_DEFINITIONS.map(({ id }): Rule => ({ id, scope: "user", disabled: true }));
  const engine = createRuleEngine(parseCommand(command), [...disabledRules, rule]);
  const output = lines.map((line) => line.slice(2));
  const isMatchedByCommand = engine.getMatchedRules().length > 0;
  const actions = engine.evaluate(output, exitCode);
  if (engine.getMatchedRules().length === 0) {
    return [
      {
        field,
        message: isMatchedByCommand
          ? "makes the patterns run out of time"
          : "is matched neither by its command nor by its output",
      },
    ];
  }
  return lines.flatMap((line, index) => {
    const isFolded = actions[index]?.type === "omit";
    // The reducer decides about a blank line from its neighbours.
    if (isFolded === line.startsWith("-") || output[index]?.trim() === "") return [];
    return [
      { field: `${field}.lines[${index}]`, message: `is ${isFolded ? "folded" : "not folded"}: ${output[index]}` },
    ];
  });
}
