import type { Feature } from "../contract/index.ts";
import type { HookRegistration } from "./registrations.ts";

/** The values that `pith install` writes at the top of an extension. */
export interface Installation {
  binary: string;
  hookArgs: string[];
  features: Feature[];
  registrations: HookRegistration[];
  timeoutSeconds: { hook: number; review: number };
  scope: "user" | "project";
  /** Where an extension stores stubs if its host cannot. Only with the feature `prune`. */
  stubDirectory?: string;
}

/** Runs `pith prune-json` if pruning may be due. Resolves to the new stubs by result id, or to none after any failure. */
export type Pruner = (request: PruneInput) => Promise<Map<string, string>>;

/** A `pith prune-json` request without `host`. */
export interface PruneInput {
  session: string;
  cwd: string;
  model?: string;
  messages: PruneMessage[];
  compacting?: boolean;
  idleSeconds?: number;
  /** The host asks the API to drop thinking blocks that a prune invalidates. Otherwise such a prune is not applied. */
  canDropThinking?: boolean;
}

export interface PruneMessage {
  role: string;
  text: string;
  calls?: PruneCall[];
  id?: string;
  exitCode?: number;
  protected?: boolean;
}

export interface PruneCall {
  id: string;
  toolName: string;
  command?: string;
  args: unknown;
}

/** An element of a message's content. */
export interface ContentBlock {
  type: string;
  text?: string;
}

/** The hook's reply. It comes from another process, so each field must be checked before use. */
export type HookReply = Partial<Record<"output" | "deny" | "ask", unknown>>;
