import { type CommandDef, defineCommand } from "citty";
import { listHostNames } from "../host/load.ts";
import { UserError } from "../system/errors.ts";
import { getSubCommands, listOptions, pith, resolveValue } from "./_commands.ts";
import { printLine } from "./_output.ts";

/** By the words before the cursor, such as `pith turns`: what can come next. The longest come first. */
type Choices = [typed: string, words: string[]][];

const SCRIPTS: Record<string, (choices: Choices) => string> = {
  bash: (choices) => `_pith() {
  local words
  case "pith \${COMP_WORDS[*]:1:COMP_CWORD-1} " in
${formatShellCases(choices, (words) => `words='${words}'`)}
  esac
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _pith pith`,

  zsh: (choices) => `#compdef pith
_pith() {
  case "pith \${words[2,CURRENT-1]} " in
${formatShellCases(choices, (words) => `compadd -- ${words} || _files`)}
  esac
}
if [ "\${funcstack[1]}" = _pith ]; then _pith; else compdef _pith pith; fi`,

  fish: (choices) => `function __pith_words
  switch (string join ' ' -- pith (commandline -opc)[2..-1] '')
${choices.map(([typed, words]) => `    case '${typed} *'\n      printf '%s\\n' ${words.join(" ")}`).join("\n")}
  end
end
complete -c pith -a '(__pith_words)'`,

  powershell: (choices) => `Register-ArgumentCompleter -Native -CommandName pith -ScriptBlock {
  param($word, $ast, $cursor)
  $before = $ast.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor }
  $words = switch -Wildcard ("pith $before ") {
${choices.map(([typed, words]) => `    '${typed} *' { '${words.join("', '")}'; break }`).join("\n")}
  }
  $words | Where-Object { $_.StartsWith($word) }
}`,
};

export default defineCommand({
  meta: { name: "completions", description: "Print shell completions: source <(pith completions bash)" },
  args: { shell: { type: "positional", required: true, description: Object.keys(SCRIPTS).join(", ") } },
  async run({ args }) {
    const script = Object.hasOwn(SCRIPTS, args.shell) ? SCRIPTS[args.shell] : undefined;
    if (!script) throw new UserError(`no completions for "${args.shell}"; choose ${Object.keys(SCRIPTS).join(", ")}`);
    printLine(script(await collectChoices(pith, "pith")));
  },
});

async function collectChoices(command: CommandDef, typed: string): Promise<Choices> {
  const subCommands = Object.entries(await getSubCommands(command));
  const nestedChoices = await Promise.all(
    subCommands.map(async ([name, sub]) => collectChoices(await resolveValue(sub), `${typed} ${name}`)),
  );
  const args = await resolveValue(command.args ?? {});
  const words = [
    ...subCommands.map(([name]) => name),
    // A plugin's name is a file name, and goes into the script unquoted.
    ...("host" in args || "hosts" in args ? listHostNames().filter((name) => /^[\w-]+$/.test(name)) : []),
    ...("shell" in args ? Object.keys(SCRIPTS) : []),
    ...(await listOptions(command)).keys(),
  ];
  return [...nestedChoices.flat(), [typed, words]];
}

function formatShellCases(choices: Choices, formatAction: (words: string) => string): string {
  return choices.map(([typed, words]) => `    '${typed} '*) ${formatAction(words.join(" "))} ;;`).join("\n");
}
