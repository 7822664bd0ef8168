// Runs inside the process of a host that stores no edits to a history.
//
// Each batch of stubs is a line in a file named after its anchor: the last tool call at the time of the batch. A batch
// applies to any history that contains its anchor. So a fork inherits the stubs, and a rewind drops the later ones.

import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { createPruner, isStub } from "./extension-pruning.ts";
import type { Installation, PruneCall, PruneInput, PruneMessage } from "./extension-types.ts";

declare const INSTALLATION: Installation;

/** A message of the host's history. A tool result has `replace`, which sets its text in the request. */
export type EditableMessage = PruneMessage & { replace?(text: string): void };

/** Applies the stored stubs to `request.messages`, and with `canAddStubs` any new ones. */
export type HistoryEditor = (
  request: PruneInput & { messages: EditableMessage[] },
  canAddStubs: boolean,
) => Promise<void>;

const UNUSED_FILE_TTL_MS = 30 * 24 * 3600 * 1000;

/** Returns undefined unless pruning is installed. */
export function createHistoryEditor(projectDirectory: string): HistoryEditor | undefined {
  const pruner = createPruner(projectDirectory);
  const { stubDirectory } = INSTALLATION;
  if (!pruner || !stubDirectory) return undefined;
  return async (request, canAddStubs) => {
    if (!pruner.isOwner()) return;
    const { messages } = request;
    mkdirSync(stubDirectory, { recursive: true, mode: 0o700 });
    applyStoredBatches(stubDirectory, messages);
    const anchor = messages.flatMap(({ calls = [] }) => calls).at(-1);
    if (!canAddStubs || !anchor) return;
    const stubs = await pruner.prune(request);
    if (stubs.size === 0) return;
    const batch = messages.flatMap((message) => {
      const stub = stubs.get(message.id ?? "");
      return stub ? [[hashResult(message), stub]] : [];
    });
    // The leading newline ends a line that an interrupted write left incomplete.
    const line = `\n${JSON.stringify(Object.fromEntries(batch))}`;
    appendFileSync(join(stubDirectory, getBatchFileName(anchor)), line, { mode: 0o600 });
    applyStoredBatches(stubDirectory, messages);
    deleteUnusedFiles(stubDirectory);
  };
}

function applyStoredBatches(directory: string, messages: EditableMessage[]): void {
  const fileNames = new Set(readdirSync(directory));
  const stubs = new Map<string, unknown>();
  for (const fileName of messages.flatMap(({ calls = [] }) => calls).map(getBatchFileName)) {
    if (!fileNames.has(fileName)) continue;
    const path = join(directory, fileName);
    for (const [key, stub] of readFileSync(path, "utf8").split("\n").flatMap(parseBatch)) {
      if (!stubs.has(key)) stubs.set(key, stub);
    }
    utimesSync(path, new Date(), new Date());
  }
  for (const message of messages) {
    if (stubs.size === 0) return;
    if (!message.replace) continue;
    const key = hashResult(message);
    const stub = stubs.get(key);
    // A provider that reuses call ids can repeat a result, and the newer copy must arrive whole.
    stubs.delete(key);
    if (!isStub(stub)) continue;
    message.replace(stub);
    message.text = stub;
  }
}

function parseBatch(line: string): [string, unknown][] {
  try {
    return Object.entries(JSON.parse(line));
  } catch {
    return [];
  }
}

function deleteUnusedFiles(directory: string): void {
  for (const fileName of readdirSync(directory)) {
    const path = join(directory, fileName);
    if (Date.now() - statSync(path).mtimeMs > UNUSED_FILE_TTL_MS) rmSync(path, { force: true });
  }
}

function getBatchFileName({ id, args }: PruneCall): string {
  return `${hashText(id + JSON.stringify(args))}.jsonl`;
}

function hashResult({ id, text }: PruneMessage): string {
  return hashText(id + text);
}

function hashText(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 32);
}
