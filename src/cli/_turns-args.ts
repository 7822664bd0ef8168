import { loadSettings } from "../settings/load.ts";
import { UserError } from "../system/errors.ts";
import { printWarning } from "../system/io.ts";
import { basename, dirname, resolve } from "../system/native-path.ts";
import { findStore } from "../turns/lifecycle.ts";
import section, { type Settings } from "../turns/settings.ts";
import type { Store } from "../turns/store.ts";
import { type RawPath, toRawPath } from "../turns/work-tree.ts";
import { printLine } from "./_output.ts";

export interface Args {
  /** The positional arguments, including those after `--`. */
  _: string[];
  format?: string;
  limit?: string;
  yes?: boolean;
  all?: boolean;
  stat?: boolean;
  "dry-run"?: boolean;
}

export interface CommandContext {
  store: Store;
  settings: Settings;
  number?: number;
  paths?: RawPath[];
}

export const { isatty } = process.getBuiltinModule("node:tty");

/** `syntax` names the command's positional arguments: `[N] [-- PATH…]` for `turn`, and `PATH…` for `paths`. */
export function openStore({ _: words }: Args, syntax?: "turn" | "paths", rawArgs: string[] = []): CommandContext {
  const separatorIndex = rawArgs.indexOf("--");
  const pathTexts = syntax === "paths" ? words : separatorIndex < 0 ? undefined : rawArgs.slice(separatorIndex + 1);
  const otherWords = words.slice(0, words.length - (pathTexts?.length ?? 0));
  const [numberText, extra] = syntax === "turn" ? otherWords : [undefined, ...otherWords];
  if (extra !== undefined) throw new UserError(`unexpected "${extra}"; see pith turns --help`);
  if (numberText !== undefined && !/^\d{1,15}$/.test(numberText))
    throw new UserError(`"${numberText}" is not a turn's number; paths go after --`);
  // An empty shell variable must not select every path.
  if (pathTexts?.length === 0 || pathTexts?.includes("")) throw new UserError("expected a path; see pith turns --help");
  const { values: settings, problems } = loadSettings(section);
  for (const problem of problems) printWarning(problem);
  const store = findStore(process.cwd());
  const paths = pathTexts?.map((text) => parsePath(store, text));
  return { store, settings, number: numberText === undefined ? undefined : Number(numberText), paths };
}

export function confirmAction(question: string): boolean {
  const isAgreed = confirm(question);
  if (!isAgreed) printLine("Nothing was changed.");
  return isAgreed;
}

/** A symlink within the work tree names itself, not its target. */
function parsePath({ root }: Store, text: string): RawPath {
  const file = resolve(text);
  const parent = toRawPath(root, dirname(file));
  const name = Buffer.from(basename(file)).toString("latin1");
  const path = parent === undefined ? toRawPath(root, file) : [parent, name].filter(Boolean).join("/");
  if (path === undefined) throw new UserError(`${text} is outside the work tree ${root}`);
  return path;
}
