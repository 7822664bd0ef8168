import { defineCommand } from "citty";
import { isPaused, setPaused } from "../system/pause.ts";
import { printLine } from "./_output.ts";

export default defineCommand({
  meta: { name: "resume", description: "Undo pith pause" },
  run() {
    const wasPaused = isPaused();
    setPaused(false);
    printLine(wasPaused ? "Resumed." : "pith was not paused.");
  },
});
