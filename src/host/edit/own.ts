import { UserError } from "../../system/errors.ts";
import type { OwnFile } from "../contract/index.ts";
import { parseHookFeatures } from "../recognize.ts";
import type { Editor, Owner } from "./editor.ts";

export const ownEditor: Editor<OwnFile> = {
  entries: (text, file, owner) => new Map(isOwnFile(text, file, owner) ? [["file", text]] : []),

  write(text, file, owner) {
    if (text === "" || isOwnFile(text, file, owner)) return file.content;
    throw new UserError("this file is not pith's, and pith needs its name; move it away first");
  },

  remove: (text, file, owner) => (isOwnFile(text, file, owner) ? "" : text),
};

function isOwnFile(text: string, file: OwnFile, { host, scriptsDir }: Owner): boolean {
  if (text === "") return false;
  return text === file.content || file.path.startsWith(`${scriptsDir}/`) || parseHookFeatures(text, host) !== undefined;
}
