import buffers from "../lua/buffers.lua" with { type: "text" };
import draw from "../lua/draw.lua" with { type: "text" };
import files from "../lua/files.lua" with { type: "text" };
import health from "../lua/health.lua" with { type: "text" };
import highlights from "../lua/highlights.lua" with { type: "text" };
import init from "../lua/init.lua" with { type: "text" };
import keys from "../lua/keys.lua" with { type: "text" };
import layout from "../lua/layout.lua" with { type: "text" };
import LOAD from "../lua/load.lua" with { type: "text" };
import marks from "../lua/marks.lua" with { type: "text" };
import navigate from "../lua/navigate.lua" with { type: "text" };
import neoTree from "../lua/neo_tree.lua" with { type: "text" };
import previews from "../lua/previews.lua" with { type: "text" };
import remote from "../lua/remote.lua" with { type: "text" };
import review from "../lua/review.lua" with { type: "text" };
import sizes from "../lua/sizes.lua" with { type: "text" };
import title from "../lua/title.lua" with { type: "text" };
import type { Connection } from "./connection.ts";

const MODULES = {
  buffers,
  draw,
  files,
  health,
  highlights,
  init,
  keys,
  layout,
  marks,
  navigate,
  neo_tree: neoTree,
  previews,
  remote,
  review,
  sizes,
  title,
};

const CALL = `local version, name, argument = ...
local pith = package.loaded.pith
return pith and pith.version == version and { pith.remote[name](vim.json.decode(argument)) }`;

/** Neovim has just answered, so this covers only its own work: the user's autocommands can be slow. */
const LUA_TIMEOUT_MS = 3000;

/** Calls a function of lua/remote.lua, and first sends the Lua if this Neovim does not have this version of it. */
export async function callLua<Result>(
  connection: Connection,
  name: "open" | "complete" | "release" | "register",
  argument: object,
): Promise<Result> {
  const version = Bun.hash(Object.values(MODULES).join()).toString(36);
  const json = toJson(argument);
  const timeoutMs = Math.max(LUA_TIMEOUT_MS, connection.timeoutMs);
  const executeLua = (source: string, ...args: unknown[]) =>
    connection.request("nvim_exec_lua", [source, args], timeoutMs);
  let reply = await executeLua(CALL, version, name, json);
  if (!reply)
    [, reply] = await Promise.all([executeLua(LOAD, version, toJson(MODULES)), executeLua(CALL, version, name, json)]);
  return (reply as [Result])[0];
}

/** Native JSON on both sides is much faster than packing thousands of numbers one by one. */
function toJson(value: object): Buffer {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return Buffer.from(json);
  // Lua's decoder rejects an unpaired surrogate.
  return Buffer.from(JSON.stringify(value, (_, each) => (typeof each === "string" ? each.toWellFormed() : each)));
}

/** Returns the RPC channel id that Lua uses to notify this connection. */
export async function getChannelId(connection: Connection): Promise<number> {
  return ((await connection.request("nvim_get_chan_info", [0])) as { id: number }).id;
}
