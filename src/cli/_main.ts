import { type CommandDef, runCommand } from "citty";
import { version } from "../../package.json";
import { getErrorCode, UserError } from "../system/errors.ts";
import { printWarning } from "../system/io.ts";
import { formatSuggestion } from "../system/suggest.ts";
import { getSubCommands, listOptions, pith, resolveValue } from "./_commands.ts";
import { formatHelp } from "./_help.ts";
import { printLine } from "./_output.ts";

export async function main(): Promise<void> {
  const rawArgs = process.argv.slice(2);
  try {
    if (["--version", "-v", "-V"].includes(rawArgs[0] ?? "")) return printLine(version);
    const asksForHelp =
      rawArgs.length === 0 || rawArgs[0] === "help" || rawArgs.some((arg) => /^(--help|-h)$/.test(arg));
    const resolved = await findCommand(rawArgs[0] === "help" ? rawArgs.slice(1) : rawArgs);
    if (asksForHelp) return printLine(await formatHelp(resolved.command, resolved.names));
    await checkOptions(resolved);
    await runCommand(pith, { rawArgs: [...resolved.names.slice(1), ...resolved.args] });
  } catch (error) {
    if (getErrorCode(error) === "EPIPE") return;
    // A system error names its cause and its file. Anything else is a bug, and keeps its stack trace.
    if (!(error instanceof UserError || (error instanceof Error && getErrorCode(error)))) throw error;
    printWarning(Bun.stripANSI(error.message));
    process.exitCode = 1;
  }
}

interface ResolvedCommand {
  command: CommandDef;
  /** From `pith` to the command's own name. */
  names: string[];
  args: string[];
}

async function findCommand(rawArgs: string[]): Promise<ResolvedCommand> {
  const resolved: ResolvedCommand = { command: pith, names: ["pith"], args: [...rawArgs] };
  for (;;) {
    const subCommands = await getSubCommands(resolved.command);
    const known = Object.keys(subCommands);
    // Options may come first, as in `turns --format json show`, where citty would drop them.
    const hasLeadingOptions = resolved.command !== pith && resolved.args[0]?.startsWith("-");
    const index = hasLeadingOptions ? resolved.args.findIndex((arg) => known.includes(arg)) : 0;
    const name = resolved.args[index];
    if (known.length === 0 || name === undefined || name.startsWith("-")) return resolved;
    if (!known.includes(name)) {
      throw new UserError(
        `unknown command "${name}".${formatSuggestion(name, known)} See ${resolved.names.join(" ")} --help.`,
      );
    }
    resolved.command = await resolveValue(subCommands[name] as CommandDef);
    resolved.names.push(name);
    resolved.args.splice(index, 1);
  }
}

/** citty ignores unknown options, and a mistyped `--dry-run` must not modify files. */
async function checkOptions({ command, names, args }: ResolvedCommand): Promise<void> {
  const fallback = await resolveValue(command.default);
  const effectiveCommand = fallback
    ? await resolveValue((await getSubCommands(command))[fallback] as CommandDef)
    : command;
  const options = await listOptions(effectiveCommand);
  for (let index = 0; index < args.length && args[index] !== "--"; index++) {
    const [name = "", value] = (args[index] as string).split("=");
    if (!/^-./.test(name)) continue;
    const option = options.get(name);
    if (!option) {
      throw new UserError(
        `unknown option ${name}.${formatSuggestion(name, [...options.keys()])} See ${names.join(" ")} --help.`,
      );
    }
    if (option.takesValue && value === undefined && ++index === args.length)
      throw new UserError(`${name} needs a value`);
  }
}
