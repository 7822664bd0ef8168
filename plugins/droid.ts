import {
  buildDelegationScript,
  buildHookGroups,
  buildRestoreVariableScript,
  type ClaudeStylePayload,
  createToolBlockParser,
  defineClaudeStyleHost,
  dirname,
  escapeBashEnv,
  type FileEffect,
  findSettingWarnings,
  fs,
  join,
  LIFECYCLE_EVENTS,
  type MessageRow,
  parsePatch,
  parseReplacement,
  parseWrite,
  readOptionalFile,
  runInShell,
  TOOL_EVENTS,
  USER_STARTUP_SCRIPT,
} from "pith";

interface Payload extends ClaudeStylePayload {
  CLAUDE_ENV_FILE?: string;
}

/** The host cuts output of more than `MAX_CHARS` to `MAX_LINES`, half from each end. */
const MAX_CHARS = 11_000;
const MAX_LINES = 60;

export default defineClaudeStyleHost<Payload, MessageRow>({
  name: "droid",
  displayName: "Factory Droid",
  tested: "0.215.0",
  programs: ["droid"],
  config: { directory: ".factory", environmentVariable: "FACTORY_HOME_OVERRIDE", variableSuffix: ".factory" },
  buildSetup(input) {
    const paths = ["hooks.json", "hooks/hooks.json", "settings.json"].map((name) => join(input.directory, name));
    const [hooks, legacyHooks, settings] = paths as [string, string, string];
    // The host reads only one of these, so creating hooks.json would disable the user's hooks in another.
    const path =
      [hooks, legacyHooks].find(fs.existsSync) ?? (/"hooks"\s*:/.test(readOptionalFile(settings)) ? settings : hooks);
    const at = path === settings ? ["hooks"] : [];
    return {
      files: [{ kind: "hooks", path, at, entries: buildHookGroups(input, { windowsShell: "cmd" }), comments: true }],
      siblings: paths.filter((file) => file !== path),
      warnings: findSettingWarnings([path], [...at, "hooksDisabled"].join("."), true),
    };
  },
  notes: ["Restart Droid: pith joins a session when it starts."],
  events: { ...LIFECYCLE_EVENTS, ...TOOL_EVENTS },
  tools: { shell: ["Execute"], edit: ["Edit", "Create", "ApplyPatch"] },
  editHabits: [
    "mixed-ends-become-commoner",
    "write-keeps-bom",
    "write-keeps-crlf",
    "write-adds-final-newline",
    "patch-keeps-missing-newline",
    "patch-ignores-end-marker",
    "patch-inserts-at-anchor",
  ],
  parseEdits: ({ file_path: path, old_str, new_str, change_all, content, input }) =>
    parseReplacement(path, old_str, new_str, change_all) ?? parseWrite(path, content) ?? parsePatch(input),
  // "ask" opens no prompt, and "allow" overrides the user's denylist.
  getPermissions: ({ permission_mode: mode }) => ({ decisions: ["deny"], autoAccepted: mode?.startsWith("auto") }),

  delivery: runInShell({
    limit: () => MAX_CHARS,
    shownUnaided: (chars, _exitCode, lines) =>
      chars > MAX_CHARS ? Math.min(MAX_CHARS, Math.round((chars * MAX_LINES) / Math.max(lines, 1))) : chars,
    // The startup file delegates only in the shell that runs the bare command.
    commandIn: (script) => script,
    getEffects: (type, { CLAUDE_ENV_FILE: envFile }, call) =>
      type === "session-start" && envFile ? getSessionEffects(envFile, call.binary) : [],
    shellSample: (command, { binary }) => ({
      script: `${buildDelegationScript({ binary, host: "droid", condition: ":", timestampFile: "." })}\n${command}`,
    }),
  }),

  transcripts: {
    directory: "sessions",
    glob: "**/*.jsonl",
    shellCalls: createToolBlockParser("Execute", (text) => {
      const [trailer, status] = text.match(/\n\n\[Process exited with code (\d+)\]$/) ?? [];
      if (!trailer) return undefined;
      const output = text.slice(0, -trailer.length).replace(/^Error: Command failed \(exit code: \d+\)\n/, "");
      const isCut = /^\[\.\.\. \d+ lines skipped \.\.\.\]$/m.test(output);
      return { output, exitCode: Number(status), shownChars: isCut ? output.length : undefined };
    }),
  },
});

/** The host reads only variables from `envFile`, and takes the text between their quotes literally. */
function getSessionEffects(envFile: string, binary: string): FileEffect[] {
  const script = buildStartupScript(binary);
  const startupFile = join(dirname(envFile), `pith-${Bun.hash(script).toString(36)}.sh`);
  const exported = readOptionalFile(envFile).matchAll(/^export BASH_ENV=(["']?)(.*)\1$/gm);
  const values = [process.env.PITH_USER_BASH_ENV, process.env.BASH_ENV, ...exported.map((match) => match[2])];
  const userValue = values.findLast((value) => value && !/\/pith-\w+\.sh$/.test(value));
  const userExport = userValue ? `export PITH_USER_BASH_ENV='${userValue}'\n` : "";
  return [
    { kind: "write", path: startupFile, content: script },
    { kind: "append-once", path: envFile, content: `${userExport}export BASH_ENV='${escapeBashEnv(startupFile)}'` },
  ];
}

/**
 * Every bash that the host starts reads this: first a supervisor, then its child, which runs the command. The supervisor
 * is identified by its script, since bash 3.2 reads this file before it binds `$0` and the positional parameters.
 */
function buildStartupScript(binary: string): string {
  const condition = `[ "\${PITH_SUPERVISED-}" = "$PPID" ]`;
  return `${buildDelegationScript({ binary, host: "droid", condition, timestampFile: '"$BASH_ENV"' })}
__pith_startup=$BASH_ENV
unset PITH_SUPERVISED
${buildRestoreVariableScript("BASH_ENV")}
${USER_STARTUP_SCRIPT}
if [[ -z \${__pith_passed-} && \${BASH_EXECUTION_STRING-} == *'watcher_pid=$!'*'"$command_shell" -c '* ]]; then
  export PITH_SUPERVISED=$$ PITH_USER_BASH_ENV=\${BASH_ENV-} BASH_ENV=$__pith_startup
fi
unset __pith_startup __pith_passed
`;
}
