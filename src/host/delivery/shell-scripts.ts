// Shell code of the in-shell route, valid in both bash and zsh. It starts `pith shell`.

import { quoteShell } from "../../system/quote.ts";

/** The `-c` script that the shell was started on. */
export const EXECUTION_STRING = `\${BASH_EXECUTION_STRING-}\${ZSH_EXECUTION_STRING-}`;

/** Prints commands that restore the state, other than the environment, which a profile left in bash. */
const BASH_STATE =
  "echo shopt -s extglob; declare -f; alias -p; trap -p; for __pith in $(compgen -v); do case $__pith in " +
  "(BASH*|EPOCH*|*RANDOM|SECONDS|LINENO|PPID|UID|EUID|GROUPS|SHELLOPTS|SHLVL|FUNCNAME|DIRSTACK|PIPESTATUS|HISTCMD|_|__pith*) ;; " +
  '(*) declare -p "$__pith" ;; esac; done; shopt -p; set +o';

/** Likewise for zsh, without the functions that come from a file that matches `$__pith_reread`. */
const ZSH_STATE =
  "unsetopt kshoptionprint; print 'setopt rcs' $(setopt); emulate -R zsh; zmodload -L; hash -dL; typeset -p path fpath cdpath; " +
  `for __pith in \${(k)parameters}; do case $__pith:$parameters[$__pith] in (__pith*|ZSH_*|*:*(special|readonly|undefined)*) ;; ` +
  "(*) typeset -p -- $__pith ;; esac; done; " +
  `for __pith in \${(k)functions}; do [[ $functions_source[$__pith] == $~__pith_reread ]] || functions -- $__pith; done`;

/** Linux refuses a variable of 128 KB, and this many characters are fewer bytes in any encoding. */
const MAX_UNTESTED_STATE_CHARS = 30_000;
const MAX_STARTUP_STATE_CHARS = 100_000;

export interface DelegationOptions {
  binary: string;
  host: string;
  /** A shell condition that holds only in the shell that the host started for a tool call. */
  condition: string;
  /** A shell word for a file that pith wrote in this session. A binary older than that file is known to run. */
  timestampFile: string;
  /**
   * Set if the code runs after the user's BASH_ENV or .zshenv, which the new shell must then skip: a pattern for the
   * files that the host's script sources itself.
   */
  rereadFiles?: string;
}

/**
 * Returns code that replaces the shell with `pith shell`, which runs the same script in a new shell. That shell skips
 * this code, as does any shell in which pith cannot run.
 */
export function buildDelegationScript(options: DelegationOptions): string {
  const { binary, host, condition, timestampFile, rereadFiles } = options;
  const pith = quoteShell(binary);
  // Before any of pith runs, Bun obeys its two variables, and exits if the working directory has been deleted.
  const isEligible = `[ -z "\${__pith_passed-}\${BUN_OPTIONS-}\${BUN_BE_BUN-}" ] && [ -n "${EXECUTION_STRING}" ] && [ ! -t 1 ] && [ "$PWD" -ef . ] && [[ $PWD == /* ]]`;
  const isUnchanged = `[ ${pith} -ot ${timestampFile} ] && [ -s ${pith} ]`;
  const startsCommands = `[ "$({ PITH_RAW=1 ${pith} shell - /bin/sh 'echo ready' </dev/null; } 2>/dev/null)" = ready ]`;
  // All on one line, since a shell counts these lines in the command's error messages.
  return [
    `if [ -n "\${PITH_INSIDE-}" ]; then { eval "$PITH_INSIDE"; } 2>/dev/null; __pith_passed=1;`,
    `elif ${isEligible} && [ -x ${pith} ] && { ${condition}; }; then`,
    `__pith_shell=("\${ZSH_ARGZERO:-$0}") __pith_state=:;`,
    `if [ -n "\${ZSH_VERSION-}" ]; then if [[ -o login ]]; then __pith_shell+=(-l); fi;`,
    // bash has read the profile by now, and must not read it twice.
    "elif shopt -q login_shell; then",
    `__pith_shell+=(--noprofile -l); __pith_state=$(eval ${quoteShell(BASH_STATE)} 2>/dev/null); fi;`,
    ...(rereadFiles ? [buildStartupStateScript(rereadFiles)] : []),
    `export PITH_INSIDE="$__pith_state";`,
    // A failed exec ends the shell, so a changed binary or a possibly oversized state is tested first.
    `if { ${isUnchanged} && [ "\${#__pith_state}" -le ${MAX_UNTESTED_STATE_CHARS} ]; } || ${startsCommands}; then`,
    ...(rereadFiles ? [`if [ -n "\${__pith_skips_env-}" ]; then unset BASH_ENV; fi;`] : []),
    `exec ${pith} shell ${quoteShell(host)} "\${__pith_shell[@]}" "${EXECUTION_STRING}" 2>&1; fi;`,
    "fi; unset PITH_INSIDE __pith_shell __pith_state __pith_skips_env",
  ].join(" ");
}

/**
 * Returns code that saves what the user's start-up file defined, so that the new shell need not read it again. If that
 * is too large for a variable, the new shell does read it.
 */
function buildStartupStateScript(rereadFiles: string): string {
  const buildSizeGuard = (then: string): string =>
    `if [ "\${#__pith_state}" -le ${MAX_STARTUP_STATE_CHARS} ]; then ${then}; else __pith_state=:; fi;`;
  const bashState = quoteShell(`declare -p BASH_ENV; ${BASH_STATE}`);
  return [
    `if [ -n "\${ZSH_VERSION-}" ]; then`,
    `if [[ ! -o login ]] && { [ -r ~/.zshenv ] || [ -r "\${ZDOTDIR-}/.zshenv" ]; }; then`,
    `__pith_state=$(__pith_reread=${quoteShell(rereadFiles)}; eval ${quoteShell(ZSH_STATE)} 2>/dev/null);`,
    `${buildSizeGuard("__pith_shell+=(-f)")} fi;`,
    `elif [ -n "\${BASH_ENV-}" ] && ! shopt -q login_shell; then __pith_state=$(eval ${bashState} 2>/dev/null);`,
    `${buildSizeGuard("__pith_skips_env=1")} fi;`,
  ].join(" ");
}

/** The variables through which a shell can be given a start-up file. */
export type StartupVariable = "BASH_ENV" | "ZDOTDIR";

/** Returns code that restores the user's value of `name` from `PITH_USER_<name>`, or unsets it. */
export function buildRestoreVariableScript(name: StartupVariable): string {
  const savedName = `PITH_USER_${name}`;
  return `if [ -n "\${${savedName}-}" ]; then export ${name}="$${savedName}"; else unset ${name}; fi; unset ${savedName}`;
}

/** Runs the user's startup file, which pith's replaced. Its variable must be restored first. */
export const USER_STARTUP_SCRIPT = `if [ -n "\${ZSH_VERSION-}" ]; then __pith_file=\${ZDOTDIR:-$HOME}/.zshenv; else
  __pith_file=\${BASH_ENV-}
  case $__pith_file in *[\\$\\\`]*) eval "__pith_file=\\"$__pith_file\\"" ;; esac
  case $__pith_file in \\~/*) __pith_file=$HOME\${__pith_file#?} ;; */*) ;; *) __pith_file=./$__pith_file ;; esac
fi
if [ -r "$__pith_file" ] && [ ! -d "$__pith_file" ]; then . "$__pith_file"; fi
unset __pith_file`;

/** Escapes `path` for BASH_ENV, whose value bash expands. */
export function escapeBashEnv(path: string): string {
  return path.replace(/[$`\\]/g, "\\$&");
}

/** The source of a pattern for one shell word, quoted in any way. */
export const SHELL_WORD_PATTERN = String.raw`(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\s'"\\])+`;

/** Returns the text of a shell word that has quotes but no expansions. */
export function unquoteShell(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs,
    (_, single, double, escaped) => single ?? escaped ?? double.replace(/\\([$`"\\])/g, "$1"),
  );
}
