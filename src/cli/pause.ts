import { defineCommand } from "citty";
import { setPaused } from "../system/pause.ts";
import { printLine } from "./_output.ts";

export default defineCommand({
  meta: { name: "pause", description: "Stop compacting and pruning, also in hosts that are running" },
  run() {
    setPaused(true);
    printLine('Paused: output reaches the model unchanged until "pith resume". Preview and turns continue.');
  },
});
