import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { createHostSandbox, shell } from "./harness/index.ts";
import { buildMcpLog, MCP_CAUSE } from "./harness/mcp-server.ts";
import { ORIGINAL } from "./harness/suite.ts";

const LONG_CHARS = 150_000;

/** MCP results in a host with an extension. `call(name, input)` returns the step that calls a tool of the test server. */
export function defineMcpSuite(driver, { title = driver.name, call, limitChars }) {
  describe(`${title}: MCP results`, () => {
    const shortChars = limitChars - 2000;
    let results;

    beforeAll(async () => {
      const sandbox = createHostSandbox(driver);
      await sandbox.install();
      const steps = {
        // Some hosts connect to the server in the background.
        connect: shell("sleep 3"),
        short: call("log", { chars: shortChars }),
        ...Object.fromEntries(["log", "json", "image"].map((name) => [name, call(name, { chars: LONG_CHARS })])),
      };
      ({ results } = await sandbox.drive(steps, { mcp: true }));
    });

    test("a result within the limit is unchanged", () => {
      expect(results.short.text).toBe(buildMcpLog(shortChars));
    });

    test("a log past the limit keeps its error, and names an exact original", () => {
      expect(results.log.text).toContain(MCP_CAUSE);
      expect(results.log.text.length).toBeLessThan(limitChars);
      const [[, path]] = results.log.text.matchAll(ORIGINAL);
      expect(readFileSync(path, "utf8")).toBe(buildMcpLog(LONG_CHARS));
    });

    test("JSON past the limit is outlined", () => {
      expect(results.json.text).toContain("rowCount");
      expect(results.json.text.match(ORIGINAL)).toHaveLength(1);
    });

    test("a result with an image is left to the host", () => {
      expect(results.image.text).toContain("replicated segment");
      expect(results.image.text).not.toContain("[pith");
    });
  });
}
