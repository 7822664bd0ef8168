import { defineCommand } from "citty";
import { formatTable } from "../system/terminal.ts";
import { formatArg, printJson, printLine } from "./_output.ts";

export default defineCommand({
  meta: {
    name: "verify",
    description: "Check the rules and settings that apply in this directory, and run each rule's examples",
  },
  args: {
    list: { type: "boolean", description: "Also list every rule, with where it comes from" },
    schema: { type: "boolean", description: "Print the JSON schema of a rule, for your editor, and check nothing" },
    fixtures: { type: "boolean", description: "Accepted for tokenjuice's scripts: the examples always run" },
    format: formatArg,
  },
  async run({ args }) {
    if (args.schema) {
      const { toJsonSchema } = await import("@valibot/to-json-schema");
      // JSON Schema cannot express the check of a pattern's syntax.
      return printJson(toJsonSchema((await import("../rules/definition.ts")).ruleSchema, { ignoreActions: ["check"] }));
    }
    const { formatIssue, isFatal } = await import("../rules/validate.ts");
    const { verifyRules } = await import("../rules/verify.ts");
    const { findSettingsProblems } = await import("../settings/check.ts");

    const rules = verifyRules(process.cwd());
    const settings = await findSettingsProblems(process.cwd());
    const flaws = rules.flatMap(({ path, flaws }) => flaws.map((issue) => ({ path, ...issue })));
    const errors = [...flaws.filter(isFatal).map((issue) => formatIssue(issue.path, issue)), ...settings];
    const warnings = flaws.filter((issue) => !isFatal(issue)).map((issue) => formatIssue(issue.path, issue));
    if (errors.length > 0) process.exitCode = 1;
    if (args.format === "json") return printJson({ ok: errors.length === 0, errors, warnings, rules });

    if (args.list) {
      const replaced = new Set(rules.map(({ replaces }) => replaces));
      const rows = rules.flatMap(({ id, scope, path }) =>
        id && !replaced.has(path) ? [[id, scope, scope === "built-in" ? "" : path]] : [],
      );
      printLine(formatTable([["ID", "FROM", "FILE"], ...rows]));
    }
    for (const warning of warnings) printLine(`warning: ${warning}`);
    for (const error of errors) printLine(`error: ${error}`);
    const examples = rules.reduce((sum, rule) => sum + rule.examples, 0);
    printLine(`Rules: ${rules.length}. Examples: ${examples}. Errors: ${errors.length}. Warnings: ${warnings.length}.`);
  },
});
