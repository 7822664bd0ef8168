import { join } from "pathe";
import { BINARY, compileBinary, ROOT } from "./release/compile.ts";
import { buildRelease } from "./release/release.ts";

if (process.argv[2] === "release") await buildRelease(join(ROOT, "dist/release"));
else await compileBinary(BINARY);
