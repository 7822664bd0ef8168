import { expect, test } from "bun:test";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { reduceExecution } from "tokenjuice";
import { createRuleEngine } from "../../src/rules/engine.ts";
import { createToolSource } from "../../src/source/source.ts";
import { buildLines, createWord, reduceOutput, reduceStream } from "../reduce/support.ts";

const OUTPUT = `start\n${buildLines(200, (index) => `uploading ${createWord(index)}`)}done\n`;
const createRule = (fields) => ({
  id: "acme/deploy",
  family: "deploy",
  match: { toolNames: ["exec"], argv0: ["deploy"] },
  filters: { skipPatterns: ["^uploading "] },
  ...fields,
});

test.each([
  [{ unlessSuccessful: true }, "deploy", 1, true],
  [{ unlessSuccessful: true }, "deploy", 0, false],
  [{ flags: ["--log"] }, "deploy --log=all", 0, true],
  [{ flags: ["--log"] }, "deploy --login", 0, false],
  [{ unlessOutputMatches: "^start\\n[\\s\\S]*^done$" }, "deploy", 0, false],
  [{ unlessOutputMatches: "^live$" }, "deploy", 0, true],
  [{ outputPatterns: ["^done$"] }, "deploy", 0, true],
  [{ outputPatterns: ["^warning"] }, "deploy", 0, false],
  [{ unlessEveryLineMatches: ["start|done", "uploading \\w+"] }, "deploy", 0, false],
  [{ unlessEveryLineMatches: ["start|done", "uploading"] }, "deploy", 0, true],
])("passthrough %j for %s with status %d, as in tokenjuice", async (passthrough, command, exitCode, expected) => {
  const rule = createRule({ passthrough });
  const { isChanged } = reduceOutput(OUTPUT, { command, exitCode, rules: [{ ...rule, scope: "user" }] });
  expect(!isChanged).toBe(expected);
  const cwd = mkdtempSync(join(tmpdir(), "passthrough-"));
  await Bun.write(join(cwd, ".tokenjuice/rules/deploy.json"), JSON.stringify(rule));
  const request = { toolName: "exec", command, argv: command.split(" "), combinedText: OUTPUT, exitCode };
  expect((await reduceExecution(request, { cwd })).inlineText === OUTPUT).toBe(expected);
});

test("passthrough holds past the budget, and while the command runs", () => {
  const options = { command: "deploy", budget: 1000 };
  options.rules = [createRule({ scope: "user", passthrough: { unlessSuccessful: true } })];
  expect(reduceOutput(OUTPUT, options).leftAlone).toBe("passthrough in rule acme/deploy");
  expect(reduceStream([OUTPUT, OUTPUT], options)).toEqual([OUTPUT, OUTPUT]);
});

test.each([
  [["exec"], "bash", true],
  [["exec"], "sessions_history", false],
  [["sessions_history"], "exec", false],
  [["sessions_history"], "sessions_history", true],
])("a rule with toolNames %j matches %s: %p", (toolNames, toolName, expected) => {
  const rules = [createRule({ scope: "user", match: { toolNames } })];
  const engine = createRuleEngine(createToolSource(toolName, "deploy").command, rules);
  expect(engine.getMatchedRules().length > 0).toBe(expected);
});
