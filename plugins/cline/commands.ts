// Runs inside Cline.

export const SHELL = "run_commands";

/** Returns the command lines in any of the input shapes that `run_commands` accepts. */
export function listCommands(input: unknown): string[] {
  if (typeof input === "string") return [input];
  if (Array.isArray(input)) return input.flatMap(listCommands);
  const { commands, command, cmd, args } = (input ?? {}) as Record<string, unknown>;
  if (commands !== undefined) return listCommands(commands);
  const words = Array.isArray(args) ? args.map((argument) => JSON.stringify(argument)) : [];
  return [[command ?? cmd, ...words].join(" ")];
}
