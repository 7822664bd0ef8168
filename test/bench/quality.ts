// bun run bench:quality [directory] [--no-tokenjuice] [--cases]
// Prints whole, size and net cost by family, as test/corpus/README.md defines them.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildRequest, calculateCharge, findLostFacts, loadCases, normalizeOriginalPath } from "../support/measure.ts";
import { PITH } from "../support/pith.ts";
import { countTokens } from "../support/tokens.ts";
import { TOKENJUICE } from "../support/tools.ts";

const MIN_CHARGED_BYTES = 1000;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { "no-tokenjuice": { type: "boolean" }, cases: { type: "boolean" } },
});
const cases = loadCases(positionals[0]).map((testCase) => ({
  ...testCase,
  inputTokens: countTokens(testCase.output),
  inputCharge: calculateCharge(testCase, testCase.output, countTokens),
  isCharged: !testCase.verbatim && Buffer.byteLength(testCase.output) >= MIN_CHARGED_BYTES,
}));
if (cases.length === 0) throw new Error(`No subdirectory of ${positionals[0]} contains a case.json`);

const tools = { pith: [PITH] };
if (!flags["no-tokenjuice"]) tools.tokenjuice = TOKENJUICE;

const tempDirectory = mkdtempSync(join(tmpdir(), "pith-quality-"));

function measureCase(argv, testCase) {
  const run = Bun.spawnSync([...argv, "reduce-json"], {
    cwd: tempDirectory,
    env: { HOME: tempDirectory, TMPDIR: tempDirectory },
    stdin: Buffer.from(buildRequest(testCase)),
  });
  if (!run.success) throw new Error(`${argv.at(-1)} failed on ${testCase.name}: ${run.stderr}`);
  const { inlineText, rawRef } = JSON.parse(run.stdout.toString());
  const result = normalizeOriginalPath(inlineText, rawRef?.path);
  const tokens = countTokens(result);
  const size = tokens / testCase.inputTokens;
  const lost = findLostFacts(testCase, result);
  if (size > (testCase.maxSize ?? Infinity)) lost.push(`maxSize ${testCase.maxSize}`);
  return { ...testCase, lost, tokens, size, charge: calculateCharge(testCase, result, countTokens) };
}

function summarizeResults(results) {
  const charged = results.filter(({ isCharged }) => isCharged);
  const sumField = (field) => charged.reduce((sum, result) => sum + result[field], 0);
  const ratios = [sumField("tokens") / sumField("inputTokens"), sumField("charge") / sumField("inputCharge")];
  return [
    `${Math.round((100 * results.filter(({ lost }) => lost.length === 0).length) / results.length)}%`,
    ...ratios.map((ratio) => (Number.isNaN(ratio) ? "-" : ratio.toFixed(3))),
  ];
}

const printRow = (name, cells) => console.log(name.padEnd(12) + cells.map((cell) => `${cell}`.padStart(10)).join(""));

try {
  const results = Object.values(tools).map((argv) => cases.map((testCase) => measureCase(argv, testCase)));
  console.log(" ".repeat(27) + Object.keys(tools).reduce((line, name) => line + name.padEnd(30), ""));
  printRow("family", ["cases", ...results.flatMap(() => ["whole", "size", "net cost"])]);
  for (const family of [...new Set(cases.map((testCase) => testCase.family))].sort().concat("all")) {
    const groups = results.map((all) => all.filter((result) => family === "all" || result.family === family));
    printRow(family, [groups[0].length, ...groups.flatMap(summarizeResults)]);
  }
  for (const { name, size, tokens, lost } of results[0]) {
    const loss = lost.length > 0 ? ` lost ${JSON.stringify(lost)}` : "";
    if (flags.cases || loss) console.log(`${size.toFixed(2)} ${String(tokens).padStart(6)} ${name}${loss}`);
  }
} finally {
  rmSync(tempDirectory, { recursive: true });
}
