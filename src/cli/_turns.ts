import { parseCount } from "../system/flags.ts";
import { printWarning, STDERR, STDIN, STDOUT, writeAll } from "../system/io.ts";
import { formatPlural } from "../system/terminal.ts";
import { listOwnChanges, listTurnChanges } from "../turns/changes.ts";
import { describeTurn, type TurnReport } from "../turns/describe.ts";
import { diagnoseMissedEvents } from "../turns/doctor.ts";
import { findTurn, type History, withHistory } from "../turns/history.ts";
import { disableStore, enableStore, removeStore } from "../turns/lifecycle.ts";
import { buildPatch } from "../turns/patch.ts";
import { hasState, isEnabled, type Store } from "../turns/store.ts";
import { formatRawPath, isWithinPaths, type RawPath } from "../turns/work-tree.ts";
import { printJson, printLine } from "./_output.ts";
import { type Args, confirmAction, isatty, openStore } from "./_turns-args.ts";
import { formatSkipped, formatTurnHeader, formatTurnList } from "./_turns-text.ts";

export async function listTurns(args: Args): Promise<void> {
  const { store, settings } = openStore(args);
  const limit = parseCount("limit", args.limit) ?? 0;
  const reports = hasState(store)
    ? await withHistory(store, settings, (history) => describeLatest(store, history, limit))
    : [];
  for (const { message } of isEnabled(store) ? diagnoseMissedEvents(store) : []) printWarning(message);
  if (args.format === "json") return printJson(reports);
  if (reports.length > 0) printLine(formatTurnList(reports));
  if (!isEnabled(store)) printLine(`Turns are off in ${store.root}. \`pith turns on\` starts recording.`);
  else if (reports.length === 0 && limit > 0)
    printLine("No turns yet. A host sends them after `pith install <host> --with turns`.");
}

export async function logTurns(args: Args): Promise<void> {
  const { store, settings, paths } = openStore(args, "paths");
  const limit = parseCount("limit", args.limit) ?? 0;
  const reports = await withHistory(store, settings, (history) => describeLatest(store, history, limit, paths));
  if (args.format === "json") return printJson(reports);
  if (reports.length > 0) printLine(formatTurnList(reports));
  else if (limit > 0) printLine(`No recorded turn changed ${args._.join(", ")}.`);
}

/** Returns the last `limit` turns, oldest first. With `paths`, only the turns that changed one of them count. */
function describeLatest(store: Store, { turns }: History, limit: number, paths?: RawPath[]): Promise<TurnReport[]> {
  const latest = turns
    .toReversed()
    .values()
    .filter((turn) => !paths || listOwnChanges(store, [turn]).some(({ path }) => isWithinPaths(path, paths)))
    .take(limit);
  return Promise.all(
    [...latest].reverse().map((turn) => describeTurn(store, turn, listTurnChanges(store, turn), turns)),
  );
}

export async function enableTurns(args: Args): Promise<void> {
  const { store, settings } = openStore(args);
  const snapshot = await enableStore(store, settings, showProgress);
  const skipped = snapshot.skipped.map(([path, reason]) => ({ path: formatRawPath(path), reason }));
  if (args.format === "json") return printJson({ root: store.root, store: store.directory, skipped });
  printLine(`Turns are on in ${store.root}, for each host that was installed \`--with turns\`.`);
  if (skipped.length > 0) printLine(formatSkipped(skipped));
}

export async function disableTurns(args: Args): Promise<void> {
  const { store, settings } = openStore(args);
  const problem = await disableStore(store, settings);
  if (problem) printWarning(problem);
  printLine(
    `Turns are off in ${store.root}.${hasState(store) ? " `pith turns clear` removes what was recorded." : ""}`,
  );
}

export async function clearTurns(args: Args): Promise<void> {
  const { store, settings } = openStore(args);
  if (!args.yes && isatty(STDIN) && !confirmAction(`Remove every turn recorded in ${store.root}?`)) return;
  const wasOn = isEnabled(store);
  await removeStore(store);
  printLine(`Removed the turns of ${store.root}.`);
  if (!wasOn) return;
  await enableStore(store, settings, showProgress);
  printLine("Recording goes on from a new snapshot. `pith turns off` before `clear` leaves nothing.");
}

export async function showTurn(args: Args, rawArgs: string[]): Promise<void> {
  const { store, settings, number, paths } = openStore(args, "turn", rawArgs);
  const isTerminal = args.format !== "json" && isatty(STDOUT);
  const { report, patch } = await withHistory(store, settings, async ({ turns }) => {
    const turn = findTurn(turns, number ?? turns.at(-1)?.number);
    const changes = listTurnChanges(store, turn).filter(({ path }) => isWithinPaths(path, paths));
    const hiddenPaths = new Set(args.all ? [] : turn.setApart);
    const flags = [args.stat ? "--stat" : "--patch", isTerminal && !process.env.NO_COLOR ? "--color" : "--no-color"];
    const patch = buildPatch(
      store,
      changes.filter(({ path }) => !hiddenPaths.has(path)),
      flags,
    );
    return { report: await describeTurn(store, turn, changes, turns), patch };
  });
  if (args.format === "json") return printJson({ ...report, diff: patch.toString() });
  printLine(`${formatTurnHeader(report)}\n`);
  // A file's own control characters must not drive the terminal.
  writeAll(STDOUT, isTerminal ? patch.toString().replace(/(?![\t\n\r]|.\[[\d;]*m)\p{Cc}/gu, "\uFFFD") : patch);
}

function showProgress(stored: number, total: number): void {
  const end = isatty(STDERR) && stored < total ? "\r" : "\n";
  writeAll(STDERR, `Taking a snapshot: ${stored} of ${formatPlural(total, "file")}${end}`);
}
