import { createSocket } from "node:dgram";
import { once } from "node:events";
import { EnetHost, type EnetHostOptions } from "./host.js";

const POLL_MS = 50;
/** The usual size holds about 250 datagrams, which a full host gets in a tenth of a second. */
const RECEIVE_BUFFER_BYTES = 1024 * 1024;

export interface ListenOptions extends Omit<EnetHostOptions, "now" | "transmit"> {
  readonly host: string;
  readonly port: number;
}

export interface Listener {
  readonly port: number;
  /** Tells every client that the connection is over. */
  close(): Promise<void>;
}

/** A `EnetHost` on a UDP port and the system's clock. */
export async function listen(options: ListenOptions): Promise<Listener> {
  const socket = createSocket({ type: "udp4", recvBufferSize: RECEIVE_BUFFER_BYTES });
  try {
    await once(socket.bind(options.port, options.host), "listening");
  } catch (error) {
    socket.close();
    throw error;
  }
  const host = new EnetHost({
    ...options,
    now: () => performance.now(),
    transmit: (datagram, { address, port }) => socket.send(datagram, port, address),
  });
  socket.on("message", (datagram, from) => host.receive(datagram, from));
  // A datagram that fails is one that is lost, which ENet makes up for.
  socket.on("error", () => {});
  const timer = setInterval(() => host.poll(), POLL_MS);
  return {
    port: socket.address().port,
    async close() {
      clearInterval(timer);
      socket.removeAllListeners("message");
      host.close();
      // The socket sends on a later turn of the event loop.
      await new Promise(setImmediate);
      await once(socket.close(), "close");
    },
  };
}
