import type { SetupFile } from "../contract/index.ts";
import type { EditRecord } from "./edit-record.ts";

/** Identifies the entries of one host. */
export interface Owner {
  host: string;
  scriptsDir: string;
}

/** Pure edits of one kind of file. Each throws a `UserError` with the cause where it cannot act safely. */
export interface Editor<File extends SetupFile> {
  /** The owner's entries, each under a name that stays when its content changes. */
  entries(text: string, file: File, owner: Owner): Map<string, string>;
  /** Makes the owner's entries those of `file`, and notes in `memo` what `remove` could not tell from the text. */
  write(text: string, file: File, owner: Owner, editRecord: EditRecord): string;
  remove(text: string, file: File, owner: Owner, editRecord: EditRecord): string;
}
