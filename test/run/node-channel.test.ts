import { expect, test } from "bun:test";
import { createSandbox, PITH } from "../support/pith.ts";

test.if(process.platform === "linux" && Bun.which("node") !== null)(
  "a wrapped Node process keeps its IPC channel",
  async () => {
    const parent = `require("child_process")
    .spawn(process.argv[1], ["wrap", "node", "-e", "process.send('hello')"], { stdio: ["ignore", 1, 2, "ipc"] })
    .on("message", (message) => console.log(message))`;
    expect(await createSandbox().run(["node", "-e", parent, PITH])).toMatchObject({ stdout: "hello\n", stderr: "" });
  },
);
