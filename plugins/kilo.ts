import { defineOpenCodeHost } from "./opencode/host.ts";

export default defineOpenCodeHost({
  name: "kilo",
  displayName: "Kilo",
  tested: "7.11.6",
  configNames: ["opencode", "kilo"],
});
