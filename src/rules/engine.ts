import type { LineAction, RuleEngine } from "../reduce/index.ts";
import { type Command, hasOutputKind, printsData } from "../source/command.ts";
import { isSearchProgram } from "../source/content.ts";
import { BUILT_IN_RULES } from "./builtin.ts";
import { RuleEvaluator } from "./evaluator.ts";
import { countConditions, matchesCommand, matchesTool } from "./match.ts";
import { requiresPassthrough } from "./passthrough.ts";
import { compileTrusted, TimeLimit } from "./pattern.ts";
import type { Rule } from "./types.ts";

/** The time that the user's and the project's rules share on one chunk. */
const CUSTOM_RULES_TIMEOUT_MS = 500;
/** A tool identifies itself early. Searching all of a huge output for every tool would halve the throughput. */
const MAX_SEARCHED_CHARS = 2_000_000;

/** `classifier` is the id of a rule to apply alone, whatever the command is. */
export function createRuleEngine(command: Command, customRules: Rule[] = [], classifier?: string): RuleEngine {
  const allowedRules = acceptsProjectRules(command)
    ? customRules
    : customRules.filter(({ scope }) => scope !== "project");
  const forcedRule = classifier
    ? sortRules(allowedRules, BUILT_IN_RULES).find(({ id }) => id === classifier)
    : undefined;
  // Matches, paths and hunks only quote a tool's output, and a query's results are needed whatever they look like.
  const isData = printsData(command);
  let rules = forcedRule ? [forcedRule] : sortRules(allowedRules, isData ? [] : BUILT_IN_RULES);
  rules = rules.filter(({ match = {} }) => forcedRule || matchesTool(match, command));
  const matchedByCommand = rules.filter((rule) => forcedRule || (rule.match && matchesCommand(rule.match, command)));
  const evaluators = new Map<Rule, RuleEvaluator | undefined>(matchedByCommand.map((rule) => [rule, undefined]));
  const timeLimit = new TimeLimit(CUSTOM_RULES_TIMEOUT_MS);
  let searchableChars = isData ? 0 : MAX_SEARCHED_CHARS;
  let searchedChars = 0;

  function getEvaluator(rule: Rule, text: string): RuleEvaluator | undefined {
    if (!evaluators.has(rule) && !rule.match?.output?.some((signature) => text.includes(signature))) return undefined;
    if (!evaluators.get(rule)) {
      evaluators.set(rule, undefined);
      const compile = rule.scope === "built-in" ? compileTrusted : timeLimit.compile;
      const isOnlyProducer = matchedByCommand.includes(rule) && (command.producerCount ?? 1) <= 1;
      evaluators.set(
        rule,
        new RuleEvaluator(rule, { compile, isOnlyProducer, isMainRule: rule === listMatchedRules()[0] }),
      );
    }
    return evaluators.get(rule);
  }

  /** A rule for every command does not identify the tool, so it comes last. */
  function listMatchedRules(): Rule[] {
    const isGeneral = ({ match = {} }: Rule): number => Number(!match.output && countConditions(match) === 0);
    return [...evaluators.keys()].sort((a, b) => isGeneral(a) - isGeneral(b));
  }

  return {
    getPassthroughReason(getText, exitCode) {
      const { id, passthrough } = listMatchedRules()[0] ?? {};
      if (!passthrough) return undefined;
      const reason = `passthrough in rule ${id}`;
      const input = { command, text: getText(), exitCode };
      timeLimit.reset();
      try {
        return timeLimit.run(() => requiresPassthrough(passthrough, input, timeLimit.compile)) ? reason : undefined;
      } catch {
        // A condition that is too slow to decide may hold.
        return reason;
      }
    },
    evaluate(lines, exitCode) {
      const text = searchableChars > 0 ? `\n${lines.join("\n")}\n`.slice(0, searchableChars) : "";
      searchedChars = text.length;
      timeLimit.reset();
      let actions: (LineAction | undefined)[] = new Array(lines.length);
      for (const rule of rules) {
        const applyRule = (): void => {
          const evaluator = getEvaluator(rule, text);
          if (!evaluator) return;
          // A copy, so that a rule that fails halfway changes nothing.
          const draft = actions.slice();
          evaluator.evaluate(lines, draft, exitCode);
          actions = draft;
        };
        try {
          if (rule.scope === "built-in") applyRule();
          else timeLimit.run(applyRule);
        } catch {
          // A rule that is broken or too slow costs only its own saving. `pith verify` reports what is wrong with it.
          evaluators.delete(rule);
          rules = rules.filter((other) => other !== rule);
        }
      }
      return actions;
    },
    commit() {
      searchableChars -= searchedChars;
      for (const evaluator of evaluators.values()) evaluator?.commit();
    },
    getMatchedRules: () => listMatchedRules().map(({ id, family = "custom" }) => ({ id, family })),
  };
}

/** A cloned repository must not be able to hide its own text from a search, a diff or the end of a log file. */
function acceptsProjectRules(command: Command): boolean {
  const readsFiles = command.programs.some(
    (argv) => isSearchProgram(argv) || (argv[0] === "tail" && command.kind === "log"),
  );
  return !readsFiles && !hasOutputKind(command, "search") && !hasOutputKind(command, "diff");
}

/** Returns the rules in order of precedence: the custom ones by specificity, then the built-in ones that remain. */
function sortRules(customRules: Rule[], builtInRules: Rule[]): Rule[] {
  if (customRules.length === 0) return builtInRules;
  const customById = new Map(customRules.map((rule) => [rule.id, rule]));
  const enabled = [...customById.values()].reverse().filter(({ disabled }) => !disabled);
  enabled.sort((a, b) => countConditions(b.match ?? {}) - countConditions(a.match ?? {}));
  return [...enabled, ...builtInRules.filter(({ id }) => !customById.has(id))];
}
