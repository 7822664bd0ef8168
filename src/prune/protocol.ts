import * as v from "valibot";
import { getErrorMessage, UserError } from "../system/errors.ts";
import { findValidationIssues } from "../system/validation.ts";

// Many languages serialise a missing value as null.
const text = v.nullish(v.string());
const flag = v.nullish(v.boolean());

const callSchema = v.object({ id: v.string(), toolName: text, command: text, args: v.optional(v.unknown()) });

const messageSchema = v.object({
  role: v.string(),
  text,
  calls: v.nullish(v.array(callSchema)),
  id: text,
  exitCode: v.nullish(v.number()),
  protected: flag,
});

const requestSchema = v.object({
  messages: v.array(messageSchema),
  atPromptsOnly: flag,
  compacting: flag,
  minFreedChars: v.nullish(v.number()),
  idleSeconds: v.nullish(v.number()),
  model: text,
  host: text,
  session: text,
  cwd: text,
});

export type ToolCall = v.InferOutput<typeof callSchema>;
export type Message = v.InferOutput<typeof messageSchema>;
export type PruneRequest = v.InferOutput<typeof requestSchema>;

export interface PruneReply {
  replacements: { id: string; text: string }[];
  freedChars: number;
  /** No call is needed until the `text` of all messages, with the replacements applied, has this many characters. */
  nextCheckChars: number;
  /** The replacements invalidate the model's thinking blocks, so the caller must remove them. */
  dropThinking?: true;
}

/** Parses a `prune-json` request. Unknown fields are ignored. */
export function parsePruneRequest(source: string): PruneRequest {
  let request: unknown;
  try {
    request = JSON.parse(source);
  } catch (error) {
    throw new UserError(`the request is not JSON: ${getErrorMessage(error)}`);
  }
  const [issue] = findValidationIssues(requestSchema, request);
  if (issue) throw new UserError(`${issue.field ? `${issue.field} in ` : ""}the request ${issue.message}`);
  return request as PruneRequest;
}
