import { formatPlural, formatTable, sanitizeText } from "../system/terminal.ts";
import { isStored } from "../turns/changes.ts";
import { listCaveats, type TurnReport } from "../turns/describe.ts";
import { SET_APART_REASON } from "../turns/undo.ts";
import type { PathReason, UndoPlan } from "../turns/undo-plan.ts";
import { formatRawPath } from "../turns/work-tree.ts";

export interface PlanReport {
  turn: TurnReport;
  restore: string[];
  /** The paths of `restore` that keep their later changes. */
  merge: string[];
  remove: string[];
  left: PathReason[];
  conflicts: PathReason[];
}

const MAX_ROWS = 40;

export function formatTurnList(reports: TurnReport[]): string {
  const rows = reports.map((report) => {
    const { number, host, conversation, time, durationMs, files, tokens } = report;
    const labels = [
      ...(report.undone ? ["undone"] : []),
      ...listCaveats(report).map(([label]) => label),
      ...(report.commits.length > 0 ? [formatPlural(report.commits.length, "commit")] : []),
    ].map((label) => `[${label}] `);
    return [
      String(number),
      host,
      // Some hosts' ids begin with the time, so the end tells them apart.
      sanitizeText(conversation).slice(-8),
      formatLocalTime(time),
      durationMs === undefined ? "-" : formatDuration(durationMs),
      String(files.length),
      tokens ? `${tokens.input}/${tokens.output}` : "-",
      labels.join("") + [...getTurnTitle(report)].slice(0, 60).join(""),
    ];
  });
  return formatTable([["TURN", "HOST", "CONVERSATION", "TIME", "TOOK", "FILES", "TOKENS IN/OUT", "PROMPT"], ...rows]);
}

/** Everything about a turn that its diff does not say. */
export function formatTurnHeader(report: TurnReport): string {
  const notes = report.files.flatMap(({ path, change, mode, notStored }) => {
    if (notStored) return `${path}: ${change}, but not stored: ${notStored}`;
    return mode ? `${path}: mode ${mode}` : [];
  });
  const setApart = report.setApart.map((path) => `${path}: set apart: ${SET_APART_REASON}`);
  return [...formatIntro(report), ...notes, ...setApart].join("\n");
}

export function describePlan(turn: TurnReport, { steps, left, conflicts }: UndoPlan): PlanReport {
  const formatEntry = (entry: PathReason): PathReason => ({ ...entry, path: formatRawPath(entry.path) });
  return {
    turn,
    restore: steps.filter(({ before }) => isStored(before)).map(({ path }) => formatRawPath(path)),
    merge: steps.filter(({ before, isMerge }) => isMerge && isStored(before)).map(({ path }) => formatRawPath(path)),
    remove: steps.filter(({ before }) => !isStored(before)).map(({ path }) => formatRawPath(path)),
    left: left.map(formatEntry),
    conflicts: conflicts.map(formatEntry),
  };
}

export function formatPlan({ turn, restore, merge, remove, left, conflicts }: PlanReport): string {
  const mergedPaths = new Set(merge);
  const groups =
    conflicts.length > 0
      ? [
          conflicts.map(
            ({ path, reason, turns }) => `${path} ${reason}${turns ? ` (${formatTurnNumbers(turns)})` : ""}`,
          ),
        ]
      : [
          restore.map((path) => `${mergedPaths.has(path) ? "merge  " : "restore"}  ${path}`),
          remove.map((path) => `remove   ${path}`),
          left.map(({ path, reason }) => `leave    ${path} (${reason})`),
        ];
  return [...formatIntro(turn), ...groups.flatMap(indentRows)].join("\n");
}

export function formatTurnNumbers(numbers: number[]): string {
  return `${numbers.length === 1 ? "turn" : "turns"} ${numbers.join(", ")}`;
}

export function formatSkipped(skipped: PathReason[]): string {
  const rows = indentRows(skipped.map(({ path, reason }) => `${path} (${reason})`));
  return ["Not stored, so undo leaves them alone:", ...rows].join("\n");
}

function formatIntro(report: TurnReport): string[] {
  const { number, host, time, files } = report;
  const title = getTurnTitle(report);
  return [
    `Turn ${number}, ${host}, ${formatLocalTime(time)}, ${formatPlural(files.length, "file")}${title && `: ${title}`}`,
    ...listCaveats(report).map(([, sentence]) => sentence),
    ...report.commits.map(({ id, subject }) => `Commit ${id.slice(0, 10)} ${subject}`),
  ];
}

function getTurnTitle({ prompt, undoes, action }: TurnReport): string {
  if (action === "rewind") return `rewind to before turn ${undoes}`;
  if (action === "redo") return `redo (undo of turn ${undoes})`;
  return action ? `undo of turn ${undoes}` : (prompt ?? "");
}

function indentRows(rows: string[]): string[] {
  const rest = rows.length > MAX_ROWS ? [`… and ${rows.length - MAX_ROWS} more, which --format json lists`] : [];
  return [...rows.slice(0, MAX_ROWS), ...rest].map((row) => `  ${row}`);
}

function formatLocalTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
