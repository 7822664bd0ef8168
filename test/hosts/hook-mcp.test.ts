// MCP results on the hosts that replace them from a command hook.
import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { createHostSandbox, DRIVERS, tool } from "./harness/index.ts";
import { buildMcpJson, buildMcpLog, MCP_CAUSE, MCP_SERVER } from "./harness/mcp-server.ts";
import { ORIGINAL } from "./harness/suite.ts";

const LARGE_CHARS = 150_000;
/** Qwen Code spills a result of this size before its hook runs. */
const HUGE_CHARS = 600_000;
const CODEX_SERVER = `mcp_servers.demo={command=${JSON.stringify(MCP_SERVER.command)},args=${JSON.stringify(MCP_SERVER.args)}}`;

/** `uncutChars` is just under the host's limit. `configure` adds the server and may return options for the driver. */
const HOSTS = [
  {
    host: "codex",
    prefix: "",
    namespace: "mcp__demo",
    uncutChars: 45_000,
    configure: () => ({ direct: true, args: ["-c", CODEX_SERVER] }),
  },
  {
    host: "gemini-cli",
    prefix: "mcp_demo_",
    uncutChars: 38_000,
    configure: (sandbox) => sandbox.merge("home/.gemini/settings.json", { mcpServers: { demo: MCP_SERVER } }),
  },
  {
    host: "copilot-cli",
    prefix: "demo-",
    uncutChars: 19_000,
    configure: (sandbox) =>
      sandbox.merge("home/.copilot/mcp-config.json", { mcpServers: { demo: { ...MCP_SERVER, tools: ["*"] } } }),
  },
  {
    host: "qwen-code",
    prefix: "mcp__demo__",
    uncutChars: 24_000,
    configure: (sandbox) =>
      sandbox.merge("home/.qwen/settings.json", { mcpServers: { demo: { ...MCP_SERVER, alwaysLoadTools: true } } }),
  },
];

function readOriginal({ text }) {
  const [[, path]] = text.matchAll(ORIGINAL);
  return readFileSync(path, "utf8");
}

describe.each(HOSTS)("$host: MCP results", ({ host, prefix, namespace, uncutChars, configure }) => {
  const sandbox = createHostSandbox(DRIVERS[host]);
  let results;

  beforeAll(async () => {
    const options = configure(sandbox);
    await sandbox.install();
    const callTool = (name, chars) => ({ ...tool(prefix + name, { chars }), namespace });
    const steps = {
      uncut: callTool("log", uncutChars),
      log: callTool("log", LARGE_CHARS),
      huge: callTool("log", HUGE_CHARS),
      json: callTool("json", LARGE_CHARS),
      structured: callTool("structured", LARGE_CHARS),
      error: callTool("error", LARGE_CHARS),
      image: callTool("image", LARGE_CHARS),
    };
    ({ results } = await sandbox.drive(steps, options));
  });

  test("a result within the limit is unchanged", () => {
    expect(results.uncut.text).toContain(buildMcpLog(uncutChars));
  });

  test.each([
    ["log", LARGE_CHARS],
    ["huge", HUGE_CHARS],
  ])("a %s result keeps the error in its middle, and names the original", (name, chars) => {
    expect(results[name].text).toContain(MCP_CAUSE);
    expect(results[name].isError).toBeFalsy();
    expect(readOriginal(results[name])).toBe(buildMcpLog(chars));
  });

  test.each(["json", "structured"])("a %s result is outlined, and names the original", (name) => {
    expect(results[name].text).toContain("rowCount");
    expect(results[name].text.length).toBeLessThan(uncutChars);
    expect(JSON.parse(readOriginal(results[name]))).toEqual(JSON.parse(buildMcpJson(LARGE_CHARS)));
  });

  test("an error is unchanged", () => {
    expect(results.error.text).toContain("replicated segment");
    expect(results.error.text).not.toContain("[pith");
  });

  // Copilot CLI shows its hook only the text of such a result.
  test.if(host !== "copilot-cli")("a result with an image is unchanged", () => {
    expect(results.image.text).toContain("replicated segment");
    expect(results.image.text).not.toContain("[pith");
  });

  test.if(host === "gemini-cli")("the replacement is marked as untrusted, and its file is removed", async () => {
    expect(results.log.text).toMatch(/^<untrusted_context>\n.*\n<\/untrusted_context>$/s);
    expect((await sandbox.sh("ls ~/.gemini/tmp/*/pith")).stdout).toBe("");
  });
});
