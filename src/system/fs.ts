/** `import … from "node:fs"` reads every getter of the module, which loads streams: a millisecond on each call. */
export const fs = process.getBuiltinModule("node:fs");
