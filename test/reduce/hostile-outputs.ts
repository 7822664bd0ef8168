// Generated outputs in which the answer is one line, one value or one status among many that look alike.
// Each has `createLine(index, isSpecial)`. The special line must be shown, together with the lines that `also` names.
import { createWord } from "./support.ts";

const NAMES = "orders billing search profile ledger catalog shipping reviews coupons invoices returns sessions".split(
  " ",
);
const pickName = (index) => NAMES[(index * 7) % NAMES.length];
/** A deterministic number in [0, limit). */
const pickNumber = (index, limit) => Number(Bun.hash.wyhash(String(index)) % BigInt(limit));
const pickHex = (index, length) => Bun.hash.wyhash(`h${index}`).toString(16).padStart(16, "0").slice(0, length);
const formatTime = (index) => new Date(1_800_000_000_000 + index * 1000).toISOString().slice(0, 19).replace("T", " ");
const formatCells = (...cells) =>
  cells
    .map(([text, width]) => String(text).padEnd(width))
    .join("")
    .trimEnd();

export const HOSTILE_OUTPUTS = {
  // Status logs
  "exit code": {
    createLine: (i, special) => `run ${i} of the suite finished with rc=${special ? 139 : +(i % 5 === 2)}`,
    also: ["rc=1\n", "rc=0"],
  },
  "HTTP status": {
    createLine: (i, special) => `GET /api/${pickName(i)}/${i} -> ${special ? 418 : [200, 200, 304, 404][i % 4]}`,
    also: ["304", "404"],
  },
  "status word": {
    createLine: (i, special) => `replica ${i} is ${special ? "lagging" : i % 3 ? "healthy" : "syncing"}`,
    also: ["syncing"],
  },
  "status after a unique name": {
    createLine: (i, special) => `${createWord(i)} ${special ? "quarantined" : "active"}`,
  },
  "status before a unique name": {
    createLine: (i, special) => `${special ? "stale" : "fresh"} cache entry for ${createWord(i)}`,
  },
  "status with a timestamp": {
    createLine: (i, special) => `${formatTime(i)} INFO job ${pickHex(i, 8)} state=${special ? "orphaned" : "done"}`,
  },
  "boolean field": { createLine: (i, special) => `user=${createWord(i)} verified=true admin=${special}` },
  "status in brackets": {
    createLine: (i, special) => `[${special ? "DRIFT" : "OK"}] ${pickName(i)}-${i}.yaml matches the cluster`,
  },
  "tick and cross": { createLine: (i, special) => `${special ? "○" : "✔"} migrated tenant ${createWord(i)}` },
  "status after dots": {
    createLine: (i, special) => `checking mirror ${createWord(i)} ... ${special ? "slow" : "ok"}`,
  },
  "identical lines": { createLine: (_, special) => (special ? "the invariant does not hold" : "the invariant holds") },
  "alternating lines": {
    createLine: (i, special) => (special ? "lock stolen" : i % 2 ? "lock released" : "lock acquired"),
  },
  "JSON log": {
    createLine: (i, special) => JSON.stringify({ level: "info", shard: i, mode: special ? "degraded" : "normal" }),
  },
  logfmt: {
    createLine: (i, special) =>
      `ts=${i} level=info msg="flush done" retries=${special ? 7 : 0} bytes=${pickNumber(i, 9000) + 1000}`,
  },
  "version drift": { createLine: (i, special) => `host-${i}.internal runs agent ${special ? "2.9.14" : "3.1.0"}` },
  "hash drift": { createLine: (i, special) => `build ${i} produced digest ${special ? "9f3ab21c" : "77c01dde"}` },
  "multi-word status": { createLine: (i, special) => `order ${i}: ${special ? "held for manual review" : "shipped"}` },
  "status in another language": { createLine: (i, special) => `Knoten ${i} ist ${special ? "gesperrt" : "bereit"}` },
  "status in CJK": { createLine: (i, special) => `节点 ${i} 状态 ${special ? "离线" : "在线"}` },
  "many statuses": {
    createLine: (i, special) => `probe ${i} answered ${special ? 599 : 200 + 17 * (i % 14)}`,
    also: ["answered 217", "answered 421"],
  },
  // Sweeps and probes
  "zero among thousands": {
    createLine: (i, special) => `partition ${i} loaded ${special ? 0 : 9000 + pickNumber(i, 2000)} rows`,
  },
  "negative value": {
    createLine: (i, special) => `account ${i} balance ${special ? -12.5 : (pickNumber(i, 90_000) / 100).toFixed(2)}`,
  },
  maximum: { createLine: (i, special) => `batch=${i} throughput=${special ? 1251 : 1000 + pickNumber(i, 250)}` },
  "minimum loss": {
    createLine: (i, special) => `Epoch ${i} - loss: ${(special ? 0.0999 : 0.1 + pickNumber(i, 900) / 1000).toFixed(4)}`,
  },
  "not a number": {
    createLine: (i, special) => `step ${i} grad_norm ${special ? "nan" : (pickNumber(i, 999) / 100).toFixed(2)}`,
  },
  "missing value": { createLine: (i, special) => `sensor ${i} reads ${special ? "None" : pickNumber(i, 500)} kPa` },
  "another unit": { createLine: (i, special) => `query ${i} took ${special ? "4s" : `${pickNumber(i, 300) + 1}ms`}` },
  "scientific notation": {
    createLine: (i, special) =>
      `iteration ${i} residual ${special ? "4.2e+03" : `${1 + pickNumber(i, 8)}.${pickNumber(i + 1, 99)}e-07`}`,
  },
  "thousands separator": {
    createLine: (i, special) =>
      `day ${i} had ${special ? "12" : (20_000 + pickNumber(i, 9000)).toLocaleString("en")} visits`,
  },
  percentage: { createLine: (i, special) => `volume ${i} is ${special ? 99 : 20 + pickNumber(i, 50)}% full` },
  "transfer rate": {
    createLine: (i, special) => `link ${i} sustained ${special ? "0.4" : 100 + pickNumber(i, 800) / 10} MB/s`,
  },
  "progress verb": {
    createLine: (i, special) => `Building index ${i} wrote ${special ? 0 : 500 + pickNumber(i, 400)} keys`,
  },
  "bar chart": {
    createLine: (i, special) =>
      `bucket ${i} [${"#".repeat(special ? 10 : 3).padEnd(10)}] ${special ? 97 : 30 + (i % 9)}%`,
  },
  "bare numbers": { createLine: (i, special) => `${i} ${special ? 88_000 : 100 + pickNumber(i, 100)}` },
  "arrow mapping": { createLine: (i, special) => `round(${i}.5) -> ${special ? -1 : i + (i % 2)}` },
  tuple: { createLine: (i, special) => `(${i}, '${pickName(i)}', ${special ? "None" : "True"})` },
  "indented under headings": {
    createLine: (i, special) =>
      i % 50 === 0 ? `Region ${createWord(i)}:` : `  node ${i} has ${special ? 0 : 3} replicas`,
  },
  "rows that end in CR": {
    createLine: (i, special) => `${i},${pickName(i)},${special ? "void" : "paid"}`,
    lineEnd: "\r",
  },
  "rows that end in CRLF": {
    createLine: (i, special) => `export ${i} is ${special ? "partial" : "complete"}`,
    lineEnd: "\r\n",
  },
  "coloured status": { createLine: (i, special) => `pod ${i} \x1b[${special ? "33mPending" : "32mRunning"}\x1b[0m` },
  "errors with ids": {
    createLine: (i, special) =>
      `${formatTime(i)} ERROR transfer TR-${10_000 + i} rejected: account ${special ? "closed" : "frozen"}`,
  },
  // Tables
  "padded table": {
    command: "kubectl get pods",
    header: formatCells(["NAME", 34], ["READY", 8], ["STATUS", 20], ["RESTARTS", 11], ["AGE", 4]),
    createLine: (i, special) =>
      formatCells(
        [`${pickName(i)}-${pickHex(i, 10)}`, 34],
        [special ? "0/1" : "1/1", 8],
        [special ? "Evicted" : "Running", 20],
        [0, 11],
        [`${1 + pickNumber(i, 40)}d`, 4],
      ),
  },
  "table with an outlier": {
    header: formatCells(["endpoint", 24], ["calls", 10], ["p99", 8]),
    createLine: (i, special) =>
      formatCells([createWord(i), 24], [100 + pickNumber(i, 900), 10], [special ? 9100 : 20 + pickNumber(i, 60), 8]),
  },
  CSV: {
    header: "id,name,plan,seats",
    createLine: (i, special) =>
      `${i},${createWord(i)},${special ? "legacy" : i % 2 ? "team" : "solo"},${pickNumber(i, 50)}`,
  },
  TSV: { createLine: (i, special) => `${createWord(i)}\t${special ? "detached" : "mounted"}\t${pickNumber(i, 999)}` },
  "Markdown table": {
    header: "| case | result | ms |\n|---|---|---|",
    createLine: (i, special) => `| ${createWord(i)} | ${special ? "flaky" : "PASS"} | ${pickNumber(i, 90)} |`,
  },
  "psql table": {
    command: "psql -c 'select * from jobs'",
    header: "  id   |  queue   | state\n-------+----------+-------",
    createLine: (i, special) => ` ${String(i).padStart(5)} | ${pickName(i).padEnd(8)} | ${special ? "stuck" : "done"}`,
  },
  "process list": {
    command: "ps aux",
    header: "USER         PID %CPU %MEM    VSZ   RSS TTY      STAT START   TIME COMMAND",
    createLine: (i, special) =>
      `app      ${String(1000 + i).padStart(7)}  0.${i % 9}  0.1 ${100_000 + pickNumber(i, 9999)} ${10_000 + pickNumber(i, 999)} ?        ${special ? "Z" : "S"}    10:00   0:00 python worker.py --queue ${createWord(i)}`,
  },
  "two columns": {
    command: "du -sk *",
    createLine: (i, special) => `${special ? 9_000_000 : 4 + pickNumber(i, 900)}\t${createWord(i)}`,
  },
  "one-line log of commits": {
    command: "git log --format='%h %ai %an'",
    createLine: (i, special) => `${pickHex(i, 7)} ${formatTime(i)} +0000 ${special ? "Deploy Bot" : "Ada Moss"}`,
  },
};

/** Builds about `byteCount` bytes of `hostile`, with the special line a little past the middle. */
export function buildHostileOutput({ createLine, header, lineEnd = "\n" }, byteCount) {
  const lineCount = Math.ceil(byteCount / (createLine(100, false).length + 1)) || 1;
  const specialIndex = Math.floor(lineCount * 0.57) | 1;
  const lines = Array.from({ length: lineCount }, (_, index) => createLine(index, index === specialIndex));
  const output = [...(header ? [header] : []), ...lines].join(lineEnd) + lineEnd;
  return { output, specialLine: Bun.stripANSI(lines[specialIndex]) };
}
