import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A TCP proxy on loopback that delays each chunk, in order, and can cut its connections. */
export async function startDelayProxy(targetPort: number, delayMs: () => number = () => 0) {
  const sockets = new Set<Socket>();
  const state = { refusing: false };

  function forward(from: Socket, to: Socket) {
    let previous = Promise.resolve();
    const later = (deliver: () => void) => {
      const due = new Promise((resolve) => setTimeout(resolve, delayMs()));
      previous = previous.then(() => due).then(deliver);
    };
    sockets.add(from);
    from.setNoDelay(true);
    from.on("data", (chunk) => later(() => to.write(chunk)));
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      later(() => to.end());
    });
  }

  const proxy = createServer((client) => {
    if (state.refusing) return void client.destroy();
    const server = connect(targetPort, "127.0.0.1");
    forward(client, server);
    forward(server, client);
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");

  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    state,
    cut,
    close() {
      cut();
      proxy.close();
    },
  };
}
