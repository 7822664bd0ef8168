// Hosts whose hooks are flat `{ command, matcher }` entries, and whose payloads have field names of their own.

import { dirname, join } from "pathe";
import type { Host, Setup } from "../contract/index.ts";
import type { HookRegistration } from "./registrations.ts";
import { defineTableHost, type HostTable, type SetupInput } from "./table.ts";

export { buildMatcher, getPlatformShell, PREVIEW_ONLY_EVENT } from "./registrations.ts";

export interface FlatHooksFile {
  /** Relative to the configuration directory. */
  path: string;
  /** Other programs write to the file too. Default: it is pith's own, in a directory that the host scans. */
  isShared?: boolean;
  /** Top-level keys that the host requires. */
  required?: Record<string, unknown>;
  buildEntry(registration: HookRegistration, input: SetupInput): object;
  /** Returns `Setup.warnings`. */
  findWarnings?(input: SetupInput): string[];
}

export interface FlatHooksTable<Payload, Row> extends Omit<HostTable<Payload, Row>, "buildSetup"> {
  hooksFile: FlatHooksFile;
}

/** Returns the adapter of a host whose hooks are flat entries. */
export function defineFlatHooksHost<Payload, Row = unknown>(table: FlatHooksTable<Payload, Row>): Host<Payload> {
  return defineTableHost<Payload, Row>({ ...table, buildSetup: (input) => buildFlatSetup(input, table.hooksFile) });
}

/** Returns the set-up that writes one entry to `file` for each registration. */
export function buildFlatSetup(input: SetupInput, file: FlatHooksFile): Setup {
  const { required } = file;
  const path = join(input.directory, file.path);
  const entries = Object.fromEntries(input.registrations.map((each) => [each.event, [file.buildEntry(each, input)]]));
  const warnings = file.findWarnings?.(input);
  if (file.isShared) return { files: [{ kind: "hooks", path, at: ["hooks"], entries, required }], warnings };
  const content = `${JSON.stringify({ ...required, hooks: entries }, null, 2)}\n`;
  return { files: [{ kind: "own", path, content }], siblings: [dirname(path)], warnings };
}
