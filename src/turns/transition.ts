import type { Tokens } from "../host/contract/index.ts";

/** Everything that changed between two snapshots, by their ids. */
export interface Span {
  from: number;
  to: number;
}

/** A range of a host's transcript, in byte offsets. */
export interface TranscriptRange {
  file: string;
  from: number;
  /** Default: the next turn's `from`. */
  to?: number;
}

export interface Turn {
  number: number;
  host: string;
  session: string;
  /** Milliseconds since the epoch. Where the start was missed, the last moment known to lie before it. */
  started: number;
  startMissed: boolean;
  /** A turn is `interrupted` when something other than its own end closed it. */
  status: "open" | "ended" | "interrupted";
  closed?: number;
  /** Only where the host's transcript cannot supply it. Otherwise `promptChecksum` identifies it there. */
  prompt?: string;
  promptChecksum?: number;
  /** Where the host did not report them, they are counted from the transcript. */
  tokens?: Tokens;
  transcript?: TranscriptRange;
  /** For an undo: the number of its target, and of every turn that it reverts. Default for `reverts`: the target. */
  undoes?: number;
  reverts?: number[];
  scope?: UndoScope;
  /** The commit ids of the user's HEAD at the turn's first and last snapshot. */
  head?: { from: string; to: string };
  /** For an open or interrupted turn, from the transcript: the paths that no tool call can have changed last. */
  setApart?: string[];
  /** Likewise: when the user stopped the turn, and whether none of its tool calls can have changed a file. */
  interruptTime?: number;
  isReadOnly?: boolean;
  /** Oldest first. More than one only where another conversation came between. */
  spans: Span[];
}

export interface UndoScope {
  /** It also reverts every later turn. */
  isRewind?: boolean;
  /** Only these files and directories. */
  paths?: string[];
  /** It includes the paths that undo otherwise leaves as a precaution. */
  all?: boolean;
}

export interface Conversation {
  host: string;
  session: string;
  /** The time, the snapshot and the transcript's length at its last start or end. */
  seen: number;
  since: number;
  transcript?: TranscriptRange;
  hadTurn: boolean;
  turn?: Turn;
}

/** What must be remembered from one event to the next. A turn leaves it once it is closed. */
export interface Ledger {
  nextNumber: number;
  /** The latest snapshot, and when the work tree was last seen to match it. */
  snapshot: number;
  time: number;
  /** The open turn that started last, until any turn closes. Other conversations' events assign their changes to it. */
  active?: number;
  conversations: Conversation[];
  /** Changes that were made outside any turn, unless a turn that covers them closes and claims them. */
  unclaimed: Span[];
}

type StartFields = Pick<Turn, "prompt" | "promptChecksum" | "undoes" | "reverts" | "scope">;

export interface Signal extends StartFields, Pick<Turn, "host" | "session" | "tokens" | "transcript"> {
  /** `look` belongs to no conversation: it only updates the open turns. */
  type: "session-start" | "session-end" | "turn-start" | "turn-end" | "pre-tool" | "post-tool" | "look";
}

/** The snapshot that was taken for a signal. Its id can be new without a change, since ignored files are added and removed. */
export interface SnapshotResult {
  time: number;
  snapshot: number;
  changed: boolean;
}

const IDLE_MS = 12 * 3_600_000;
/** A hook that is installed for both the user and the project fires twice. */
const DUPLICATE_WINDOW_MS = 3000;

export function createLedger(snapshot: number, time: number): Ledger {
  return { nextNumber: 1, snapshot, time, conversations: [], unclaimed: [] };
}

export function findConversation(ledger: Ledger, { host, session }: Signal): Conversation | undefined {
  return ledger.conversations.find((known) => known.host === host && known.session === session);
}

export function listOpenTurns(ledger: Ledger): Turn[] {
  return ledger.conversations.flatMap(({ turn }) => turn ?? []);
}

/** Pure. Whatever order the signals come in, each change goes to one turn at most. */
export function applySignal(
  before: Ledger,
  signal: Signal,
  snapshotResult: SnapshotResult,
): { ledger: Ledger; closed: Turn[] } {
  const { type, host, session, prompt, promptChecksum, undoes, reverts, scope } = signal;
  const startFields: StartFields = { prompt, promptChecksum, undoes, reverts, scope };
  const { time, snapshot, changed } = snapshotResult;
  const ledger: Ledger = { ...structuredClone(before), snapshot, time };
  const closed: Turn[] = [];
  const newSpans: Span[] = snapshot === before.snapshot ? [] : [{ from: before.snapshot, to: snapshot }];
  const known = findConversation(ledger, signal);
  const own: Conversation = known ?? { host, session, seen: before.time, since: before.snapshot, hadTurn: false };

  const findActiveTurn = (): Turn | undefined => listOpenTurns(ledger).find(({ number }) => number === ledger.active);

  function openTurn({ startMissed } = { startMissed: false }): Turn {
    const number = ledger.nextNumber++;
    const started = startMissed ? own.seen : time;
    const { transcript } = startMissed ? own : signal;
    own.turn = { number, host, session, started, startMissed, status: "open", ...startFields, transcript, spans: [] };
    own.hadTurn = true;
    ledger.active = number;
    return own.turn;
  }

  function closeTurn(conversation: Conversation, turn: Turn, status: Turn["status"], at: number): void {
    closed.push({ ...turn, status, closed: turn.interruptTime ?? at });
    conversation.turn = undefined;
  }

  function claimSpans({ since }: Conversation, turn: Turn): void {
    addSpans(turn, [...ledger.unclaimed.filter(({ from }) => from >= since), ...newSpans.splice(0)]);
    ledger.unclaimed = ledger.unclaimed.filter(({ from }) => from < since);
  }

  function finishTurn(turn: Turn, status: Turn["status"]): void {
    claimSpans(own, turn);
    closeTurn(own, { ...turn, tokens: signal.tokens }, status, time);
    ledger.active = undefined;
  }

  /** For changes that are not this conversation's. */
  function assignToOtherTurn(): void {
    const turn = findActiveTurn();
    if (turn) addSpans(turn, newSpans.splice(0));
    else if (changed) ledger.unclaimed.push(...newSpans.splice(0));
  }

  function recordPosition(): void {
    Object.assign(own, { seen: time, since: snapshot, transcript: signal.transcript ?? own.transcript });
  }

  for (const idle of ledger.conversations.filter((other) => other !== own && time - other.seen > IDLE_MS)) {
    // The first event after an interrupted turn still assigns its changes to that turn.
    if (idle.turn && idle.turn === findActiveTurn()) assignToOtherTurn();
    if (idle.turn) closeTurn(idle, idle.turn, "interrupted", idle.seen);
    ledger.conversations.splice(ledger.conversations.indexOf(idle), 1);
  }
  if (!known && type !== "look") ledger.conversations.push(own);

  const { turn } = own;
  const isDuplicate =
    turn &&
    turn.prompt === prompt &&
    turn.promptChecksum === promptChecksum &&
    undoes === undefined &&
    turn.interruptTime === undefined &&
    time - turn.started < DUPLICATE_WINDOW_MS;
  if (type === "turn-start" && !(isDuplicate && !changed && turn.spans.length === 0)) {
    if (turn) finishTurn(turn, "interrupted");
    assignToOtherTurn();
    openTurn();
    recordPosition();
  } else if (type === "turn-end") {
    // Without a start, an end event without new changes is a duplicate.
    const hasNewChanges = changed || !own.hadTurn || ledger.unclaimed.some(({ from }) => from >= own.since);
    if (turn || hasNewChanges) finishTurn(turn ?? openTurn({ startMissed: true }), "ended");
    assignToOtherTurn();
    recordPosition();
  } else if (type === "session-end") {
    if (turn) finishTurn(turn, "interrupted");
    assignToOtherTurn();
    ledger.conversations.splice(ledger.conversations.indexOf(own), 1);
  } else if (type === "post-tool" && !turn) {
    addSpans(openTurn({ startMissed: true }), newSpans.splice(0));
    own.seen = time;
  } else {
    assignToOtherTurn();
    // A session also starts in the middle of a turn: after a compaction, or on some hosts after the first prompt.
    if (!turn) recordPosition();
    if (!turn && type === "pre-tool") openTurn();
  }

  for (const conversation of ledger.conversations) {
    if (conversation.turn?.interruptTime === undefined) continue;
    claimSpans(conversation, conversation.turn);
    closeTurn(conversation, conversation.turn, "interrupted", time);
    Object.assign(conversation, { seen: time, since: snapshot });
  }

  const earliest = Math.min(...ledger.conversations.map(({ since }) => since));
  ledger.unclaimed = ledger.unclaimed.filter(({ from }) => from >= earliest);
  return { ledger, closed };
}

/** The numbers of the other conversations' turns that may have been running at the same time. */
export function findOverlappingTurns(turn: Turn, turns: Turn[]): number[] {
  const startsBeforeEnd = (a: Turn, b: Turn): boolean => a.started < (b.closed ?? Number.POSITIVE_INFINITY);
  return turns
    .filter((other) => other.host !== turn.host || other.session !== turn.session)
    .filter((other) => startsBeforeEnd(turn, other) && startsBeforeEnd(other, turn))
    .map(({ number }) => number);
}

function addSpans(turn: Turn, spans: Span[]): void {
  const joined: Span[] = [];
  for (const span of [...turn.spans, ...spans].sort((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last?.to === span.from) last.to = span.to;
    else joined.push({ ...span });
  }
  turn.spans = joined;
}
