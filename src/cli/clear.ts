import { defineCommand } from "citty";
import { getBackupDirectory } from "../store/backups.ts";
import { getHourDirectory, listSavedHours } from "../store/layout.ts";
import { UserError } from "../system/errors.ts";
import { fs } from "../system/fs.ts";
import { printLine } from "./_output.ts";

export default defineCommand({
  meta: { name: "clear", description: "Delete all saved originals" },
  run({ args }) {
    if (args._.length > 0)
      throw new UserError(`clear deletes all originals, so it takes no argument; not "${args._[0]}"`);
    for (const hour of listSavedHours()) fs.rmSync(getHourDirectory(hour), { recursive: true, force: true });
    fs.rmSync(getBackupDirectory(), { recursive: true, force: true });
    printLine("Deleted the saved originals. Open conversations can no longer read them.");
  },
});
