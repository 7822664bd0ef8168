import { basename } from "pathe";
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { isRawRequested } from "../compact/settings.ts";
import { getBinaryPath } from "../host/binary.ts";
import type { HookResult, Host, HostEvent } from "../host/contract/index.ts";
import { parseCommand } from "../source/command.ts";
import { isWordInList } from "../source/words.ts";
import { quoteShell } from "../system/quote.ts";

/** Far above what an agent types, and far below what the system allows for one argument. */
const MAX_COMMAND_CHARS = 16_000;

/** Words that act on the terminal's own shell although a program may have their name. Version managers are both. */
const STATEFUL_COMMANDS =
  "cd alias unalias bg fg jobs wait kill read umask ulimit hash command type fc getopts " +
  "conda mamba micromamba pyenv rbenv nodenv asdf mise fnm direnv module";

/** Anything else is a construct that can set a variable, define a function or start a job. */
const STATELESS_NODE_TYPES =
  "Script Statement AndOr Pipeline Command Redirected Redirect FileDescriptor Subshell Negation Time Assignment " +
  "HereDoc HereDocDelimiter HereDocBody HereString Word Literal Glob SingleQuoted DoubleQuoted BraceExpansion CompoundList";

/** The "rewrite" route: gives the proposed command wrapped in `pith wrap`, where a new shell would run it just the same. */
export async function handleEvent(event: HostEvent, host: Host): Promise<HookResult> {
  if (event.type !== "pre-tool" || !event.shell || host.compaction.route !== "rewrite" || isRawRequested()) return {};
  const { command } = event.shell;
  const shell = process.env.SHELL ?? "";
  // On Windows the payload does not say which of three shells will read the quoting.
  if (process.platform === "win32" || !isWordInList("bash zsh sh", basename(shell))) return {};
  if (command.length > MAX_COMMAND_CHARS) return {};

  const { verbatimReason, programs } = parseCommand(command);
  if (verbatimReason || programs.length === 0 || !isSelfContained(parse(command))) return {};
  return { command: [getBinaryPath(), "wrap", "--", shell, "-c", command].map(quoteShell).join(" ") };
}

/** Whether the command neither changes nor reads what only the terminal's shell knows: variables, aliases, functions, jobs. */
function isSelfContained(node: SyntaxNode): boolean {
  if (!isWordInList(STATELESS_NODE_TYPES, node.type)) return false;
  if (node.type === "Script" && node.errors?.length) return false;
  if (node.type === "Statement" && node.background) return false;
  if (node.type === "Command" && !isProgram(node.name?.value)) return false;
  let result = true;
  forEachChild(node, (child) => {
    result &&= isSelfContained(child);
  });
  return result;
}

/** What is not on PATH is a builtin such as `export` or `source`, or an alias or function. No name means an assignment. */
function isProgram(name: string | undefined): boolean {
  if (!name || isWordInList(STATEFUL_COMMANDS, name)) return false;
  return name.includes("/") || Bun.which(name) !== null;
}
