// The in-shell route: the host's configuration points every shell at one startup file, for bash and for zsh.

import {
  buildDelegationScript,
  buildRestoreVariableScript,
  type EventType,
  EXECUTION_STRING,
  escapeBashEnv,
  type FileEffect,
  type HostEnvironment,
  join,
  quoteShell,
  type SetupContext,
  type SetupFile,
  SHELL_WORD_PATTERN,
  type StartupVariable,
  UnrecognizedFormatError,
  USER_STARTUP_SCRIPT,
  unquoteShell,
} from "pith";

/** The start of a script that restores the user's login environment before the command. */
const PREAMBLE = "__CODEX_SNAPSHOT_";
const STARTUP_VARIABLES: StartupVariable[] = ["BASH_ENV", "ZDOTDIR"];

/** Without pith, a top-level bash in the Linux network sandbox assumes that it is remote, and reads `~/.bashrc`, not BASH_ENV. */
const IS_ASSUMED_REMOTE = `[ "$SHLVL" = 1 ] && [ -n "\${CODEX_SANDBOX_NETWORK_DISABLED-}" ] && [ -d /proc/self ] && [ -n "\${BASH_VERSION-}" ] && ! shopt -q login_shell`;

export function extractCommand(script: string): string {
  if (!script.startsWith(PREAMBLE)) return script;
  const word = script.match(`\\nexec '[^']*' -c (${SHELL_WORD_PATTERN})$`)?.[1];
  if (!word) throw new UnrecognizedFormatError("the shell snapshot script does not end with `exec SHELL -c COMMAND`");
  return unquoteShell(word);
}

export function buildShellSample(
  command: string,
  { scriptsDir }: SetupContext,
): { script: string; env: Record<string, string> } {
  return {
    script: `${PREAMBLE}=\nexec 'bash' -c ${quoteShell(command)}`,
    env: { BASH_ENV: escapeBashEnv(join(scriptsDir, ".zshenv")), SHLVL: "1", CODEX_TOOL_CALL_ID: "sample" },
  };
}

export function buildShellFiles(context: SetupContext, configFile: string, configDirectory: string): SetupFile[] {
  const startupFile = join(context.scriptsDir, ".zshenv");
  const values = (userValues: Record<string, unknown>): Record<string, string> => ({
    BASH_ENV: escapeBashEnv(startupFile),
    ZDOTDIR: context.scriptsDir,
    // Without SHLVL, a sandboxed bash assumes that it is a remote shell and skips BASH_ENV.
    SHLVL: "1",
    ...Object.fromEntries(
      STARTUP_VARIABLES.flatMap((name) => (userValues[name] ? [[`PITH_USER_${name}`, userValues[name]]] : [])),
    ),
  });
  return [
    { kind: "own", path: startupFile, content: buildStartupScript(context, configDirectory) },
    { kind: "toml", path: configFile, table: ["shell_environment_policy", "set"], values },
  ];
}

/** The configured variables hide those that the host was launched with. Its hooks still see those, and record them. */
export function getLaunchEffects(type: EventType | undefined, session: string, configDirectory: string): FileEffect[] {
  if (!type?.startsWith("session-") || !/^[\w-]+$/.test(session)) return [];
  const path = getLaunchFile(configDirectory, session);
  return [
    type === "session-end"
      ? { kind: "remove", path }
      : { kind: "write", path, content: `${buildUserValuesScript(process.env)}\n__pith_level=${getHostShellLevel()}` },
  ];
}

/** Returns the host's SHLVL, or 0 if it has none. The hook's own shell has added 1. */
function getHostShellLevel(): number {
  const hookLevel = Number.parseInt(process.env.SHLVL ?? "", 10);
  return hookLevel > 0 ? hookLevel - 1 : 0;
}

function getLaunchFile(configDirectory: string, session: string): string {
  return join(configDirectory, "tmp/pith", session);
}

function buildStartupScript({ binary, env }: SetupContext, configDirectory: string): string {
  // A shell that a profile or a command starts has a higher SHLVL, or another parent.
  const hasHostAsParent =
    "[ ! -d /proc/self ] || { read -r __pith_parent </proc/$PPID/comm && [[ $__pith_parent == codex* ]]; }";
  // bash 3.2 reads this file before it binds the positional parameters, which `pith shell` would lose.
  const knowsArguments = `[[ \${BASH_VERSION-} != 3.* ]]`;
  const isHostShell = `[[ "${EXECUTION_STRING}" == ${PREAMBLE}* ]] || { ${knowsArguments} && { ${hasHostAsParent}; }; } 2>/dev/null`;
  const condition = `[ -n "\${CODEX_TOOL_CALL_ID-}" ] && [ "$SHLVL" = 2 ] && [ $# = 0 ] && { ${isHostShell}; }`;
  return `# Written by "pith install codex". The shells that Codex starts read it as BASH_ENV or as .zshenv.
__pith_launch=${quoteShell(getLaunchFile(configDirectory, ""))}/\${CODEX_SESSION_ID:-none}
${buildDelegationScript({ binary, host: "codex", condition, timestampFile: '"$__pith_launch"' })}
__pith_level=1
if [ -f "$__pith_launch" ]; then . "$__pith_launch"; else
${buildUserValuesScript(env)}
fi
SHLVL=$((SHLVL - 1 + __pith_level))
unset __pith_level __pith_launch __pith_parent __pith_passed
${STARTUP_VARIABLES.map(buildRestoreVariableScript).join("\n")}
if ${IS_ASSUMED_REMOTE}; then
  if [ -r ~/.bashrc ]; then . ~/.bashrc; fi
else
${USER_STARTUP_SCRIPT}
fi
`;
}

/** Values that were in the configuration before the install take precedence over `env`. */
function buildUserValuesScript(env: HostEnvironment["env"]): string {
  return STARTUP_VARIABLES.map((name) => {
    // Under a shell that reads neither variable they still name pith's file, which must not source itself.
    const value = env[name]?.includes("/pith/scripts/") ? env[`PITH_USER_${name}`] : env[name];
    return `[ -n "\${PITH_USER_${name}-}" ] || PITH_USER_${name}=${quoteShell(value ?? "")}`;
  }).join("\n");
}
