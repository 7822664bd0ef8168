// The one definition of a rule file. Its TypeScript type, its validation and its JSON Schema all derive from it.

import * as v from "valibot";
import { getErrorMessage } from "../system/errors.ts";
import { createIntegerSchema, createStrictObjectSchema } from "../system/validation.ts";
import { parsePattern } from "./pattern-syntax.ts";

const MAX_LIST_LENGTH = 200;
const MAX_FOLD_COUNT = 50;

function describeField<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.optional(v.pipe(schema, v.description(description)));
}

function createList<Item extends v.GenericSchema>(item: Item, maxLength = MAX_LIST_LENGTH) {
  return v.pipe(v.array(item), v.maxLength(maxLength, `must have at most ${maxLength} items`));
}

function findPatternError(source: string): string | undefined {
  try {
    parsePattern(source);
    return undefined;
  } catch (error) {
    return `${error instanceof SyntaxError ? "is not a pattern: " : ""}${getErrorMessage(error)}`;
  }
}

const word = v.pipe(v.string(), v.nonEmpty("must not be empty"));
const words = createList(word);
const wordLists = createList(v.array(v.string()));
const name = v.pipe(v.string(), v.regex(/^[\w@./:+ -]{1,64}$/, "must be 1 to 64 letters, digits, spaces or @./:+-_"));
const pattern = v.pipe(
  word,
  v.check(
    (source) => findPatternError(source) === undefined,
    ({ input }) => findPatternError(input) as string,
  ),
);
const patterns = v.union([pattern, v.pipe(createList(pattern), v.nonEmpty("must not be empty"))]);

const matchSchema = createStrictObjectSchema({
  toolNames: describeField(words, "The tool is one of these. Every shell is exec."),
  argv0: describeField(
    words,
    "The program is one of these. It has no directory, and launchers such as npx are skipped.",
  ),
  subcommands: describeField(
    createList(v.string()),
    "The first operand is one of these. The empty string stands for none.",
  ),
  gitSubcommands: describeField(words, "The program is git, with one of these subcommands."),
  argvPrefixes: describeField(
    createList(v.pipe(v.array(v.string()), v.nonEmpty("must not be empty"))),
    "The program and its arguments start with one of the lists.",
  ),
  argvIncludes: describeField(wordLists, "Every word of every list is an argument."),
  argvIncludesAny: describeField(wordLists, "Every word of one of the lists is an argument."),
  java: describeField(
    createStrictObjectSchema({
      mainClasses: v.optional(createList(v.string())),
      jarNames: v.optional(createList(v.string())),
    }),
    "The program is java, given one of these classes, or one of these file names after -jar.",
  ),
  commandIncludes: describeField(words, "The command's text has all of these, as whole words."),
  commandIncludesAny: describeField(words, "The command's text has one of these, as whole words."),
  output: describeField(
    words,
    "Plain text that only this tool prints. A newline at either end anchors it to a line's start or end.",
  ),
});

const foldSchema = createStrictObjectSchema({
  label: v.pipe(
    v.string(),
    // biome-ignore lint/suspicious/noControlCharactersInRegex: a label must not contain control characters
    v.regex(/^[^\u0000-\u001f[\]]{1,48}$/, "must be one line of 1 to 48 characters, without square brackets"),
    v.description("What the marker calls the lines."),
  ),
  lines: v.pipe(patterns, v.description("The line to fold, or the first line of a block.")),
  continues: describeField(patterns, "The lines directly after it that belong to its block."),
  next: describeField(patterns, "Fold only if the next line with text matches."),
  after: describeField(patterns, "Fold only below a line that matches."),
  before: describeField(patterns, "Fold only above a line that matches. If there is none, nothing is folded."),
  scattered: describeField(v.boolean(), "Such lines lie between lines that stay, so several cuts may share a marker."),
  kind: describeField(
    v.picklist(["passing-test", "test-heading"]),
    "passing-test: each block is one passing test. test-heading: it only announces or groups passing tests.",
  ),
  only: describeField(
    v.picklist(["copies", "messages", "repeats", "alone"]),
    "copies: only blocks that were shown verbatim before. messages: only blocks that equal an earlier one except for " +
      "their first line and their stack. repeats: as messages, and after three variants numbers are ignored too. " +
      "alone: only when the command runs no other program.",
  ),
});

const lineCountsSchema = createStrictObjectSchema({
  head: describeField(createIntegerSchema(0), "The number of first lines that stay."),
  tail: describeField(createIntegerSchema(0), "The number of last lines that stay."),
});

const passthroughSchema = createStrictObjectSchema({
  unlessSuccessful: describeField(v.boolean(), "The exit status is not 0, or is not known."),
  flags: describeField(words, "The command has one of these options."),
  unlessOutputMatches: describeField(pattern, "The output does not match. The pattern may span lines."),
  outputPatterns: describeField(createList(pattern), "The output matches one of these. They may span lines."),
  unlessEveryLineMatches: describeField(createList(pattern), "Some line does not match any of these in full."),
});

const exampleSchema = createStrictObjectSchema({
  command: v.string(),
  exitCode: v.optional(createIntegerSchema()),
  lines: v.pipe(
    v.array(v.pipe(v.string(), v.regex(/^(- | {2}|-?$)/, 'must begin with "- " or with two spaces'))),
    v.nonEmpty("must not be empty"),
    v.description('The output. A line begins with "- " if the rule folds it, and with two spaces if not.'),
  ),
});

export const ruleSchema = v.pipe(
  createStrictObjectSchema({
    $schema: describeField(v.string(), "Where an editor finds this schema."),
    version: describeField(v.literal(1), "The version of the rule format."),
    id: v.pipe(
      name,
      v.description("Replaces an earlier rule with this id: built-in, then the user's, then the project's."),
    ),
    family: describeField(name, "The kind of tool, as reported by --trace and reduce-json."),
    description: describeField(v.string(), "A note for readers of the file."),
    disabled: describeField(v.boolean(), "Turns off the rule with this id."),
    match: describeField(
      matchSchema,
      "The rule applies if the command meets all conditions, or the output has one of `output`.",
    ),
    fold: describeField(
      createList(foldSchema, MAX_FOLD_COUNT),
      "The noise. The first entry that matches a line decides.",
    ),
    keep: describeField(patterns, "Lines that must stay, whatever `fold` or another rule says."),
    filters: describeField(
      createStrictObjectSchema({
        skipPatterns: describeField(createList(pattern), "Lines to fold."),
        keepPatterns: describeField(createList(pattern), "If any line matches, the lines that do not are folded."),
      }),
      "As in tokenjuice.",
    ),
    summarize: describeField(lineCountsSchema, "As in tokenjuice: all but the first and last lines are folded."),
    failure: describeField(lineCountsSchema, "Replaces `summarize` when the command fails."),
    passthrough: describeField(
      passthroughSchema,
      "As in tokenjuice: the output stays unchanged if any condition holds.",
    ),
    examples: describeField(v.array(exampleSchema), "Checked by pith verify."),
  }),
  v.title("A pith rule"),
  v.description("Says which lines of a tool's output are noise."),
);

export type RuleDefinition = v.InferInput<typeof ruleSchema>;
export type RuleMatch = v.InferInput<typeof matchSchema>;
export type FoldDefinition = v.InferInput<typeof foldSchema>;
export type Passthrough = v.InferInput<typeof passthroughSchema>;
export type LineCounts = v.InferInput<typeof lineCountsSchema>;
export type RuleExample = v.InferInput<typeof exampleSchema>;
/** One pattern, or several alternatives. */
export type Patterns = v.InferInput<typeof patterns>;
