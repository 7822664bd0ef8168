// The in-shell route. The host pastes its environment file into the script of every Bash call, after the permission check.

import {
  buildDelegationScript,
  EXECUTION_STRING,
  fs,
  join,
  quoteShell,
  readRecentRows,
  SHELL_WORD_PATTERN,
  UnrecognizedFormatError,
  unquoteShell,
} from "pith";

/** The host adds a `!` command to its prompt history at most this long before running it. */
const MAX_HISTORY_AGE_MS = 5000;

/**
 * In the sandbox, the script evaluates its prologue from `__CLAUDE_CC_A`, which the prologue stops exporting. The second
 * shell needs it too. A script that requires any other variable before its command, as `${NAME:?}`, is not delegated.
 */
const PROLOGUE_CONDITIONS = [
  `{ __pith_state="${EXECUTION_STRING}"; __pith_state=\${__pith_state%%"&& ev""al "*}; }`,
  `[[ \${__pith_state/"CC_A:""?"/} != *":""?}"* ]]`,
  `{ [ -z "\${__CLAUDE_CC_A-}" ] || export __CLAUDE_CC_A; }`,
];

/** The session's directory of environment files, which the host deletes. Its hooks and its shells both have these variables. */
const SESSION_DIRECTORY = `"\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/session-env/\${CLAUDE_CODE_SESSION_ID:-none}"`;
/** Exists once a shell of this host process has delegated a command. A sandboxed shell cannot create it. */
const DELEGATION_FLAG = `${SESSION_DIRECTORY}/"pith-\${CLAUDE_PID-}"`;
const SET_DELEGATION_FLAG = `{ [ ! -w ${SESSION_DIRECTORY} ] || true >>${DELEGATION_FLAG} || true; } 2>/dev/null`;

/** Returns `hookCommand` for the fallback hook, which then starts pith only while the in-shell route has not worked. */
export function skipAfterDelegation(hookCommand: string): string {
  return `[ -e ${DELEGATION_FLAG} ] || ${hookCommand}`;
}

/** Returns the code to append to the session's environment file. Without `envFile`, the code creates no flag file. */
export function buildEnvScript(binary: string, envFile?: string): string {
  // The empty quotes stop the pattern from matching itself.
  const isToolCall = `[[ "${EXECUTION_STRING}" == *"&& ev""al "*" && pwd -P >""| "* ]]`;
  // The file outlives the host's process, and would reactivate pith in a conversation resumed after an uninstall.
  const pid = process.env.CLAUDE_PID;
  const isSameProcess = pid ? [`[ "\${CLAUDE_PID-}" = ${quoteShell(pid)} ]`] : [];
  const conditions = [...isSameProcess, isToolCall, ...PROLOGUE_CONDITIONS, ...(envFile ? [SET_DELEGATION_FLAG] : [])];
  return buildDelegationScript({
    binary,
    host: "claude-code",
    condition: conditions.join(" && "),
    // A sample's directory is new, so it serves as the timestamp file.
    timestampFile: quoteShell(envFile ?? "."),
    rereadFiles: "*/shell-snapshots/*",
  });
}

/** Returns the Bash tool's command within the host's `script`. */
export function extractCommand(script: string, configDirectory: string): string | undefined {
  const word = script.match(`&& eval (${SHELL_WORD_PATTERN})(?: \\\\?< /dev/null)? && pwd -P >\\| [^\\n]+$`)?.[1];
  if (!word)
    throw new UnrecognizedFormatError("the Bash tool's script does not end in the known eval and pwd commands");
  const command = unquoteShell(word);
  // The host queries the shell through the same kind of script, and parses the output.
  if (command.startsWith("\\builtin ")) return undefined;
  return isBashToolCall(command, configDirectory) ? command : undefined;
}

/** The Monitor tool and the user's `!` commands use the same kind of script, and their output must stay unchanged. */
function isBashToolCall(command: string, configDirectory: string): boolean {
  const session = process.env.CLAUDE_CODE_SESSION_ID;
  if (!session) return true;
  // The Bash tool captures into a file. Monitor reads its events from a socket.
  if (!fs.fstatSync(1).isFile()) return false;
  const history = join(configDirectory, "history.jsonl");
  if (Date.now() - (fs.statSync(history, { throwIfNoEntry: false })?.mtimeMs ?? 0) > MAX_HISTORY_AGE_MS) return true;
  const latestPrompt = readRecentRows<{ display: string }>(history, session).at(-1)?.display;
  return !(latestPrompt?.startsWith("!") && latestPrompt.slice(1).trim() === command.trim());
}
