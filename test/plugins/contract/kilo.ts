import opencode from "./opencode.ts";

// The payloads were captured as the extension sends them, so none is ignored.
export default { ...opencode, ignored: {} };
