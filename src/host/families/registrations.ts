import { type EventType, type Feature, HOOK_SECONDS, REVIEW_SECONDS } from "../contract/index.ts";

/** For each feature that needs an event: the tools that it needs it for, or `true` for every occurrence. */
export type HookRequirement = Partial<Record<Feature, string[] | true>>;

/** By the host's event name, the neutral type. `requires` replaces, feature by feature, what the type implies. */
export type EventTable = Record<string, EventType | { type: EventType; requires: HookRequirement }>;

export interface ToolTable {
  shell: string[];
  edit: string[];
}

/** One hook to install. */
export interface HookRegistration {
  event: string;
  /** Regular expressions for the tools that it applies to. Default: every occurrence of the event. */
  tools?: string[];
  features: Feature[];
  timeoutSeconds: number;
}

interface RegistrationTable {
  events: EventTable;
  tools: ToolTable;
  delivery: { eventTypes: EventType[] };
  mcp?: { toolPattern: string };
}

export function getEventType(entry: EventTable[string]): EventType {
  return typeof entry === "string" ? entry : entry.type;
}

/** Returns one registration for each event that `features` need, for no more tools than they use. */
export function deriveRegistrations(
  { events, tools, delivery, mcp }: RegistrationTable,
  features: Feature[],
): HookRegistration[] {
  return Object.entries(events).flatMap(([event, entry]) => {
    const type = getEventType(entry);
    const requirement = {
      ...getDefaultRequirement(type, tools, delivery.eventTypes.includes(type)),
      ...(mcp && type === "post-tool" && { compact: [...tools.shell, mcp.toolPattern] }),
      ...(typeof entry === "object" && entry.requires),
    };
    const uses = features.flatMap<string | true>((feature) => requirement[feature] ?? []);
    if (uses.length === 0) return [];
    return {
      event,
      tools: uses.includes(true) ? undefined : [...new Set(uses as string[])],
      features: features.filter((feature) => [requirement[feature] ?? []].flat().length > 0),
      timeoutSeconds: type === "pre-tool" && features.includes("preview") ? REVIEW_SECONDS : HOOK_SECONDS,
    };
  });
}

function getDefaultRequirement(type: EventType, { shell, edit }: ToolTable, compacts: boolean): HookRequirement {
  if (type.endsWith("-tool")) return { compact: compacts ? shell : [], preview: [...shell, ...edit] };
  return { compact: compacts || [], preview: type !== "session-start" || [], turns: true };
}

/** The entry of a post-tool event whose output cannot be replaced, such as that of a failed call. */
export const PREVIEW_ONLY_EVENT: EventTable[string] = { type: "post-tool", requires: { compact: [] } };

/** Returns a matcher for `tools`. It is anchored, since most hosts search with it. */
export function buildMatcher(tools: string[] | undefined): string | undefined {
  return tools && `^(${tools.join("|")})$`;
}

/** Returns the hook shell of a host that uses PowerShell on Windows. */
export function getPlatformShell(): "posix" | "powershell" {
  return process.platform === "win32" ? "powershell" : "posix";
}
