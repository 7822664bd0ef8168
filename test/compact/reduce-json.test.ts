import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { parseRequest } from "../../src/compact/request.ts";
import { UserError } from "../../src/system/errors.ts";
import { findOriginalPath, NOISY_OUTPUT } from "../support/outputs.ts";
import { createSandbox } from "../support/pith.ts";
import { getPropertyOptions } from "../support/properties.ts";

const input = {
  toolName: "exec",
  command: "bash -lc 'cd app && ./import --all'",
  combinedText: NOISY_OUTPUT,
  exitCode: 1,
};

async function sendRequest(request) {
  const run = await createSandbox().pith(["reduce-json"], { stdin: JSON.stringify(request) });
  expect(run.stderr).toBe("");
  return JSON.parse(run.stdout);
}

test("answers with the text, its figures and the original", async () => {
  const report = await sendRequest(input);
  const reducedChars = report.inlineText.length;
  expect(report.inlineText).toContain("error: record 1500 has no owner");
  expect(report.stats).toEqual({
    rawChars: NOISY_OUTPUT.length,
    reducedChars,
    ratio: reducedChars / NOISY_OUTPUT.length,
  });
  expect(Object.keys(report.classification)).toEqual(["family", "confidence", "matchedReducer"]);
  expect(findOriginalPath(report.inlineText)).toBe(report.rawRef.path);
  expect(readFileSync(report.rawRef.path, "utf8")).toBe(NOISY_OUTPUT);
  expect(report.trace).toBeUndefined();
});

test("options: trace, raw, store, noOmit and maxInlineChars", async () => {
  const { trace } = await sendRequest({ input, options: { trace: true } });
  expect(trace).toMatchObject({ normalizedCommand: "cd app && ./import --all", normalizedArgv: ["import", "--all"] });

  const raw = await sendRequest({ input, options: { raw: true, store: true } });
  expect(raw.inlineText).toBe(NOISY_OUTPUT);
  expect(readFileSync(raw.rawRef.path, "utf8")).toBe(NOISY_OUTPUT);

  expect((await sendRequest({ input, options: { noOmit: true } })).inlineText).toBe(NOISY_OUTPUT);

  const words = (await fc.sample(fc.lorem({ maxCount: 12 }), { seed: 1, numRuns: 2000 })).join("\n");
  const tight = await sendRequest({ input: { ...input, combinedText: words }, options: { maxInlineChars: 1200 } });
  expect(tight.inlineText.length).toBeLessThanOrEqual(1200);
});

test("joins stdout and stderr, and takes argv and nulls", async () => {
  const report = await sendRequest({ toolName: "exec", argv: ["make"], command: null, stdout: "out", stderr: "err\n" });
  expect(report.inlineText).toBe("out\nerr\n");
  expect(report.rawRef).toBeUndefined();
});

test("reads a request from a file with a byte-order mark", async () => {
  const sandbox = createSandbox();
  const file = sandbox.write("request.json", `\ufeff${JSON.stringify({ toolName: "exec", stdout: "é" })}\r\n`);
  expect(JSON.parse((await sandbox.pith(["reduce-json", file])).stdout).inlineText).toBe("é");
});

test.each([
  ["{", "the request is not JSON"],
  ["[]", "must be a JSON object"],
  ['{"stdout": 3}', "stdout in the request must be a string"],
  ['{"input": {}, "options": {"maxInlineChars": 0}}', "maxInlineChars in options must be"],
])("refuses %s", async (stdin, message) => {
  const run = await createSandbox().pith(["reduce-json"], { stdin });
  expect(run).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining(message) });
});

test("any request is either read or refused with a reason", async () => {
  const fields = fc.dictionary(fc.constantFrom("input", "options", "argv", "stdout", "exitCode"), fc.jsonValue());
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), fields.map(JSON.stringify)), (source) => {
      try {
        return ["string", "undefined"].includes(typeof parseRequest(source).input.stdout);
      } catch (error) {
        return error instanceof UserError;
      }
    }),
    getPropertyOptions(),
  );
});

test("reduce gives the same text as reduce-json, from a file or from stdin", async () => {
  const sandbox = createSandbox();
  const withoutPath = (text) => text.replace(findOriginalPath(text), "");
  const flags = ["--command", input.command, "--exit-code", "1"];
  const expected = withoutPath((await sendRequest(input)).inlineText);
  expect(withoutPath((await sandbox.pith(["reduce", sandbox.write("log", NOISY_OUTPUT), ...flags])).stdout)).toBe(
    expected,
  );
  expect(withoutPath((await sandbox.pith(["reduce", ...flags], { stdin: NOISY_OUTPUT })).stdout)).toBe(expected);
  expect((await sandbox.pith(["reduce", "absent.log"])).stderr).toBe("pith: absent.log: no such file\n");
});
