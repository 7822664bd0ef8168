import { createSandbox } from "../support/pith.ts";

export const LOG = "home/.local/state/pith/stats/log.jsonl";

/** A sandbox with `stats(...flags)`, which gives the JSON report. */
export function createStatsSandbox(sandbox = createSandbox()) {
  async function stats(...flags) {
    const { stdout, stderr, exitCode } = await sandbox.pith(["stats", "--format", "json", ...flags]);
    if (exitCode !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }
  return { ...sandbox, stats, store: (...records) => sandbox.write(LOG, records.map(encodeRecords).join("")) };
}

export function encodeRecords({
  time = Date.now(),
  kind = "cut",
  host = "h",
  rule = "r",
  tokens = [100, 40],
  ids = [],
}) {
  const when = new Date(time).getTime();
  return `\n${JSON.stringify([1, when, kind, host, rule, "git", tokens[0], ...tokens, ...ids])}`;
}

export const findByName = (groups, field) => Object.fromEntries(groups.map((group) => [group.name, group[field]]));
