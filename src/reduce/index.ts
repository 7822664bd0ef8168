import { Reducer } from "./reducer.ts";
import type { OutputReducer, ReduceOptions } from "./types.ts";

export * from "./types.ts";
export { UNCHANGED_REASONS } from "./unchanged.ts";

export function createReducer(options: ReduceOptions): OutputReducer {
  const { sections } = options.source;
  if (!sections) return new Reducer(options);
  if (options.source.fidelity === "verbatim-within-budget") {
    const { QueryListReducer }: typeof import("./list/query-list-reducer.ts") = require("./list/query-list-reducer.ts");
    return new QueryListReducer(options, sections);
  }
  const { ListReducer }: typeof import("./list/list-reducer.ts") = require("./list/list-reducer.ts");
  return new ListReducer(options, sections);
}
