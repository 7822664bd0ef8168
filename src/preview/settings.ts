import * as v from "valibot";
import {
  defineBoolean,
  defineChoice,
  defineInteger,
  defineSection,
  defineString,
  type Setting,
} from "../settings/section.ts";

/** The hook's timeout is 600 seconds, and a review must end before the host terminates the hook. */
const MAX_REVIEW_SECONDS = 570;

const DEFAULT_KEYS = {
  accept: "ga",
  reject: "gr",
  close: "q",
  closeAll: "Q",
  nextChange: "]c",
  previousChange: "[c",
  nextFile: "]f",
  previousFile: "[f",
};
const ACTIONS = Object.keys(DEFAULT_KEYS);
/** Neovim rejects a mapping of more than 50 bytes, and encodes a special key in up to 6. */
const MAX_KEY_LENGTH = 24;

const keys: Setting<Record<string, string>> = {
  defaultValue: DEFAULT_KEYS,
  expected: `an object from actions (${ACTIONS.join(", ")}) to keys of at most ${MAX_KEY_LENGTH} characters`,
  isValid: (value) => v.is(v.record(v.picklist(ACTIONS), v.pipe(v.string(), v.maxLength(MAX_KEY_LENGTH))), value),
};

const section = defineSection({
  name: "preview",
  settings: {
    layout: defineChoice(["inline", "vsplit", "tab"], "inline"),
    /** Who decides on an edit: the host as it would without pith, the host's prompt, or keys in Neovim. */
    gate: defineChoice(["host", "ask", "editor"], "host"),
    /** The socket of the Neovim to use, ahead of `$NVIM` and the search. */
    socket: defineString(),
    /** Moves the cursor into a preview that opens during Normal mode. A review always does. */
    focus: defineBoolean(false),
    /** Opens only files that a window of the current tab shows. The others are still marked. */
    visibleOnly: defineBoolean(false),
    /** Opens nothing for an edit that the host will apply without asking, unless a gate would hold it. */
    skipAutoAccepted: defineBoolean(false),
    /** How long a call must stay pending before its preview opens. A gate ignores it. */
    delayMs: defineInteger(500, 0, 60_000),
    /** The Normal-mode mappings of a preview, by action. An empty string maps nothing. */
    keys,
    /** Folds unchanged lines. */
    fold: defineBoolean(true),
    /** How long the `editor` gate waits for a key. */
    reviewSeconds: defineInteger(300, 1, MAX_REVIEW_SECONDS),
    /** The timeout after which a Neovim counts as busy. */
    busyMs: defineInteger(250, 1),
  },
});

export default section;
export type Settings = { [Key in keyof typeof section.settings]: (typeof section.settings)[Key]["defaultValue"] };
