import { defineCommand } from "citty";
import compactSettings from "../compact/settings.ts";
import { loadSettings } from "../settings/load.ts";
import { evictOriginals } from "../store/evict.ts";
import { listOriginals } from "../store/list.ts";
import { parseCount } from "../system/flags.ts";
import { formatAge, formatTable } from "../system/terminal.ts";
import { formatArg, printJson, printLine } from "./_output.ts";

export default defineCommand({
  meta: { name: "ls", description: "List the saved originals, newest first" },
  args: {
    limit: { type: "string", valueHint: "N", default: "20", description: "How many to list" },
    format: formatArg,
  },
  run({ args }) {
    evictOriginals(loadSettings(compactSettings).values);
    const originals = listOriginals()
      .take(parseCount("limit", args.limit) ?? 0)
      .map(({ unwatched: _, ...original }) => original)
      .toArray();
    if (args.format === "json") return printJson(originals);
    if (originals.length === 0) return printLine("No saved originals. pith saves one whenever it shortens an output.");
    const rows = originals.map(({ id, time, bytes, exitCode, command }) => [
      id,
      formatAge(Date.now() - time),
      String(bytes),
      String(exitCode ?? ""),
      command.replace(/[\s\p{Cc}]+/gu, " ").slice(0, 80),
    ]);
    printLine(formatTable([["ID", "AGE", "BYTES", "EXIT", "COMMAND"], ...rows]));
  },
});
