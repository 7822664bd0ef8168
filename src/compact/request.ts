import * as v from "valibot";
import { getErrorMessage, UserError } from "../system/errors.ts";
import { createIntegerSchema, findValidationIssues, isRecord } from "../system/validation.ts";

// Many languages serialise a missing value as null.
const text = v.nullish(v.string());
const flag = v.nullish(v.boolean());

const inputSchema = v.object({
  toolName: text,
  command: text,
  argv: v.nullish(v.array(v.string())),
  cwd: text,
  stdout: text,
  stderr: text,
  combinedText: text,
  exitCode: v.nullish(createIntegerSchema()),
});

const optionsSchema = v.object({
  raw: flag,
  noOmit: flag,
  store: flag,
  trace: flag,
  maxInlineChars: v.nullish(createIntegerSchema(1)),
  classifier: text,
  storeDir: text,
  recordStats: flag,
  cwd: text,
});

type Parsed<Schema extends v.GenericSchema> = {
  [Key in keyof v.InferOutput<Schema>]: Exclude<v.InferOutput<Schema>[Key], null>;
};

export interface Request {
  input: Parsed<typeof inputSchema>;
  options: Parsed<typeof optionsSchema>;
}

/** Parses a `reduce-json` request: the input alone, or `{input, options}`. Unknown fields are ignored. */
export function parseRequest(source: string): Request {
  let request: unknown;
  try {
    request = JSON.parse(source);
  } catch (error) {
    throw new UserError(`the request is not JSON: ${getErrorMessage(error)}`);
  }
  if (!isRecord(request)) throw new UserError("the request must be a JSON object");
  if (!("input" in request)) return { input: parseFields(inputSchema, request, "the request"), options: {} };
  return {
    input: parseFields(inputSchema, request.input, "input"),
    options: parseFields(optionsSchema, request.options ?? {}, "options"),
  };
}

function parseFields<Schema extends v.GenericSchema>(schema: Schema, value: unknown, name: string): Parsed<Schema> {
  if (!isRecord(value)) throw new UserError(`${name} must be a JSON object`);
  const [issue] = findValidationIssues(schema, value);
  if (issue) throw new UserError(`${issue.field} in ${name} ${issue.message}`);
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null)) as Parsed<Schema>;
}
