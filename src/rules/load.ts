import type { Command } from "../source/command.ts";
import { BUILT_IN_RULES } from "./builtin.ts";
import { readRuleFiles } from "./files.ts";
import { matchesCommand } from "./match.ts";
import type { Rule } from "./types.ts";

/** More errors than this are only counted, so that they do not bury the command's own output. */
const MAX_LISTED_PROBLEMS = 3;

/**
 * Loads the user's rules, then the project's. An invalid one is skipped and named in `problems`. Never throws.
 * With a `command`, the rules that cannot apply to it are skipped without validation.
 */
export function loadRules(cwd: string, command?: Command): { rules: Rule[]; problems: string[] } {
  const rules: Rule[] = [];
  const problems: string[] = [];
  const usedIds = new Set(BUILT_IN_RULES.map(({ id }) => id));
  for (const { path, scope, content, problem } of readRuleFiles(cwd)) {
    const rule = content as Required<Rule>;
    if (command && isIrrelevant(rule, command) && !usedIds.has(rule.id)) continue;
    // Most calls have no custom rule, and so never build the schema.
    const { formatIssue, isFatal, validateRule }: typeof import("./validate.ts") = require("./validate.ts");
    const issue = problem ? { field: "", message: problem } : validateRule(content).find(isFatal);
    if (issue) {
      problems.push(formatIssue(path, issue));
    } else {
      rules.push({ ...rule, scope });
      usedIds.add(rule.id);
    }
  }
  const summary = `${problems.length} rules are broken; run pith verify`;
  return { rules, problems: problems.length > MAX_LISTED_PROBLEMS ? [summary] : problems };
}

function isIrrelevant(rule: Required<Rule>, command: Command): boolean {
  try {
    return !rule.match.output && !matchesCommand(rule.match, command);
  } catch {
    // The content is not a rule, which validation then reports.
    return false;
  }
}
