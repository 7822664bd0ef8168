import { hasOutputKind } from "../../source/command.ts";
import { splitIntoGroups } from "../../system/collections.ts";
import { createMergedLine, createNote, type Line, replaceRuns } from "../document.ts";
import type { Pass } from "../pass.ts";

/** A row of `ls -l`: the mode, the link count and owners, the size, the date and the name. */
const ENTRY =
  /^([-dl][-rwxsStT]{9}[.+@]?) +(\d+ +\S+ +\S+) +([\d.,]+[BKMGT]?) +(\S+ +\S+ +(?:\d\d:\d\d|\d{4})|\d{4}-\d\d-\d\d \d\d:\d\d) (.+)$/;
const MIN_ENTRY_COUNT = 8;

interface Entry {
  line: Line;
  mode: string;
  owners: string;
  size: string;
  date: string;
  name: string;
}

/** States once the owners and the date that most rows of `ls -l` share. Each file keeps its own row. */
export default {
  name: "shorten-long-listing",
  lossless: true,
  appliesTo: (_, { command }) => hasOutputKind(command, "listing"),
  run(document) {
    replaceRuns(document, parseEntry, (entries, run) => {
      const [usualOwners, usualDate] = [findMajority(entries, "owners"), findMajority(entries, "date")];
      if (entries.length < MIN_ENTRY_COUNT || !usualOwners) return undefined;
      const rows = entries.map(({ line, mode, owners, size, date, name }) => {
        const cells = [mode, owners === usualOwners ? "" : owners, size, date === usualDate ? "" : date, name];
        return createMergedLine(cells.filter(Boolean).join(" "), [line], { role: "table-row" });
      });
      const defaults = [usualOwners, usualDate].filter(Boolean).join(", ");
      return [createNote(`[pith: unless a row differs: ${defaults}]`, run), ...rows];
    });
  },
} satisfies Pass;

function parseEntry(line: Line): Entry | undefined {
  const [, mode, owners = "", size = "", date = "", name = ""] = ENTRY.exec(line.text) ?? [];
  return mode
    ? { line, mode, owners: owners.replace(/ +/g, " "), size, date: date.replace(/ +/g, " "), name }
    : undefined;
}

function findMajority(entries: readonly Entry[], field: "owners" | "date"): string | undefined {
  return splitIntoGroups(entries, (entry) => entry[field]).find((group) => group.length > entries.length / 2)?.[0]?.[
    field
  ];
}
