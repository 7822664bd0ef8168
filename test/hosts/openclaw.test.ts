import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { defineAdapterSuite } from "./adapter-suite.ts";
import driver from "./drivers/openclaw.ts";
import { createHostSandbox, shell } from "./harness/index.ts";
import { CAUSE, defineHostSuite, expectCompacted, ORIGINAL } from "./harness/suite.ts";

const TRUNCATED = "the host passes a middleware only 100,000 characters";

defineHostSuite(driver, {
  install: ["--with", "compact"],
  except: { "long passing": TRUNCATED, "error in the middle": TRUNCATED, "saved original": TRUNCATED },
});

const run = await defineAdapterSuite(driver, {
  notice: (path) => `\n[... 9 more characters truncated; ${path}]\n`,
  more: () => ({ retained: shell("./job 1940 6") }),
  except: {
    "session end": "a session outlives the process",
    "the transcript's shell calls": "pith does not read this host's transcripts",
  },
});

test("an output within 100,000 characters arrives with its error and status, and its original is whole", () => {
  const { retained } = run.results;
  expectCompacted(retained);
  expect(retained.text).toContain(CAUSE);
  expect(driver.exitStatus(retained)).toBe(6);
  const [[, path]] = retained.text.matchAll(ORIGINAL);
  expect(readFileSync(path, "utf8").match(/copied record/g)).toHaveLength(1940);
});

test("a longer output says that its end and its status are unknown", () => {
  expect(run.results.spilled.text).toContain("The end of the output and its exit status are unknown");
});

test("install names each setting that OpenClaw lacks", async () => {
  const sandbox = createHostSandbox(driver);
  const install = () => sandbox.install("--with", "compact,turns");
  expect(await install()).toMatch(/openclaw plugins enable pith.*allowConversationAccess true/s);
  sandbox.write("home/.openclaw/openclaw.json", "// JSON5\n{ plugins: { entries: { pith: { enabled: true, } } } }");
  const output = await install();
  expect(output).toContain("allowConversationAccess true");
  expect(output).not.toContain("plugins enable");
});
