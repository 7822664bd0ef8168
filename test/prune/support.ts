import { indexHistory } from "../../src/prune/history.ts";
import { planPruning } from "../../src/prune/policy.ts";
import pruneSettings from "../../src/prune/settings.ts";
import { formatStub } from "../../src/prune/stub-format.ts";

const DEFAULTS = Object.fromEntries(
  Object.entries(pruneSettings.settings).map(([key, { defaultValue }]) => [key, defaultValue]),
);

/** A source file of about 6,000 characters, with a function at lines 1, 21, 41 and so on. */
export function createSource(name) {
  const body = Array.from({ length: 18 }, (_, index) => `  total += compute("${name}", ${index});\n`).join("");
  return Array.from({ length: 10 }, (_, index) => `export function step${index}(total) {\n${body}}\n`).join("");
}

/** The two messages of one call. */
export function createExchange(id, call, text, resultFields = {}) {
  return [
    { role: "assistant", text: "", calls: [{ id, ...call }] },
    { role: "tool", id, text, ...resultFields },
  ];
}

export function createRead(id, path = `src/${id}.ts`) {
  return createExchange(id, { toolName: "read", args: { path } }, createSource(id));
}

export function createReads(count, prefix = "read") {
  return Array.from({ length: count }, (_, index) => createRead(`${prefix}${index}`)).flat();
}

/** Returns the text of each stub, by id. */
export function planStubs(messages, request = {}, settings = {}) {
  const { stubs } = planPruning(indexHistory(messages), request, { ...DEFAULTS, ...settings });
  return Object.fromEntries(stubs.map((stub) => [stub.result.call.id, formatStub(stub, "/tmp/pith-0/1/2")]));
}

export function applyStubs(messages, stubs) {
  return messages.map((message) =>
    Object.hasOwn(stubs, message.id) ? { ...message, text: stubs[message.id] } : message,
  );
}

export const countChars = (messages) => messages.reduce((sum, { text }) => sum + text.length, 0);
