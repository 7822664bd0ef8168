import { describe, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "@msgpack/msgpack";
import { Connection, connectWhenReady, UnavailableError } from "../../src/preview/neovim/connection.ts";
import { chooseInstance } from "../../src/preview/neovim/project.ts";
import { isOwnSocket } from "../../src/preview/neovim/sockets.ts";

describe("choosing an instance", () => {
  const home = mkdtempSync(join(process.env.TMPDIR, "h"));
  const at = (path) => join(home, path);
  for (const repository of [".", "code/app", "code/other", "code/app/vendor/lib"]) {
    mkdirSync(at(`${repository}/.git/HEAD`), { recursive: true });
  }
  const instance = (cwd, more = {}) => ({ cwd: at(cwd), files: [], hasUi: true, pid: 1, ...more });
  const chosen = (instances, cwd, file) =>
    instances.indexOf(chooseInstance(instances, { cwd: at(cwd), paths: [at(file)], home }));

  test.each([
    ["the repository's root", "code/app", "code/app/src", true],
    ["another folder of the repository", "code/app/docs", "code/app/src", true],
    ["a folder above, outside any repository", "notes", "notes/2027", true],
    ["another repository", "code/other", "code/app", false],
    ["a name that only starts alike", "note", "notes", false],
    ["a folder of repositories", "code", "code/app", false],
    ["home, although it is a repository", "", "notes", false],
    ["a project below the agent", "code/other", "code", false],
    ["a repository inside this one", "code/app/vendor/lib", "code/app", false],
  ])("%s", (_, directory, cwd, isChosen) => {
    expect(chosen([instance(directory)], cwd, `${cwd}/a`)).toBe(isChosen ? 0 : -1);
  });

  test("a directory above counts with a file of the project open, and one below with the edited file in it", () => {
    expect(chosen([instance("", { files: [at("code/app/b")] })], "code/app", "code/app/a")).toBe(0);
    expect(chosen([instance("code/other"), instance("code/app")], "code", "code/app/a")).toBe(1);
  });

  test("a screen comes first, then the longest directory, then the open file, then the newest", () => {
    const best = (first, second) => chosen([first, second], "code/app", "code/app/src/a");
    expect(best(instance("code/app/src", { hasUi: false }), instance("code/app"))).toBe(1);
    expect(best(instance("code/app"), instance("code/app/src"))).toBe(1);
    expect(best(instance("code/app/documents"), instance("code/app"))).toBe(1);
    expect(best(instance("code/app", { pid: 2 }), instance("code/app", { files: [at("code/app/src/a")] }))).toBe(1);
    expect(best(instance("code/app"), instance("code/app", { pid: 2 }))).toBe(1);
  });
});

/** A socket of our own that answers anything with these pieces, one at a time. */
function startPeer(pieces) {
  const unix = join(mkdtempSync(join(process.env.TMPDIR, "n")), "s");
  async function data(socket) {
    for (const piece of pieces) {
      socket.write(piece);
      await Bun.sleep(1);
    }
  }
  return Bun.listen({ unix, socket: { data } });
}

test("messages are read however they are cut, and other notifications are skipped", async () => {
  const reply = { text: "é".repeat(9) };
  const bytes = Buffer.concat([
    encode([2, "plugin", ["no"]]),
    encode([2, "pith", ["yes"]]),
    encode([1, 0, null, reply]),
  ]);
  for (const size of [1, 7, 1000]) {
    const count = Math.ceil(bytes.length / size);
    using server = startPeer(Array.from({ length: count }, (_, at) => bytes.subarray(at * size, (at + 1) * size)));
    using connection = await Connection.open(server.unix, 30_000);
    expect(await connection.request("any", [])).toEqual(reply);
    expect(await connection.waitForNotification(30_000)).toBe("yes");
  }
});

test.each([
  ["is not Neovim", ["HTTP/1.1 400\r\n\r\n"], 1e6],
  ["says nothing", [], 5],
])("a peer that %s is unavailable", async (_, pieces, timeout) => {
  using server = startPeer(pieces);
  expect(await connectWhenReady(server.unix, timeout).catch((error) => error)).toBeInstanceOf(UnavailableError);
});

test("only a socket file is an address", () => {
  using server = startPeer([]);
  writeFileSync(`${server.unix}.txt`, "");
  const addresses = [server.unix, `${server.unix}.txt`, `${server.unix}/below`, "localhost:6666", ""];
  expect(addresses.map(isOwnSocket)).toEqual([true, false, false, false, false]);
});
