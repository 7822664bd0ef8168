import { defineCommand } from "citty";
import { formatArg } from "./_output.ts";

const loadActions = () => import("./_turns.ts");

const loadUndoActions = () => import("./_turns-undo.ts");

const turnArg = { type: "positional", required: false, description: "The turn's number. Default: the last" } as const;
const yesArg = { type: "boolean", alias: "y", description: "Do not ask first" } as const;
const listArgs = {
  limit: { type: "string", valueHint: "N", default: "20", description: "How many of the latest turns to list" },
  format: formatArg,
} as const;

const planArgs = {
  "dry-run": { type: "boolean", description: "Print the plan, and change nothing" },
  yes: yesArg,
  format: formatArg,
} as const;
const allArg = { type: "boolean", description: "Include the paths that are otherwise left as a precaution" } as const;

export default defineCommand({
  meta: { name: "turns", description: "List, show and undo what agents' turns changed in this git work tree" },
  args: listArgs,
  default: "list",
  subCommands: {
    list: defineCommand({
      meta: { name: "list", description: "List the recorded turns, oldest first (the default)" },
      args: listArgs,
      run: async ({ args }) => (await loadActions()).listTurns(args),
    }),
    on: defineCommand({
      meta: { name: "on", description: "Record the turns of hosts that were installed `--with turns`" },
      args: { format: formatArg },
      run: async ({ args }) => (await loadActions()).enableTurns(args),
    }),
    off: defineCommand({
      meta: { name: "off", description: "Stop recording, and keep what was recorded" },
      run: async ({ args }) => (await loadActions()).disableTurns(args),
    }),
    log: defineCommand({
      meta: { name: "log", description: "List the turns that changed a file or a directory" },
      args: { path: { type: "positional", required: false, description: "One or more paths" }, ...listArgs },
      run: async ({ args }) => (await loadActions()).logTurns(args),
    }),
    show: defineCommand({
      meta: { name: "show", description: "Print what a turn changed, as a diff. `-- PATH…` limits it to those paths" },
      args: {
        turn: turnArg,
        stat: { type: "boolean", description: "Print the number of changed lines in each file" },
        all: { type: "boolean", description: "Include the paths that were set apart" },
        format: formatArg,
      },
      run: async ({ args, rawArgs }) => (await loadActions()).showTurn(args, rawArgs),
    }),
    undo: defineCommand({
      meta: { name: "undo", description: "Revert a turn and keep later changes. `-- PATH…` limits it to those paths" },
      args: {
        turn: { ...turnArg, description: "The turn's number. Default: the last that changed a file and is not undone" },
        all: allArg,
        ...planArgs,
      },
      run: async ({ args, rawArgs }) => (await loadUndoActions()).undoTurn(args, rawArgs),
    }),
    redo: defineCommand({
      meta: { name: "redo", description: "Reverse the last undo or rewind" },
      args: planArgs,
      run: async ({ args }) => (await loadUndoActions()).redoTurn(args),
    }),
    rewind: defineCommand({
      meta: { name: "rewind", description: "Return to the state before a turn: revert it and every later turn" },
      args: { turn: { ...turnArg, description: "The number of the first turn to revert" }, all: allArg, ...planArgs },
      run: async ({ args, rawArgs }) => (await loadUndoActions()).rewindTurns(args, rawArgs),
    }),
    clear: defineCommand({
      meta: { name: "clear", description: "Remove everything recorded here. If turns are on, they start afresh" },
      args: { yes: yesArg },
      run: async ({ args }) => (await loadActions()).clearTurns(args),
    }),
  },
});
