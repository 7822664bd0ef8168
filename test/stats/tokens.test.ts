import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { estimateSize, SizeEstimator } from "../../src/stats/tokens.ts";
import { measureTokens } from "../bench/tokens.ts";
import { getPropertyOptions } from "../support/properties.ts";

const exact = (text) => countTokens(text, { disallowedSpecial: new Set() });

test("the estimate is within 10% of o200k_base over the corpus, and within 30% for each output", () => {
  const { outputs, total, worst } = measureTokens();
  expect(outputs).toBeGreaterThan(50);
  expect(Math.abs(total)).toBeLessThan(0.1);
  expect(worst).toBeLessThan(0.3);
});

test.each([
  ["Russian", "Ошибка: не удалось открыть файл конфигурации, проверьте права доступа.\n"],
  ["Chinese", "错误：无法打开配置文件，请检查访问权限。\n"],
  ["a table", "┌──────────┬────────┐\n│ name     │ ✓ done │\n└──────────┴────────┘\n"],
  ["hashes", `${Bun.SHA256.hash("a", "hex")} ${Bun.SHA256.hash("b", "base64")}\n`],
])("%s is estimated within a factor of two", (_, text) => {
  expect(Math.abs(Math.log2(estimateSize(text).tokens / exact(text)))).toBeLessThan(1);
});

test("the estimate does not depend on how the stream is divided", async () => {
  const lines = fc.array(fc.string({ unit: "grapheme" }), { maxLength: 20 });
  const property = fc.property(lines, fc.nat(300), fc.integer({ min: 1, max: 3000 }), (parts, times, step) => {
    const bytes = Buffer.from(parts.join("\n").repeat(times));
    const [whole, divided] = [new SizeEstimator(), new SizeEstimator()];
    whole.add(bytes);
    for (let at = 0; at < bytes.length; at += step) divided.add(bytes.subarray(at, at + step));
    expect(divided.getSize()).toEqual(whole.getSize());
  });
  await fc.assert(property, getPropertyOptions());
});

test("a long stream is sampled from end to end", () => {
  const [sparse, dense] = ["the quick brown foxes jumped\n", "1,2,3,4,5,6,7,8,9,0,1,2,3,45\n"];
  const expected = (exact(sparse) + exact(dense)) * 50_000;
  expect(estimateSize(sparse.repeat(50_000) + dense.repeat(50_000)).tokens / expected).toBeCloseTo(1, 0.7);
});

test("characters are counted as hosts count them, not bytes", () => {
  const meter = new SizeEstimator();
  meter.add(Buffer.from("é✓a".repeat(100)));
  expect(meter.getSize().chars).toBe(300);
});
