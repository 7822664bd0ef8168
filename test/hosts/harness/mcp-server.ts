// An MCP server on stdio. Start it with `MCP_SERVER.command` and `MCP_SERVER.args`. Each tool takes `{ chars }`, the
// minimum length of its text.

import { createInterface } from "node:readline";

export const MCP_SERVER = { command: process.execPath, args: ["--no-env-file", import.meta.path] };
/** The one error line of a log, which is in its middle. */
export const MCP_CAUSE = "error: replica 7 rejected the snapshot checksum";
/** A PNG of one pixel, in base64. */
export const MCP_IMAGE =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** Returns the text of the tools `log`, `error` and `image`. */
export function buildMcpLog(chars) {
  const formatLine = (index) => `INFO replicated segment ${String(index + 1).padStart(6, "0")} to the standby node`;
  const lines = Array.from({ length: Math.ceil(chars / formatLine(0).length) }, (_, index) => formatLine(index));
  return lines.toSpliced(lines.length / 2, 0, MCP_CAUSE).join("\n");
}

/** Returns the text of the tools `json` and `structured`. */
export function buildMcpJson(chars) {
  const buildRow = (index) => ({ id: index + 1, name: `customer ${index + 1}`, status: "active" });
  const rowCount = Math.ceil(chars / JSON.stringify(buildRow(0)).length);
  return JSON.stringify({ rowCount, rows: Array.from({ length: rowCount }, (_, index) => buildRow(index)) });
}

const buildTextBlock = (text) => ({ type: "text", text });

const TOOLS = {
  log: (chars) => ({ content: [buildTextBlock(buildMcpLog(chars))] }),
  json: (chars) => ({ content: [buildTextBlock(buildMcpJson(chars))] }),
  structured: (chars) => ({ ...TOOLS.json(chars), structuredContent: JSON.parse(buildMcpJson(chars)) }),
  error: (chars) => ({ ...TOOLS.log(chars), isError: true }),
  image: (chars) => ({
    content: [buildTextBlock(buildMcpLog(chars)), { type: "image", data: MCP_IMAGE, mimeType: "image/png" }],
  }),
};

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "demo", version: "1.0.0" },
  }),
  ping: () => ({}),
  "tools/list": () => ({
    tools: Object.keys(TOOLS).map((name) => ({
      name,
      description: `Returns a sample ${name} result`,
      inputSchema: { type: "object", properties: { chars: { type: "number" } }, required: ["chars"] },
      annotations: { readOnlyHint: true },
    })),
  }),
  "tools/call": ({ name, arguments: { chars } }) => TOOLS[name](chars),
};

if (import.meta.main) {
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line);
    // A notification has no id, and gets no response.
    if (id === undefined) continue;
    const response = METHODS[method]
      ? { result: METHODS[method](params) }
      : { error: { code: -32601, message: `Method not found: ${method}` } };
    process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...response })}\n`);
  }
}
