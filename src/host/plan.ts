import { extname } from "pathe";
import { UserError } from "../system/errors.ts";
import type { Feature, SetupFile } from "./contract/index.ts";
import { type Change, checkWritable } from "./edit/commit.ts";
import { readEditRecord } from "./edit/edit-record.ts";
import type { Editor, Owner } from "./edit/editor.ts";
import { hooksEditor } from "./edit/hooks.ts";
import { createDelegate } from "./edit/manager.ts";
import { ownEditor } from "./edit/own.ts";
import { paragraphEditor } from "./edit/paragraph.ts";
import { readSnapshot, runWithPathContext, type Snapshot } from "./edit/snapshot.ts";
import { tomlEditor } from "./edit/toml.ts";
import { parseHookFeatures } from "./recognize.ts";
import { buildHostSetup, listExistingFiles, listSiblingFiles, type Target } from "./target.ts";

const EDITORS: Record<SetupFile["kind"], Editor<SetupFile>> = {
  hooks: hooksEditor,
  own: ownEditor,
  toml: tomlEditor,
  paragraph: paragraphEditor,
};

/** Returns pith's entries in the target's files. */
export function readInstalledEntries(target: Target): string[] {
  return listExistingFiles(target).flatMap((file) =>
    runWithPathContext(file.path, () => [...findOwnEntries(readSnapshot(file.path).text, file, target).values()]),
  );
}

/** The entries are the only record of what is installed. Those that call no hook are there to compact. */
export function readInstalledFeatures(target: Target): Feature[] {
  const entries = readInstalledEntries(target);
  return entries.length === 0 ? [] : (parseHookFeatures(entries.join("\n"), target.host.name) ?? ["compact"]);
}

/** What must change for exactly these features to be installed; with none, to uninstall. Writes nothing. */
export function planChanges(target: Target, features: Feature[]): Change[] {
  const expectedFiles = buildHostSetup(target, features).files.filter(
    (file) =>
      file.kind !== "hooks" ||
      Object.values(file.entries).flat().length > 0 ||
      file.members?.some(({ value }) => value !== undefined),
  );
  const obsoleteFiles = listExistingFiles(target).filter(
    ({ path }) => !expectedFiles.some((file) => file.path === path),
  );
  return [
    ...expectedFiles.flatMap((file) => runWithPathContext(file.path, () => planFile(file, target, "write"))),
    ...obsoleteFiles.flatMap((file) => runWithPathContext(file.path, () => planFile(file, target, "remove"))),
  ];
}

/**
 * Plans the removal of pith's entries from the host's other files. `pith doctor` reports a file that cannot be edited.
 */
export function planStrayRemoval(target: Target): Change[] {
  return listSiblingFiles(target).flatMap((path) => {
    try {
      return planFile({ kind: "hooks", path, at: [], entries: {} }, target, "remove");
    } catch {
      return [];
    }
  });
}

function planFile(file: SetupFile, target: Target, action: "write" | "remove"): Change[] {
  const before = readSnapshot(file.path);
  const text = before.text ?? "";
  const host = target.host.name;
  const was = findOwnEntries(text, file, target);
  const editRecord = was.size > 0 ? readEditRecord(host, before.target) : {};
  const edited = EDITORS[file.kind][action](text, file, getOwner(target), editRecord);
  if (edited === text && action === "remove") return [];

  const delegate =
    file.kind === "hooks"
      ? createDelegate(file, before, host, action === "write" ? "register" : "unregister")
      : undefined;
  // A manager is also given entries that are already correct, since they may predate it.
  if (edited === text && !delegate) return [];
  if (!delegate) checkEditable(before, file, target);

  const shouldDelete = edited === "" && !before.isLink && (file.kind === "own" || editRecord.created !== undefined);
  const is = findOwnEntries(edited, file, target);
  const entries = [...new Set([...was.keys(), ...is.keys()])]
    .map((name) => ({ name, was: was.get(name), is: is.get(name) }))
    .filter((entry) => entry.was !== entry.is);
  // Hosts later store API keys in the user's files.
  const mode = target.project ? 0o666 : 0o600;
  const after = shouldDelete ? undefined : edited;
  return [
    { host, before, after, entries, mode, delegate, editRecord: action === "write" || shouldDelete ? editRecord : {} },
  ];
}

function checkEditable(before: Snapshot, file: SetupFile, { project }: Target): void {
  if (before.isLink && file.kind === "hooks" && file.manager) {
    throw new UserError(`a link to ${before.target}, which something else manages; put ${file.manager} on PATH`);
  }
  // A cloned repository could link its instructions to a shell's start-up file.
  if (project && !before.target.startsWith(`${project}/`) && extname(before.target) !== extname(before.path)) {
    throw new UserError(`a link to ${before.target}, which is another kind of file and outside the project`);
  }
  checkWritable(before);
}

function findOwnEntries(text: string | undefined, file: SetupFile, target: Target): Map<string, string> {
  return EDITORS[file.kind].entries(text ?? "", file, getOwner(target));
}

function getOwner(target: Target): Owner {
  return { host: target.host.name, scriptsDir: target.scriptsDir };
}
