// The part that all families share: a host's events, set-up and sample, derived from its table.

import { join } from "pathe";
import {
  attachEffects,
  type Decision,
  defineHost,
  type Edit,
  type EventBody,
  type EventType,
  type Feature,
  type FileEffect,
  type HookCall,
  type HookResult,
  type Host,
  type HostEnvironment,
  type HostEvent,
  type McpResult,
  type ProposedCall,
  type Setup,
  type SetupContext,
  type Tokens,
  type Transcripts,
  UnrecognizedFormatError,
} from "../contract/index.ts";
import type { Delivery } from "../delivery/strategies.ts";
import { type ConfigLocation, resolveConfigDirectory } from "./config-location.ts";
import {
  deriveRegistrations,
  type EventTable,
  getEventType,
  type HookRegistration,
  type ToolTable,
} from "./registrations.ts";
import { parseFileEdits, parseShellInput, type ToolInput, toNonEmptyString } from "./tool-input.ts";

/** The values that pith reads from any payload. */
export interface HookFields {
  event?: string;
  session?: string;
  cwd?: string;
  transcript?: string;
  prompt?: string;
  tokens?: Tokens;
  tool?: string;
  input?: ToolInput;
  callId?: string;
}

export interface SetupInput extends SetupContext {
  /** The user's configuration directory, or the project's with `--project`. */
  directory: string;
  registrations: HookRegistration[];
}

/** Reads a host's transcripts. `directory` is relative to the configuration directory, or a function for another one. */
export interface TranscriptTable<Row> extends Omit<Transcripts<Row>, "find"> {
  directory: string | ((environment: HostEnvironment) => string);
  glob: string;
}

/** How a host's hook reads and replaces the result of an MCP tool. */
export interface McpFormat<Payload> {
  /** A regular expression for a whole MCP tool name, such as `mcp__.+`. It is also the hook's matcher. */
  toolPattern: string;
  /** Returns undefined for a result that must stay unchanged, such as one with an image. */
  parseResult(payload: Payload): Omit<McpResult, "toolName"> | undefined;
  formatResult(output: string, payload: Payload): unknown;
}

export interface HostTable<Payload, Row>
  extends Pick<Host, "name" | "displayName" | "tested" | "alsoTested" | "editHabits"> {
  /** The programs whose presence on PATH shows that the host is installed. */
  programs: string[];
  /** The directory whose presence shows the same, if that is not the configuration directory. */
  getMarkerDirectory?(environment: HostEnvironment): string;
  config: ConfigLocation;
  events: EventTable;
  tools: ToolTable;
  /** The payload's key for each field. Without one for `event`, the hook command names the event. */
  fieldNames: Partial<Record<keyof HookFields, string>>;
  /** Corrects the fields that `fieldNames` cannot express. Returns undefined to ignore the payload. */
  adjustFields?(fields: HookFields, payload: Payload): HookFields | undefined;
  /** Parses the input of a tool in `tools.edit`. Default: `parseFileEdits`. */
  parseEdits?(input: ToolInput): Edit[] | undefined;
  getPermissions(payload: Payload): Pick<ProposedCall, "decisions" | "autoAccepted">;
  formatDecision(decision: Decision, payload: Payload): unknown;
  /** Returns the reply when no feature has a result. Default: no reply. */
  formatEmptyReply?(payload: Payload): unknown;
  delivery: Delivery<Payload>;
  mcp?: McpFormat<Payload>;
  /** The host's set-up includes an extension that calls `pith prune-json`. */
  canPrune?: boolean;
  buildSetup(input: SetupInput): Setup;
  /** Shown after an install, such as the need for a restart. */
  notes: string[] | ((input: SetupInput) => string[]);
  transcripts?: TranscriptTable<Row>;
}

export function defineTableHost<Payload, Row>(table: HostTable<Payload, Row>): Host<Payload> {
  const { name, displayName, tested, alsoTested, editHabits, config, delivery } = table;
  const events = [...new Set(Object.values(table.events).map(getEventType))];
  const features: Feature[] = ["compact"];
  if (events.includes("pre-tool")) features.push("preview");
  if (events.includes("turn-start")) features.push("turns");
  if (table.canPrune) features.push("prune");
  return defineHost<Payload>({
    name,
    displayName,
    tested,
    alsoTested,
    editHabits,
    detect: (environment) => ({
      programs: table.programs,
      folders: [table.getMarkerDirectory?.(environment) ?? resolveConfigDirectory(config, environment)],
    }),
    events,
    features,
    compaction: delivery.compaction,
    setup: (context) => buildSetup(table, context),
    read: (payload, call) => readEvent(table, payload, call),
    reply: (result, payload, call) =>
      attachEffects(formatReply(table, result, payload, call), getEffects(table, payload, call)),
    sample: delivery.buildSample && ((output, cwd) => buildSample(table, output, cwd)),
    shellSample: delivery.shellSample,
    transcripts: table.transcripts && buildTranscripts(table.transcripts, config),
  });
}

function buildSetup<Payload, Row>(table: HostTable<Payload, Row>, context: SetupContext): Setup {
  const { config, notes } = table;
  const directory = context.project
    ? join(context.project, config.projectDirectory ?? config.directory)
    : resolveConfigDirectory(config, context);
  const input = { ...context, directory, registrations: deriveRegistrations(table, context.features) };
  return { ...table.buildSetup(input), notes: typeof notes === "function" ? notes(input) : notes };
}

function readFields<Payload, Row>(
  table: HostTable<Payload, Row>,
  payload: Payload,
  call: HookCall,
): HookFields | undefined {
  const fields: Record<string, unknown> = { event: call.event };
  for (const [field, key] of Object.entries(table.fieldNames)) fields[field] = key && (payload as ToolInput)[key];
  return table.adjustFields ? table.adjustFields(fields, payload) : fields;
}

function findEventType(events: EventTable, fields: HookFields | undefined): EventType | undefined {
  const entry = fields?.event && Object.hasOwn(events, fields.event) && events[fields.event];
  return entry ? getEventType(entry) : undefined;
}

function readEvent<Payload, Row>(
  table: HostTable<Payload, Row>,
  payload: Payload,
  call: HookCall,
): HostEvent | undefined {
  const fields = readFields(table, payload, call);
  const type = findEventType(table.events, fields);
  if (!type || typeof fields?.session !== "string") return undefined;
  const body = readEventBody(table, type, fields, payload);
  const cwd = toNonEmptyString(fields.cwd) ?? process.cwd();
  return (
    body && { session: fields.session, cwd, time: Date.now(), transcript: toNonEmptyString(fields.transcript), ...body }
  );
}

function readEventBody<Payload, Row>(
  { tools, parseEdits = parseFileEdits, getPermissions, delivery, mcp }: HostTable<Payload, Row>,
  type: EventType,
  { prompt, tokens, tool = "", input, callId }: HookFields,
  payload: Payload,
): EventBody | undefined {
  if (type === "turn-start") return { type, prompt };
  if (type === "turn-end") return { type, tokens };
  if (type !== "pre-tool" && type !== "post-tool") return { type };
  // Some hosts ignore matchers.
  if (!tools.shell.includes(tool) && !tools.edit.includes(tool)) {
    const result = type === "post-tool" && isMcpTool(mcp, tool) ? mcp?.parseResult(payload) : undefined;
    return result && { type: "post-tool", callId, mcp: { ...result, toolName: tool } };
  }
  const shell = tools.shell.includes(tool) ? parseShellInput(input ?? {}) : undefined;
  const edits = tools.edit.includes(tool) ? parseEdits(input ?? {}) : undefined;
  if (type === "pre-tool") return { type, callId, shell, edits, ...getPermissions(payload) };
  try {
    return { type, callId, shell: shell && { ...shell, result: delivery.parseResult?.(payload) }, edits };
  } catch (error) {
    if (!(error instanceof UnrecognizedFormatError)) throw error;
    // The other features still need the event.
    return { type, callId, shell, edits, unrecognized: error.message };
  }
}

function isMcpTool(mcp: { toolPattern: string } | undefined, tool: string): boolean {
  return mcp !== undefined && new RegExp(`^(?:${mcp.toolPattern})$`).test(tool);
}

function formatReply<Payload, Row>(
  table: HostTable<Payload, Row>,
  { decision, output, command }: HookResult,
  payload: Payload,
  call: HookCall,
): unknown {
  if (decision) return table.formatDecision(decision, payload);
  if (output !== undefined) {
    const tool = readFields(table, payload, call)?.tool ?? "";
    const format = !table.tools.shell.includes(tool) && isMcpTool(table.mcp, tool) ? table.mcp : table.delivery;
    return format?.formatResult?.(output, payload);
  }
  if (command !== undefined) return table.delivery.formatCommand?.(command, payload);
  return table.formatEmptyReply?.(payload);
}

function getEffects<Payload, Row>(table: HostTable<Payload, Row>, payload: Payload, call: HookCall): FileEffect[] {
  if (!table.delivery.getEffects || !call.features.includes("compact")) return [];
  return table.delivery.getEffects(findEventType(table.events, readFields(table, payload, call)), payload, call);
}

/** Returns a shell call at the first tool event that compaction is registered for. */
function buildSample<Payload, Row>(
  table: HostTable<Payload, Row>,
  output: string,
  cwd: string,
): { event?: string; payload: Payload } {
  const { events, fieldNames, tools, delivery } = table;
  const event = deriveRegistrations(table, ["compact"]).find((each) =>
    findEventType(events, each)?.endsWith("-tool"),
  )?.event;
  const fields: HookFields = { event, session: "sample", cwd, tool: tools.shell[0], input: { command: "./sample" } };
  const entries = Object.entries(fieldNames).map(([field, key]) => [key, fields[field as keyof HookFields]]);
  const payload = {
    ...Object.fromEntries(entries.filter(([key, value]) => key && value)),
    ...delivery.buildSample?.(output),
  };
  return { event: fieldNames.event ? undefined : event, payload };
}

function buildTranscripts<Row>(
  { directory, glob, ...readers }: TranscriptTable<Row>,
  config: ConfigLocation,
): Transcripts {
  const find: Transcripts["find"] = (environment) => ({
    folder:
      typeof directory === "string"
        ? join(resolveConfigDirectory(config, environment), directory)
        : directory(environment),
    glob,
  });
  return { ...readers, find } as Transcripts;
}
