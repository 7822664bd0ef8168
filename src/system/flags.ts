import { UserError } from "./errors.ts";

/** In citty's format, so that one table serves both this parser and `--help`. */
type Flag = { type: "boolean" | "string" } | { type: "enum"; options: readonly string[] };

export type FlagValues<Flags extends Record<string, Flag>> = {
  [Name in keyof Flags]?: Flags[Name]["type"] extends "boolean" ? boolean : string;
};

/** Parses long flags for the commands that cannot afford to load citty. `leading` stops at the first operand. */
export function parseFlags<Flags extends Record<string, Flag>>(
  args: string[],
  definitions: Flags,
  position: "leading" | "anywhere",
): { flags: FlagValues<Flags>; rest: string[] } {
  const flags: Record<string, string | boolean> = {};
  const rest: string[] = [];
  const queue = [...args];
  for (let arg = queue.shift(); arg !== undefined && arg !== "--"; arg = queue.shift()) {
    if (!arg.startsWith("-") || arg === "-") {
      rest.push(arg);
      if (position === "leading") break;
      continue;
    }
    const [text = "", ...inline] = arg.split("=");
    const name = text.slice(2);
    const flag = text.startsWith("--") && Object.hasOwn(definitions, name) ? definitions[name] : undefined;
    if (!flag)
      throw new UserError(`unknown option ${text}; the options are --${Object.keys(definitions).join(", --")}`);
    if (flag.type === "boolean") {
      if (inline.length > 0) throw new UserError(`${text} takes no value`);
      flags[name] = true;
      continue;
    }
    const value = inline.length > 0 ? inline.join("=") : queue.shift();
    if (value === undefined || value === "--") throw new UserError(`${text} needs a value`);
    if (flag.type === "enum" && !flag.options.includes(value)) {
      throw new UserError(`${text} must be ${flag.options.join(" or ")}`);
    }
    flags[name] = value;
  }
  return { flags: flags as FlagValues<Flags>, rest: [...rest, ...queue] };
}

export function parseCount(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d{1,15}$/.test(text)) throw new UserError(`--${name} must be a whole number, not "${text}"`);
  return Number(text);
}
