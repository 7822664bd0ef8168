import { defineOpenCodeHost } from "./opencode/host.ts";

export default defineOpenCodeHost({
  name: "opencode",
  displayName: "OpenCode",
  tested: "1.19.6",
  alsoTested: ["2.2.5"],
  configNames: ["opencode"],
});
