// Runs inside the host. OpenCode 1 and Kilo call `server`, and OpenCode 2 calls `setup`.

import type { Installation } from "../../src/host/families/extension-types.ts";
import { createVersion1Hooks } from "./version-1.ts";
import { registerVersion2Hooks } from "./version-2.ts";

declare const INSTALLATION: Installation;

// The host rejects a second plugin with the same id.
export default { id: `pith.${INSTALLATION.scope}`, server: createVersion1Hooks, setup: registerVersion2Hooks };
