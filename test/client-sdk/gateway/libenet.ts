import { spawn, spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { SeededRandom } from "../../../shared/race/index.js";
import { describeNeeding } from "../../support/reference.js";

const PYTHON = "/usr/bin/python3";

export const hasLibenet = spawnSync(PYTHON, ["-c", "import enet"]).status === 0;

export function describeWithLibenet(name: string, suite: () => void) {
  describeNeeding(hasLibenet, "Debian's python3-enet", name, suite);
}

export interface Frame {
  packets: Buffer[];
  event?: "connect" | "disconnect";
  roundTripMs: number;
}

/** A connection from the library that Lix itself loads, to a port on loopback. */
export function connectLibenet(port: number, onFrame: (frame: Frame) => void, frameMs = 1000 / 60) {
  const child = spawn(PYTHON, [join(import.meta.dirname, "libenet.py"), `${port}`, `${frameMs / 1000}`], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "close");
  // It ends by itself when the server disconnects.
  child.stdin.on("error", () => {});
  createInterface({ input: child.stdout }).on("line", (line) => {
    const frame = JSON.parse(line);
    onFrame({ ...frame, packets: frame.packets.map((hex) => Buffer.from(hex, "hex")) });
  });
  return {
    send: (packet: Buffer) => void child.stdin.write(`${packet.toString("hex")}\n`),
    async close() {
      child.stdin.end();
      await exited;
    },
  };
}

export interface LinkFaults {
  /** Each way. */
  delayMs?: number;
  /** Added at random, so that datagrams overtake each other. */
  jitterMs?: number;
  loss?: number;
  /** The loopback address that the server sees. */
  from?: string;
}

/** A relay on loopback for one client, which delays and loses datagrams. */
export async function startUdpRelay(port: number, faults: LinkFaults) {
  const random = new SeededRandom(16);
  const [front, back] = [
    createSocket("udp4").bind(0, "127.0.0.1"),
    createSocket("udp4").bind(0, faults.from ?? "127.0.0.1"),
  ];
  await Promise.all([once(front, "listening"), once(back, "listening")]);
  const counts = { passed: 0, lost: 0 };
  let clientPort = 0;
  let isOpen = true;
  const pass = (send: () => void) => {
    const { delayMs = 0, jitterMs = 0, loss = 0 } = faults;
    const isLost = random.chance(loss);
    counts[isLost ? "lost" : "passed"]++;
    if (!isLost) setTimeout(() => isOpen && send(), delayMs + random.below(jitterMs + 1));
  };
  front.on("message", (datagram, from) => {
    clientPort = from.port;
    pass(() => back.send(datagram, port, "127.0.0.1"));
  });
  back.on("message", (datagram) => pass(() => front.send(datagram, clientPort, "127.0.0.1")));
  return {
    port: front.address().port,
    counts,
    close() {
      isOpen = false;
      front.close();
      back.close();
    },
  };
}
