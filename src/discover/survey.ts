import type { RecordedCall } from "../host/contract/index.ts";
import { getErrorMessage } from "../system/errors.ts";
import { getCommandLabel } from "./label.ts";
import type { ReplayCall, ReplayResult, ReplayStatus } from "./replay.ts";
import { createDuplicateDetector, readCalls, type TranscriptSource } from "./sources.ts";

export interface Group {
  name: string;
  outputs: number;
  /** Tokens that the model got. */
  tokensIn: number;
  /** Tokens that it would have got with pith. */
  tokensOut: number;
  saved: number;
}

export interface Survey {
  version: 1;
  /** Tokens are never counted exactly. */
  estimated: true;
  total: Omit<Group, "name">;
  /** These four make up the total. */
  fates: Record<Exclude<ReplayStatus, "compacted">, Omit<Group, "name">>;
  hosts: Group[];
  /** Of the outputs that would be shortened. */
  rules: Group[];
  /** Of the outputs that are left alone on purpose. */
  reasons: Group[];
  /** The commands that no rule knows, by the tokens that would remain. */
  candidates: Group[];
  read: { transcripts: number; bytes: number };
  skipped: { rows: number; files: number; repeated: number; compacted: number };
}

export interface Observer {
  onProblem(problem: string): void;
  /** The share of all bytes that has been read, from 0 to 1. */
  onProgress(share: number): void;
}

const MAX_CANDIDATES = 50;
/** A bound on memory: names come from the transcripts. */
const MAX_GROUPS = 10_000;

type Groups = Map<string, Group>;
type Tables = Record<"fates" | "hosts" | "rules" | "reasons" | "candidates", Groups>;

/** Replays every shell call in the sources, one row at a time. */
export function buildSurvey(sources: TranscriptSource[], replay: ReplayCall, observer: Observer): Survey {
  const tables: Tables = {
    fates: new Map(),
    hosts: new Map(),
    rules: new Map(),
    reasons: new Map(),
    candidates: new Map(),
  };
  const skipped = { rows: 0, files: 0, repeated: 0, compacted: 0 };
  const files = sources.flatMap((source) => source.files.map((file) => ({ source, ...file })));
  const bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  const isDuplicate = createDuplicateDetector();
  let bytesRead = 0;

  const onProgress = (more: number): void => {
    bytesRead += more;
    observer.onProgress(Math.min(1, bytesRead / bytes));
  };
  for (const { source, path } of files) {
    const onCall = (call: RecordedCall): void => {
      const replayed = isDuplicate(call) ? undefined : replay(call, source.host);
      if (!replayed) skipped.repeated++;
      else if (replayed.fate === "compacted") skipped.compacted++;
      else countResult(tables, source.host.name, replayed);
    };
    try {
      skipped.rows += readCalls(source, path, onCall, onProgress);
    } catch (error) {
      skipped.files++;
      observer.onProblem(`skipped ${path}: ${getErrorMessage(error)}`);
    }
  }

  const fate = (name: ReplayStatus): Omit<Group, "name"> => sumGroups([tables.fates.get(name) ?? []].flat());
  return {
    version: 1,
    estimated: true,
    total: sumGroups([...tables.fates.values()]),
    fates: {
      shortened: fate("shortened"),
      deliberate: fate("deliberate"),
      unrecognised: fate("unrecognised"),
      partial: fate("partial"),
    },
    hosts: sortGroups(tables.hosts, "tokensIn"),
    rules: sortGroups(tables.rules, "saved"),
    reasons: sortGroups(tables.reasons, "tokensIn"),
    candidates: sortGroups(tables.candidates, "tokensOut").slice(0, MAX_CANDIDATES),
    read: { transcripts: files.length - skipped.files, bytes },
    skipped,
  };
}

function countResult(tables: Tables, host: string, replayed: ReplayResult): void {
  const { fate, rules, leftAlone, command } = replayed;
  addToGroup(tables.fates, fate, replayed);
  addToGroup(tables.hosts, host, replayed);
  if (fate === "shortened") addToGroup(tables.rules, rules[0] ?? "generic", replayed);
  if (fate === "deliberate") addToGroup(tables.reasons, leftAlone ?? "(unknown)", replayed);
  // What a search or a listing prints was asked for: it has no noise for a rule to name.
  else if (rules.length === 0 && !command.kind) addToGroup(tables.candidates, getCommandLabel(command), replayed);
}

function addToGroup(groups: Groups, requestedName: string, { tokensIn, tokensOut }: ReplayResult): void {
  const name = groups.size < MAX_GROUPS || groups.has(requestedName) ? requestedName : "(other)";
  const one = { outputs: 1, tokensIn, tokensOut };
  groups.set(name, { name, ...sumGroups([groups.get(name) ?? [], one].flat()) });
}

function sumGroups(parts: Pick<Group, "outputs" | "tokensIn" | "tokensOut">[]): Omit<Group, "name"> {
  const of = (field: keyof (typeof parts)[number]): number => parts.reduce((all, part) => all + part[field], 0);
  const [tokensIn, tokensOut] = [of("tokensIn"), of("tokensOut")];
  return { outputs: of("outputs"), tokensIn, tokensOut, saved: tokensIn - tokensOut };
}

function sortGroups(groups: Groups, field: Exclude<keyof Group, "name">): Group[] {
  return [...groups.values()].sort((a, b) => b[field] - a[field]);
}
