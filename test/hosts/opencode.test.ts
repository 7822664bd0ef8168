import driver from "./drivers/opencode.ts";
import { defineOpenCodeSuite, VERSION_1 } from "./opencode-suite.ts";

await defineOpenCodeSuite(driver, VERSION_1);
