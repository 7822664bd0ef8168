import { createDriver } from "./opencode.ts";

export default createDriver({
  name: "kilo",
  package: `@kilocode/cli-${process.platform}-${process.arch}`,
  version: "7.11.6",
  typesPackage: "@kilocode/plugin",
  env: {
    KILO_NO_DAEMON: "1",
    KILO_TELEMETRY_LEVEL: "off",
    KILO_DISABLE_SESSION_INGEST: "1",
    KILO_DISABLE_PRESENCE: "1",
    KILO_DISABLE_CODEBASE_INDEXING: "1",
  },
});
