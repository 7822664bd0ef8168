export type Feature = "compact" | "preview" | "turns" | "prune";

export interface HostEnvironment {
  home: string;
  /** For the host's own variables, such as the one that moves its config directory. */
  env: Record<string, string | undefined>;
}

export interface SetupContext extends HostEnvironment {
  /** The project's root with `--project`; otherwise the setup is the user's. */
  project?: string;
  features: Feature[];
  /** A path to pith that survives a package manager's upgrade. */
  binary: string;
  /** pith's own directory for scripts that this host needs. */
  scriptsDir: string;
  /** The arguments after `binary` that call the hook, for a host that starts it without a shell. */
  hookArgs(event?: string): string[];
  /** The hook as a quoted command line that does nothing once the binary is gone. Default shell: `posix`. */
  hookCommand(event?: string, shell?: Shell): string;
}

export type Shell = "posix" | "powershell" | "cmd";

export interface Setup {
  files: SetupFile[];
  /** Other files or directories that the host loads hooks from. They are searched for strays and other compactors. */
  siblings?: string[];
  /** What the user must know or do next, such as restarting the host. */
  notes?: string[];
  /** Why the host would not currently run the hooks, such as missing trust. */
  warnings?: string[];
}

export type SetupFile = HooksFile | OwnFile | TomlValues | Paragraph;

/** Entries in the arrays of a JSON file that others write too. Ours are known by their hook command. */
export interface HooksFile {
  kind: "hooks";
  path: string;
  /** The keys that lead to the object of events: `["hooks"]`, or `[]` for the top level. */
  at: string[];
  /** By event name, the entries to append: `{ matcher?, hooks: [{ command, … }] }` groups, or flat `{ command, … }`. */
  entries: Record<string, object[]>;
  /** Top-level keys that the host requires, added where they are missing. */
  required?: Record<string, unknown>;
  /** Members whose keys are pith's alone, by the keys that lead to each. One without a `value` is removed. */
  members?: { at: string[]; value?: unknown }[];
  /** The host reads comments. Otherwise a file that has one does not parse. */
  comments?: boolean;
  /**
   * A program that owns this file when it is on PATH, and is asked to `register` and `unregister` the entries.
   * Without that program, a symlinked file is taken to be someone else's and is not written.
   */
  manager?: string;
}

/** A file that is this host's alone. Outside `scriptsDir` it is known as ours by the hook call that it holds. */
export interface OwnFile {
  kind: "own";
  path: string;
  content: string;
}

/** Keys in one table of a TOML file. Uninstalling gives back the values that they replaced. */
export interface TomlValues {
  kind: "toml";
  path: string;
  table: string[];
  /** Returns the values to set. `userValues` is the table as it was before the install. */
  values(userValues: Record<string, unknown>): Record<string, string>;
}

/** A marked paragraph in a Markdown file. */
export interface Paragraph {
  kind: "paragraph";
  path: string;
  text: string;
}
