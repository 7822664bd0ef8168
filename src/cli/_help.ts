import { type CommandDef, renderUsage } from "citty";
import { description, version } from "../../package.json";
import { isStdoutDevice } from "../system/io.ts";
import { formatBold, wrapText } from "../system/terminal.ts";
import { getSubCommands, pith, resolveValue } from "./_commands.ts";

/** A command that is not named here is listed under the last heading. */
const GROUPS: Record<string, string[]> = {
  "Set up": ["install", "doctor", "hosts", "config", "pause", "resume", "uninstall"],
  "See what it saves": ["stats", "discover"],
  "Shorten output yourself": ["wrap", "reduce"],
  "Read the saved originals": ["ls", "cat", "clear"],
  "Undo an agent's changes": ["turns"],
  "Extend it": ["verify", "plugin", "completions"],
  "For programs": [],
};
const NAME_COLUMN_WIDTH = 15;
const FOOTER =
  'Start with "pith install". "pith COMMAND --help" lists a command\'s options. PITH_RAW=1, in the environment or in front of a command, turns compaction off.';

export async function formatHelp(command: CommandDef, names: string[]): Promise<string> {
  if (command === pith) return formatOverview();
  const usage = await renderUsage(command, { meta: { name: names.slice(0, -1).join(" "), version } });
  // citty colours even a pipe, and knows NO_COLOR only as "1".
  const text = isStdoutDevice() && !process.env.NO_COLOR ? usage : Bun.stripANSI(usage);
  return text.replace(/ +$/gm, "").trimEnd().split("\n").map(wrapUsageLine).join("\n");
}

/** An option's description continues in its own column. */
function wrapUsageLine(line: string): string {
  const [, label = "", text = line] = /^( {2}.*?\S {4,})(\S.*)$/.exec(line) ?? [];
  return label + wrapText(text, Bun.stringWidth(label));
}

async function formatOverview(): Promise<string> {
  const commands = await getSubCommands(pith);
  const groupedNames = Object.values(GROUPS).flat();
  const otherNames = Object.keys(commands).filter((name) => !groupedNames.includes(name));
  const formatRow = async (name: string): Promise<string> => {
    const meta = await resolveValue((await resolveValue(commands[name] as CommandDef)).meta);
    return `  ${name}`.padEnd(NAME_COLUMN_WIDTH) + wrapText(meta?.description ?? "", NAME_COLUMN_WIDTH);
  };
  const groups = Object.entries(GROUPS).map(async ([heading, names]) =>
    [formatBold(heading), ...(await Promise.all((names.length > 0 ? names : otherNames).map(formatRow)))].join("\n"),
  );
  return [wrapText(`pith ${version}: ${description}`), ...(await Promise.all(groups)), wrapText(FOOTER)].join("\n\n");
}
