import { dirname } from "pathe";
import { type FileEffect, ReplyWithEffects } from "../host/contract/effects.ts";
import { readOptionalFile } from "../host/families/session-files.ts";
import { fs } from "../system/fs.ts";

/** Applies the effects attached to `reply`, and returns the value to print. */
export function applyEffects(reply: unknown): unknown {
  if (!(reply instanceof ReplyWithEffects)) return reply;
  reply.effects.forEach(applyEffect);
  return reply.reply;
}

function applyEffect(effect: FileEffect): void {
  if (effect.kind === "remove") fs.rmSync(effect.path, { force: true });
  else if (effect.kind === "write") writeFileAtomic(effect.path, effect.content);
  else appendOnce(effect.path, effect.content);
}

/** A shell may be about to read the file, and must see all of it or none. */
function writeFileAtomic(file: string, content: string): void {
  const temporaryFile = `${file}.${process.pid}`;
  fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(temporaryFile, content, { mode: 0o600 });
  fs.renameSync(temporaryFile, file);
}

/** Incomplete shell code would break every command, so a failed write is rolled back. */
function appendOnce(file: string, content: string): void {
  if (readOptionalFile(file).includes(content)) return;
  const size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  try {
    fs.appendFileSync(file, `\n${content}\n`);
  } catch (error) {
    fs.truncateSync(file, size);
    throw error;
  }
}
