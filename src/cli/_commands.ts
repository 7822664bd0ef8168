import { type ArgsDef, type CommandDef, defineCommand, type Resolvable } from "citty";
import { description, version } from "../../package.json";

// Each file here is the command of its name. Shared code begins with an underscore.
const COMMANDS = import.meta.glob<{ default: CommandDef }>(["./*.ts", "!./_*.ts"]);

export const pith: CommandDef = defineCommand({
  meta: { name: "pith", version, description },
  subCommands: Object.fromEntries(
    Object.entries(COMMANDS).map(([path, load]) => [path.slice(2, -3), async () => (await load()).default]),
  ),
});

/** citty lets any part of a command be a value, a promise or a function. */
export async function resolveValue<Value>(part: Resolvable<Value>): Promise<Value> {
  return typeof part === "function" ? (part as () => Value)() : part;
}

export async function getSubCommands(command: CommandDef): Promise<Record<string, Resolvable<CommandDef>>> {
  return resolveValue(command.subCommands ?? {});
}

/** Every spelling of a command's options, with whether it takes a value. */
export async function listOptions(command: CommandDef): Promise<Map<string, { takesValue: boolean }>> {
  const options = new Map([["--help", { takesValue: false }]]);
  for (const [name, arg] of Object.entries<ArgsDef[string]>(await resolveValue(command.args ?? {}))) {
    if (arg.type === "positional") continue;
    const aliases = "alias" in arg ? [arg.alias ?? []].flat() : [];
    const spellings = [name, ...aliases, ...(arg.default === true ? [`no-${name}`] : [])];
    for (const spelling of spellings) {
      options.set(`${spelling.length === 1 ? "-" : "--"}${spelling}`, { takesValue: arg.type !== "boolean" });
    }
  }
  return options;
}
