import { findValidationIssues, type ValidationIssue } from "../system/validation.ts";
import { type RuleDefinition, ruleSchema } from "./definition.ts";
import { countConditions } from "./match.ts";

/** Returns everything that is wrong with the content of a rule file. */
export function validateRule(content: unknown): ValidationIssue[] {
  const issues = findValidationIssues(ruleSchema, content);
  if (issues.some(isFatal)) return issues;
  const { match, disabled } = content as RuleDefinition;
  if (!match && !disabled) issues.push({ field: "match", message: "is missing; {} stands for every command" });
  // A misspelt condition must not turn one tool's rule into a rule for every command.
  const hasUnknownCondition = Object.keys(match ?? {}).some((key) => key !== "toolNames");
  if (match && !match.output && countConditions(match) === 0 && hasUnknownCondition) {
    issues.push({ field: "match", message: "has no condition that pith knows" });
  }
  return issues;
}

export function isFatal({ ignored }: ValidationIssue): boolean {
  return !ignored;
}

export function formatIssue(path: string, { field, message }: ValidationIssue): string {
  // The field names come from an untrusted file, and are printed to a terminal.
  return `${path}: ${field} ${message}`.replace(":  ", ": ").replace(/\p{Cc}/gu, "?");
}
