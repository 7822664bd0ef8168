// The error of the token estimate against o200k_base: bun test/bench/tokens.ts [directory of cases…]
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { estimateSize } from "../../src/stats/tokens.ts";

const sum = (values) => values.reduce((all, value) => all + value, 0);
const percent = (share) => `${(share * 100).toFixed(1)}%`;

/** The exact and estimated tokens of each case in a directory that is laid out as the corpus is. */
export function measureTokens(directory = join(import.meta.dir, "../corpus")) {
  const cases = [...new Bun.Glob("*/output.txt").scanSync(directory)].map((name) => {
    const text = readFileSync(join(directory, name), "utf8");
    return { exact: countTokens(text, { disallowedSpecial: new Set() }), estimate: estimateSize(text).tokens };
  });
  const errors = cases.map(({ exact, estimate }) => Math.abs(estimate / exact - 1));
  return {
    outputs: cases.length,
    total: sum(cases.map(({ estimate }) => estimate)) / sum(cases.map(({ exact }) => exact)) - 1,
    mean: sum(errors) / cases.length,
    worst: Math.max(...errors),
  };
}

if (import.meta.main) {
  for (const directory of [undefined, ...process.argv.slice(2)]) {
    const { outputs, total, mean, worst } = measureTokens(directory);
    const errors = `in total ${percent(total)}, mean ${percent(mean)}, worst ${percent(worst)}`;
    console.log(`${basename(directory ?? "corpus")}: ${outputs} outputs, error ${errors}`);
  }
}
