// Runs inside a new network namespace: offers the test's model, which listens on a socket file, on this namespace's
// loopback, and runs the host. Usage: bridge.ts '{"socket", "port", "argv", "env"}'
const { socket, port, argv, env } = JSON.parse(process.argv[2]);

await Bun.$`ip link set lo up`.env({ PATH: "/usr/sbin:/usr/bin:/sbin:/bin" });
Bun.serve({
  hostname: "127.0.0.1",
  port,
  idleTimeout: 0,
  fetch: async (request) =>
    fetch(request.url, { unix: socket, method: request.method, headers: request.headers, body: await request.bytes() }),
});
process.exit(await Bun.spawn(argv, { env, stdio: ["inherit", "inherit", "inherit"] }).exited);
