import { join } from "node:path";

/** The second form is for a user who is not root. Without either, hosts rely on their offline settings alone. */
const UNSHARE = [
  ["unshare", "--net"],
  ["unshare", "--net", "--map-root-user"],
].find((argv) => Bun.which(argv[0]) && Bun.spawnSync([...argv, "true"]).success);

/** Serves `fetch` on loopback, and wraps commands so that it is the only server that they can reach. */
export function serveIsolated(fetch, directory) {
  const socket = join(directory, `${crypto.randomUUID().slice(0, 8)}.sock`);
  const tcp = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch });
  const unix = Bun.serve({ unix: socket, idleTimeout: 0, fetch });
  const { port } = tcp;
  const bridge = [process.execPath, "--no-env-file", join(import.meta.dir, "bridge.ts")];
  return {
    url: `http://127.0.0.1:${port}`,
    wrap: (argv, env) => (UNSHARE ? [...UNSHARE, ...bridge, JSON.stringify({ socket, port, argv, env })] : argv),
    stop: () => Promise.all([tcp.stop(true), unix.stop(true)]),
  };
}
