import type { RuleDefinition } from "./definition.ts";

export type RuleScope = "built-in" | "user" | "project";

/** A rule file's content, and where it came from. */
export interface Rule extends RuleDefinition {
  scope: RuleScope;
}

export interface LinePattern {
  test(line: string): boolean;
}

export type CompilePatterns = (patterns: string | string[]) => LinePattern;
