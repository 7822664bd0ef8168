/** A file change that an adapter requests. The hook applies it, so that `reply` stays free of side effects. */
export type FileEffect =
  /** Replaces the file atomically, with mode 0600. */
  | { kind: "write"; path: string; content: string }
  /** Appends `content` on a line of its own, unless the file already contains it. */
  | { kind: "append-once"; path: string; content: string }
  | { kind: "remove"; path: string };

/** A reply that is printed only after its effects have been applied. */
export class ReplyWithEffects {
  constructor(
    readonly reply: unknown,
    readonly effects: readonly FileEffect[],
  ) {}
}

/** Returns `reply` with `effects` attached. */
export function attachEffects(reply: unknown, effects: readonly FileEffect[]): unknown {
  if (effects.length === 0) return reply;
  if (reply instanceof ReplyWithEffects) return new ReplyWithEffects(reply.reply, [...effects, ...reply.effects]);
  return new ReplyWithEffects(reply, effects);
}
