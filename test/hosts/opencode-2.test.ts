import { VERSION_2_DRIVER } from "./drivers/opencode.ts";
import { defineOpenCodeSuite, VERSION_2 } from "./opencode-suite.ts";

await defineOpenCodeSuite(VERSION_2_DRIVER, VERSION_2);
