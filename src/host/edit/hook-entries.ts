import { getNodePath, getNodeValue, type Node } from "jsonc-parser";
import { isHookCommand, parseHookFeatures } from "../recognize.ts";
import { findMember } from "./json.ts";

/** An element of an event's array that calls the host's hook. */
export interface HookEntry {
  node: Node;
  /** The keys that lead to its array. */
  path: string[];
  /** The entry, with only our commands if it is a group. */
  value: object;
  /** Our commands, in a group that has others' too. */
  mixedCommands?: Node[];
}

/** Looks in every array that objects lead to, so it needs no knowledge of the file's layout. */
export function findEntries(node: Node, host: string): HookEntry[] {
  const children = node.children ?? [];
  if (node.type === "array") return children.flatMap((element) => parseEntry(element, host) ?? []);
  return children.flatMap((child) => findEntries(child, host));
}

function parseEntry(node: Node, host: string): HookEntry | undefined {
  const commands = findMember(node, "hooks")?.children ?? [];
  const ownCommands = commands.filter((command) => callsHook(command, host));
  if (ownCommands.length === 0 && !callsHook(node, host)) return undefined;
  const path = getNodePath(node).slice(0, -1).map(String);
  if (ownCommands.length === commands.length) return { node, path, value: getNodeValue(node) };
  return {
    node,
    path,
    value: { ...getNodeValue(node), hooks: ownCommands.map(getNodeValue) },
    mixedCommands: ownCommands,
  };
}

function callsHook(node: Node, host: string): boolean {
  if (node.type !== "object") return false;
  const entry: Record<string, unknown> = getNodeValue(node);
  const lines = Object.values(entry).filter((value) => typeof value === "string");
  if (Array.isArray(entry.args)) lines.push(`${JSON.stringify(entry.command)} ${entry.args.join(" ")}`);
  return lines.some((line) => isHookCommand(line, host));
}

/** A fast check that avoids parsing, and rejecting, a file without any entry of pith's. */
export function mayContainEntries(text: string, host: string): boolean {
  return parseHookFeatures(text, host) !== undefined;
}
