import { expect, test } from "bun:test";
import { join } from "node:path";
import { ROOT } from "../support/pith.ts";

test.each(["hook/main.ts", "run/shell.ts", "run/wrap.ts", "compact/reduce-json.ts"])(
  "%s can reach neither citty nor consola",
  async (entry) => {
    const { metafile } = await Bun.build({ entrypoints: [join(ROOT, "src", entry)], target: "bun", metafile: true });
    const modules = Object.keys(metafile.inputs);
    expect(modules).toContainEqual(expect.stringContaining("compaction.ts"));
    expect(modules.filter((path) => /citty|consola|src\/cli\//.test(path))).toEqual([]);
  },
);
