import { decodeMulti, encode } from "@msgpack/msgpack";

const [REQUEST, RESPONSE, NOTIFICATION] = [0, 1, 2];

/** Neovim exited (`isDead`) or timed out. That is expected, so it is never logged. */
export class UnavailableError extends Error {
  constructor(
    reason: string,
    readonly isDead = false,
  ) {
    super(reason);
  }
}

/** msgpack-RPC over a Unix socket or a named pipe. */
export class Connection {
  private socket?: Bun.Socket;
  private writeBuffer: Uint8Array = new Uint8Array();
  private readBuffer: Uint8Array = new Uint8Array();
  private nextId = 0;
  private readonly replies = new Map<number, PromiseWithResolvers<unknown>>();
  private readonly notified = Promise.withResolvers<unknown>();
  private readonly closed = Promise.withResolvers<undefined>();

  private constructor(
    readonly address: string,
    /** The default timeout of a request. */
    readonly timeoutMs: number,
  ) {}

  static async open(address: string, timeoutMs: number): Promise<Connection> {
    const connection = new Connection(address, timeoutMs);
    connection.socket = await Bun.connect({
      unix: address,
      socket: {
        data: (_, chunk) => connection.receive(chunk),
        drain: () => connection.flush(),
        close: () => connection.closed.resolve(undefined),
        error: () => connection.close(),
      },
    }).catch(() => Promise.reject(new UnavailableError("does not accept connections", true)));
    return connection;
  }

  request(method: string, params: unknown[], timeoutMs = this.timeoutMs): Promise<unknown> {
    const reply = Promise.withResolvers<unknown>();
    const id = this.nextId++;
    this.replies.set(id, reply);
    this.writeBuffer = Buffer.concat([
      this.writeBuffer,
      encode([REQUEST, id, method, params], { ignoreUndefined: true }),
    ]);
    this.flush();
    return this.waitForReply(reply.promise, timeoutMs);
  }

  /** The first argument of the first notification named "pith". Plugins broadcast others to every client. */
  waitForNotification(timeoutMs: number): Promise<unknown> {
    return this.waitForReply(this.notified.promise, timeoutMs);
  }

  close(): void {
    this.socket?.terminate();
    this.closed.resolve(undefined);
  }

  [Symbol.dispose](): void {
    this.close();
  }

  private waitForReply(reply: Promise<unknown>, timeoutMs: number): Promise<unknown> {
    let timer: Timer;
    return new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new UnavailableError("is busy")), timeoutMs);
      reply.then(resolve, reject);
      this.closed.promise.then(() => reject(new UnavailableError("closed the connection", true)));
    }).finally(() => clearTimeout(timer));
  }

  private flush(): void {
    this.writeBuffer = this.writeBuffer.subarray(Math.max(0, this.socket?.write(this.writeBuffer) ?? 0));
  }

  private receive(chunk: Uint8Array): void {
    this.readBuffer = Buffer.concat([this.readBuffer, chunk]);
    try {
      for (const message of [...decodeMulti(this.readBuffer)]) this.dispatch(message as unknown[]);
      this.readBuffer = new Uint8Array();
    } catch (error) {
      // The decoder throws this for an incomplete message. Anything else means that the peer is not Neovim.
      if (!(error instanceof RangeError)) this.close();
    }
  }

  private dispatch([type, key, detail, result]: unknown[]): void {
    if (type === NOTIFICATION && key === "pith") this.notified.resolve((detail as unknown[])[0]);
    if (type !== RESPONSE) return;
    const reply = this.replies.get(key as number);
    if (detail) reply?.reject(new Error(`Neovim: ${String((detail as unknown[])[1]).split("\n")[0]}`));
    else reply?.resolve(result);
  }
}

/** A `catch` handler that rethrows every error except `UnavailableError`. */
export function ignoreUnavailable(error: unknown): undefined {
  if (!(error instanceof UnavailableError)) throw error;
}

/** Connects to a Neovim that can process requests. At a prompt it answers `nvim_get_mode` and nothing else. */
export async function connectWhenReady(address: string, timeoutMs: number): Promise<Connection> {
  const connection = await Connection.open(address, timeoutMs);
  try {
    const { mode, blocking } = (await connection.request("nvim_get_mode", [])) as { mode: string; blocking: boolean };
    if (mode.startsWith("r")) throw new UnavailableError("is waiting at a prompt");
    // A key sequence is incomplete. Other requests are answered once it is complete.
    if (blocking) await connection.request("nvim_eval", ["0"]);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}
