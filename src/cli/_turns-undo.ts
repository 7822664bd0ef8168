import { UserError } from "../system/errors.ts";
import { STDIN } from "../system/io.ts";
import { formatPlural } from "../system/terminal.ts";
import { listTurnChanges } from "../turns/changes.ts";
import { describeTurn } from "../turns/describe.ts";
import { findTurn, type History, withHistory } from "../turns/history.ts";
import {
  executeUndo,
  findDefaultRedo,
  findDefaultUndo,
  listUndoCandidates,
  type PreparedUndo,
  prepareUndo,
  type UndoRequest,
} from "../turns/undo.ts";
import { getUndoAction } from "../turns/undo-history.ts";
import { printJson, printLine } from "./_output.ts";
import { type Args, type CommandContext, confirmAction, isatty, openStore } from "./_turns-args.ts";
import { describePlan, formatPlan, formatTurnNumbers } from "./_turns-text.ts";

export function undoTurn(args: Args, rawArgs: string[]): Promise<void> {
  const context = openStore(args, "turn", rawArgs);
  const scope = { paths: context.paths, all: args.all };
  return runUndo(args, context, (history) =>
    context.number === undefined
      ? findDefaultUndo(context.store, history, scope)
      : { turn: findTurn(history.turns, context.number), scope },
  );
}

export function redoTurn(args: Args): Promise<void> {
  return runUndo(args, openStore(args), findDefaultRedo);
}

export function rewindTurns(args: Args, rawArgs: string[]): Promise<void> {
  const context = openStore(args, "turn", rawArgs);
  if (context.number === undefined) throw new UserError("rewind needs a turn's number; `pith turns` lists them");
  const scope = { isRewind: true, paths: context.paths, all: args.all };
  return runUndo(args, context, ({ turns }) => ({ turn: findTurn(turns, context.number), scope }), true);
}

async function runUndo(
  args: Args,
  { store, settings }: CommandContext,
  selectRequest: (history: History) => UndoRequest,
  needsSnapshot = false,
): Promise<void> {
  const prepare = async (history: History) => {
    const { turns } = history;
    const undo = prepareUndo(store, history, selectRequest(history));
    const report = describePlan(
      await describeTurn(store, undo.turn, listTurnChanges(store, undo.turn), turns),
      undo.plan,
    );
    const isEmptyPlan = undo.plan.steps.length === 0 && !undo.isResuming;
    const earlierTurn = isEmptyPlan
      ? listUndoCandidates(store, turns, {}).find(({ number }) => number < undo.turn.number)
      : undefined;
    return { undo, report, isEmptyPlan, earlierTurn, wording: getWording(undo, history) };
  };
  const { undo, report, isEmptyPlan, earlierTurn, wording } = await withHistory(
    store,
    settings,
    prepare,
    needsSnapshot,
  );
  const { turn, scope, plan } = undo;
  const isJson = args.format === "json";
  const printText = (text: string): void => (isJson ? undefined : printLine(text));
  if (scope.isRewind) printText(`Rewinding ${formatPlural(undo.targets.length, "turn")}, starting with:`);
  printText(formatPlan(report));
  if (isJson && (args["dry-run"] || isEmptyPlan || plan.conflicts.length > 0)) printJson(report);
  if (plan.conflicts.length > 0) {
    printText(formatConflictHint(undo));
    throw new UserError(`turn ${turn.number} cannot be undone; nothing was changed`);
  }
  if (!scope.paths && plan.left.some(({ isPrecaution }) => isPrecaution))
    printText(
      `\`pith turns ${scope.isRewind ? "rewind" : "undo"} ${turn.number} --all\` includes the stored paths that are left.`,
    );
  if (isEmptyPlan) printText("There is nothing to undo.");
  if (earlierTurn) printText(`\`pith turns undo ${earlierTurn.number}\` undoes the turn before.`);
  if (isEmptyPlan || args["dry-run"]) return;
  if (!args.yes && (isJson || !isatty(STDIN))) throw new UserError("nothing was changed; pass --yes to undo it");
  if (!args.yes && !confirmAction(wording.question)) return;

  // The lock was not held while the user read the plan.
  const execute = (history: History): Promise<number> => {
    const current = prepareUndo(store, history, { turn: findTurn(history.turns, turn.number), scope });
    if (!Bun.deepEquals(current.plan, plan)) throw new UserError("the files changed meanwhile; nothing was undone");
    return executeUndo(store, history.state, current, settings);
  };
  const recordedAs = await withHistory(store, settings, execute, needsSnapshot);
  if (isJson) printJson({ ...report, recordedAs });
  else printLine(undo.isResuming ? `Finished the undo of turn ${turn.number}.` : wording.result);
}

function getWording({ turn, scope, plan }: PreparedUndo, { turns }: History): { question: string; result: string } {
  const files = formatPlural(plan.steps.length, "file");
  const action = getUndoAction(turn, turns);
  if (scope.isRewind) {
    const result = `Rewound ${files} to before turn ${turn.number}. \`pith turns redo\` reverses that.`;
    return { question: `Rewind to before turn ${turn.number}?`, result };
  }
  if (action === "undo" || action === "rewind")
    return { question: `Reverse this ${action}?`, result: `Reversed the ${action} in ${files}.` };
  const result = `Undid turn ${turn.number} in ${files}. \`pith turns redo\` reverses that.`;
  return { question: `Undo turn ${turn.number}?`, result };
}

function formatConflictHint({ turn: { number }, scope, plan }: PreparedUndo): string {
  if (scope.isRewind && !scope.all && !scope.paths)
    return `\`pith turns rewind ${number} --all\` also reverts the changes that were made outside these turns.`;
  const blockingTurns = [...new Set(plan.conflicts.flatMap(({ turns }) => turns ?? []))].sort((a, b) => b - a);
  const selectPaths = `\`pith turns ${scope.isRewind ? "rewind" : "undo"} ${number} -- PATH…\` reverts only the paths that you name.`;
  if (blockingTurns.length === 0) return selectPaths;
  return `Undo ${formatTurnNumbers(blockingTurns)} first, or run \`pith turns rewind ${number}\`. ${selectPaths}`;
}
