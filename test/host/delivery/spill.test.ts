import { expect, test } from "bun:test";
import { resolveSpillFile } from "../../../src/host/delivery/spill.ts";

const check = (path, directory = "/data/spills") => resolveSpillFile(path, directory, /^out-\d+$/);

test("a file of the host's is given by its resolved path", () => {
  expect(check("/data/spills/link/../out-1")).toEqual({ file: "/data/spills/out-1" });
  expect(check("C:\\data\\out-1", "C:/data/")).toEqual({ file: "C:/data/out-1" });
});

test.each([
  "/data/spills/key",
  "/data/spills/../out-1",
  "/data/spills-2/out-1",
  "/data/spills/sub/out-1",
  "out-1",
  "",
  7,
])("%j is refused", (path) => expect(check(path)).toBeUndefined());

test("a directory that is not known admits nothing", () => {
  expect(check(`${process.cwd()}/out-1`, "")).toBeUndefined();
});
