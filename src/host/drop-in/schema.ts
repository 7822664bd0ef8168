// A drop-in is not type-checked, so its host and its setup are validated when they are loaded.

import * as v from "valibot";
import { findValidationIssues } from "../../system/validation.ts";
import { CONTRACT_VERSION, type Host, type HostEvent, type Setup } from "../contract/index.ts";
import { FEATURES } from "../features.ts";

const strings = v.array(v.string());

const hostSchema = v.object({
  contractVersion: v.optional(
    v.pipe(
      v.number(),
      v.maxValue(CONTRACT_VERSION, `must be at most ${CONTRACT_VERSION}; update pith to load this plugin`),
    ),
  ),
  displayName: v.string(),
  events: strings,
  features: v.array(v.picklist(FEATURES)),
  compaction: v.object({ route: v.picklist(["after", "in-shell", "rewrite", "instructions"]) }),
  detect: v.function(),
  setup: v.function(),
  read: v.function(),
  reply: v.function(),
});

const setupSchema = v.object({
  files: v.array(
    v.variant("kind", [
      v.object({ kind: v.literal("hooks"), path: v.string(), at: strings, entries: v.object({}) }),
      v.object({ kind: v.literal("own"), path: v.string(), content: v.string() }),
      v.object({ kind: v.literal("toml"), path: v.string(), table: strings, values: v.function() }),
      v.object({ kind: v.literal("paragraph"), path: v.string(), text: v.string() }),
    ]),
  ),
  siblings: v.nullish(strings),
  notes: v.nullish(strings),
  warnings: v.nullish(strings),
});

const outputSchema = v.union([v.string(), v.object({ file: v.string() })]);

const eventSchema = v.object({
  type: v.picklist(["session-start", "session-end", "turn-start", "turn-end", "pre-tool", "post-tool"]),
  cwd: v.string(),
  shell: v.nullish(
    v.object({
      command: v.string(),
      result: v.nullish(v.object({ output: outputSchema, exitCode: v.nullish(v.number()) })),
    }),
  ),
  mcp: v.nullish(v.object({ toolName: v.string(), output: outputSchema, limitChars: v.number() })),
  edits: v.nullish(v.array(v.object({ kind: v.picklist(["write", "replace", "patch"]) }))),
});

export function checkEvent(event: HostEvent | undefined): HostEvent | undefined {
  if (event) throwFirstIssue(eventSchema, event, "read().");
  return event;
}

export function checkHost(value: unknown, name: string): Host {
  if ((value as Host)?.name !== name) throw new Error(`the default export must be defineHost({ name: "${name}", … })`);
  throwFirstIssue(hostSchema, value, "");
  return value as Host;
}

export function checkSetup(setup: Setup): Setup {
  throwFirstIssue(setupSchema, setup ?? {}, "setup().");
  return setup;
}

function throwFirstIssue(schema: v.GenericSchema, value: unknown, prefix: string): void {
  const [issue] = findValidationIssues(schema, value);
  if (issue) throw new Error(`${prefix}${issue.field} ${issue.message}`);
}
