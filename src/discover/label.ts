import { basename } from "pathe";
import type { Command } from "../source/command.ts";
import { getKnownProgramName } from "../stats/programs.ts";

/** Any other argument could be a secret, so it is never shown. */
const SUBCOMMANDS = new Set(
  (
    "add api apply audit bench blame branch build check clippy clone commit compile compose deploy describe diff doc " +
    "exec fetch fmt format generate get init inspect install issue lint list log logs ls merge migrate outdated " +
    "package plan pr ps publish pull push rebase run show start status sync test tree typecheck update upgrade " +
    "verify vet view"
  ).split(" "),
);

/** A command's program, and its subcommands where both are well known: `npm run build`, `deploy.sh`. */
export function getCommandLabel({ argv: [path = "", ...args] }: Command): string {
  const name = basename(path);
  if (!getKnownProgramName(name)) return isPlausibleProgramName(name) ? name : "(other)";
  const leading = args.slice(0, 2);
  const end = leading.findIndex((word) => !SUBCOMMANDS.has(word));
  return [name, ...(end < 0 ? leading : leading.slice(0, end))].join(" ");
}

/** Not a variable, a pasted key or a stray piece of a script. */
function isPlausibleProgramName(name: string): boolean {
  return /^[a-z][a-z_.+-]{0,29}[\d.]{0,4}(?:\.[a-z]{1,4})?$/.test(name);
}
