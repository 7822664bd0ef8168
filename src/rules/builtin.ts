import type { RuleDefinition } from "./definition.ts";
import type { Rule } from "./types.ts";

declare global {
  interface ImportMeta {
    glob<Value>(pattern: string, options: { eager: true; import: "default" }): Record<string, Value>;
  }
}

export const BUILT_IN_DEFINITIONS: RuleDefinition[] = Object.values(
  import.meta.glob<RuleDefinition>("./builtin/*.json", { eager: true, import: "default" }),
);

export const BUILT_IN_RULES: Rule[] = BUILT_IN_DEFINITIONS.map((definition) => ({ ...definition, scope: "built-in" }));
