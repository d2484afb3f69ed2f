import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  readDatagram,
  Type,
  writeAcknowledge,
  writeDatagram,
  writePacket,
} from "../../../client-sdk/gateway/enet/datagram.js";
import { EnetHost } from "../../../client-sdk/gateway/enet/host.js";
import { Inbox } from "../../../client-sdk/gateway/enet/inbox.js";
import { listen } from "../../../client-sdk/gateway/enet/socket.js";
import { until } from "../../support/server.js";
import { connectLibenet, describeWithLibenet, startUdpRelay } from "./libenet.js";
import { recorded } from "./recordings.js";

const LIMITS = { connectionsMax: 3, connectionsPerAddress: 2, packetBytesMax: 1_200_000 };
const CONNECT = recorded("leavers", "datagrams")[0].bytes;
const numRuns = Number(process.env.LIXRACE_FUZZ_RUNS ?? 1000);

/** A host with no socket, on a clock that the test sets. */
function makeHost() {
  const seen = { now: 0, sent: [], peers: [], packets: [], skipped: [], closed: [] };
  const host = new EnetHost({
    ...LIMITS,
    now: () => seen.now,
    transmit: (datagram) => seen.sent.push(datagram),
    onConnect(peer) {
      seen.peers.push(peer);
      peer.events.on("packet", (packet) => seen.packets.push(packet));
      peer.events.on("skipped", (bytes) => seen.skipped.push(bytes));
      peer.events.on("close", (reason) => seen.closed.push(reason));
    },
  });
  let nextPort = 1000;
  /** Undefined if the host does not answer. */
  function greet(address = "192.0.2.1") {
    const from = { address, port: nextPort++ };
    seen.sent.length = 0;
    host.receive(CONNECT, from);
    if (seen.sent.length === 0) return undefined;
    const { sendTime, commands } = readDatagram(seen.sent[0]);
    const header = { peerId: commands[0].bytes.readUInt16BE(4), session: commands[0].bytes[7] };
    const send = (...some: Buffer[]) => host.receive(writeDatagram(header, 0, some), from);
    return { from, header, send, answer: (time = sendTime) => send(writeAcknowledge(commands[0], time)), sendTime };
  }
  function connect(address?: string) {
    const client = greet(address);
    client?.answer();
    return client;
  }
  async function pass(milliseconds: number) {
    for (const end = seen.now + milliseconds; seen.now < end; await Promise.resolve()) {
      seen.now += 25;
      host.poll();
    }
  }
  const commandsSent = (type: number) =>
    seen.sent.splice(0).flatMap((datagram) => readDatagram(datagram).commands.filter((some) => some.type === type));
  return { host, seen, greet, connect, pass, commandsSent };
}

const bytesIn = (buffers: Buffer[]) => buffers.reduce((sum, { length }) => sum + length, 0);

describe("the recorded datagrams", () => {
  test.each(["two-games", "leavers"])("of %s give the recorded packets, each way", (name) => {
    const packets = [];
    const inboxes = new Map();
    for (const { peer, direction, bytes, lost } of recorded(name, "datagrams")) {
      const { sendTime, commands } = readDatagram(bytes);
      expect((sendTime === undefined ? 2 : 4) + bytesIn(commands.map((command) => command.bytes))).toBe(bytes.length);
      const key = `${peer} ${direction}`;
      const listener = { packet: (packet) => packets.push(`${key} ${packet.toString("hex")}`) };
      if (!inboxes.has(key)) inboxes.set(key, new Inbox({ packetBytesMax: 1e6, bytesLeft: 1e6 }, listener));
      const carriers = commands.filter(({ type }) => type === Type.reliable || type === Type.fragment);
      if (!lost) for (const command of carriers) inboxes.get(key).add(command);
    }
    expect(packets).toEqual(recorded(name, "packets").map(({ peer, direction, hex }) => `${peer} ${direction} ${hex}`));
  });
});

describe("a host", () => {
  test("sends an address that has not answered no more bytes than came from it, however long it waits", async () => {
    const { host, seen, greet, pass } = makeHost();
    const client = greet();
    client.answer(client.sendTime ^ 1);
    client.send(...writePacket(Buffer.from("early"), 1, 1400));
    await pass(5000);
    expect(seen.sent).toHaveLength(1);
    host.receive(CONNECT, client.from);
    expect(seen.sent[1]).toEqual(seen.sent[0]);
    expect(seen.sent[0].length).toBeLessThanOrEqual(CONNECT.length);
    await pass(6000);
    client.answer();
    expect([seen.sent.length, seen.peers, seen.packets]).toEqual([2, [], []]);
  });

  test("repeats the verify for a client whose acknowledge was lost, when its hello comes again", () => {
    const { greet, commandsSent } = makeHost();
    const client = greet();
    client.send(...writePacket(Buffer.alloc(48), 1, 1400));
    expect(commandsSent(Type.verify)).toHaveLength(2);
  });

  test("takes a datagram only from the connection's address, port and session (ENET6)", () => {
    const { host, seen, connect } = makeHost();
    const { header, from } = connect();
    const commands = writePacket(Buffer.from("hi"), 1, 1400);
    host.receive(writeDatagram(header, 0, commands), { ...from, port: 9 });
    host.receive(writeDatagram(header, 0, commands), { ...from, address: "192.0.2.9" });
    host.receive(writeDatagram({ ...header, session: header.session ^ 1 }, 0, commands), from);
    expect(seen.packets).toEqual([]);
    host.receive(writeDatagram(header, 0, commands), from);
    expect(seen.packets.join()).toBe("hi");
  });

  test("bounds connections, and frees the place of one that closes", () => {
    const { seen, connect } = makeHost();
    const answered = ["1", "1", "1", "2", "3"].map((last) => connect(`192.0.2.${last}`) !== undefined);
    expect(answered).toEqual([true, true, false, true, false]);
    seen.peers[0].close("ended");
    expect(connect("192.0.2.1")).toBeDefined();
  });

  test("lets a client in behind any number of connects that are never completed", () => {
    const { seen, greet, connect } = makeHost();
    const first = greet();
    for (let count = 0; count < 5000; count++) greet("198.51.100.1");
    first.answer();
    expect(seen.peers).toHaveLength(0);
    connect();
    expect(seen.peers).toHaveLength(1);
  });

  test("keeps to the window, resends, and gives up after 30 seconds of silence (NET4)", async () => {
    const { seen, connect, pass, commandsSent } = makeHost();
    connect();
    seen.peers[0].send(Buffer.alloc(200_000));
    await pass(100);
    const first = commandsSent(Type.fragment);
    expect(Math.floor(65_536 / first[0].bytes.length)).toBe(first.length);
    await pass(500);
    expect(commandsSent(Type.fragment)).toEqual(first);
    await pass(29_000);
    expect(seen.closed).toEqual([]);
    await pass(3000);
    expect(seen.closed).toEqual(["timeout"]);
  });

  test("drops a client for which too much waits", async () => {
    const { seen, connect, pass } = makeHost();
    connect();
    for (let count = 0; count < 3; count++) seen.peers[0].send(Buffer.alloc(1_000_000));
    await pass(50);
    expect(seen.closed).toEqual(["backlog"]);
  });

  test("leaves unacknowledged what it has no room to hold, and takes it later (ENET13)", () => {
    const { seen, connect, commandsSent } = makeHost();
    const client = connect();
    const packet = Buffer.alloc(1_100_000, "abcdefg");
    const fragments = writePacket(packet, 1, 1400);
    for (const fragment of fragments.slice(1, -1)) client.send(fragment);
    const held = commandsSent(Type.acknowledge).length;
    expect(held).toBe(Math.floor(2 ** 20 / fragments[0].length));
    for (const fragment of [fragments[0], ...fragments.slice(held + 1)]) client.send(fragment);
    expect(seen.packets.map((some) => some.equals(packet))).toEqual([true]);
  });

  test("skips a packet over the limit and goes on, but drops a client whose fragments do not fit together", () => {
    const { seen, connect } = makeHost();
    const client = connect();
    const large = writePacket(Buffer.alloc(1_200_001), 1, 1400);
    for (const command of [...large, ...writePacket(Buffer.from("next"), large.length + 1, 1400)]) client.send(command);
    expect([seen.skipped, seen.packets.join(), seen.closed]).toEqual([[1_200_001], "next", []]);
    client.send(writePacket(Buffer.alloc(3000), large.length + 1, 1400)[1]);
    expect(seen.closed).toEqual(["malformed"]);
  });

  test("holds unfinished packets within one budget, which each gives back", () => {
    const budget = { packetBytesMax: 5000, bytesLeft: 5000 };
    const outcomes = [];
    const listener = { packet: () => outcomes.push("whole"), skipped: () => outcomes.push("skipped") };
    const commands = writePacket(Buffer.alloc(4000), 1, 1400).map(
      (bytes) => readDatagram(writeDatagram({ peerId: 0, session: 0 }, 0, [bytes])).commands[0],
    );
    const [first, second] = [new Inbox(budget, listener), new Inbox(budget, listener)];
    for (const command of commands.slice(0, 2)) first.add(command);
    for (const command of commands) second.add(command);
    first.add(commands[2]);
    expect([outcomes, budget.bytesLeft]).toEqual([["skipped", "whole"], 5000]);
  });

  test("outlives damaged datagrams, answers strangers with no more than they sent, and still serves", async () => {
    const samples = recorded("leavers", "datagrams").map(({ bytes }) => bytes);
    const damaged = fc
      .tuple(fc.nat(samples.length - 1), fc.array(fc.tuple(fc.nat(60), fc.nat(255)), { maxLength: 4 }), fc.nat(3000))
      .map(([index, changes, end]) =>
        Object.assign(Buffer.from(samples[index]), Object.fromEntries(changes)).subarray(0, end),
      );
    const connects = fc
      .tuple(fc.nat(51), fc.nat(255))
      .map(([at, byte]) => Object.assign(Buffer.from(CONNECT), { [at]: byte }));
    const datagram = fc.oneof(damaged, connects, fc.uint8Array({ maxLength: 80 }).map(Buffer.from));
    const property = fc.asyncProperty(fc.array(datagram, { maxLength: 20, size: "max" }), async (datagrams) => {
      const { host, seen, connect, pass } = makeHost();
      for (const bytes of datagrams) host.receive(bytes, { address: "198.51.100.1", port: 1 });
      await pass(100);
      expect(bytesIn(seen.sent)).toBeLessThanOrEqual(bytesIn(datagrams));
      const client = connect();
      for (const bytes of datagrams) client.send(bytes.subarray(bytes[0] & 0x80 ? 4 : 2));
      await pass(100);
      expect(seen.sent.every(({ length }) => length <= 1392)).toBe(true);
      connect("192.0.2.2").send(...writePacket(Buffer.from("still here"), 1, 1400));
      expect(`${seen.packets.at(-1)}`).toBe("still here");
    });
    await fc.assert(property, { seed: 16, numRuns });
  });
});

describeWithLibenet("against libenet", () => {
  /** Sends the packets to a host that echoes them. Gives what came back, and the relay's counts. */
  async function echo(packets: Buffer[], faults = {}) {
    let served;
    const listener = await listen({
      ...LIMITS,
      host: "127.0.0.1",
      port: 0,
      onConnect(peer) {
        served = peer;
        peer.events.on("packet", (packet) => peer.send(packet));
      },
    });
    const relay = await startUdpRelay(listener.port, faults);
    const echoed: Buffer[] = [];
    const events = [];
    let sent = 0;
    const onFrame = (frame) => {
      echoed.push(...frame.packets);
      if (frame.event) events.push(frame.event);
      while (sent < Math.min(packets.length, echoed.length + 500)) link.send(packets[sent++]);
    };
    const link = connectLibenet(relay.port, onFrame, 1);
    onTestFinished(async () => {
      await link.close();
      relay.close();
      await listener.close();
    });
    await until(() => echoed.length >= packets.length || events.length > 1);
    const digest = (some: Buffer[]) =>
      createHash("sha256")
        .update(some.map((one) => one.toString("hex")).join())
        .digest("hex");
    expect([echoed.length, digest(echoed)]).toEqual([packets.length, digest(packets)]);
    return { served, link, events, counts: relay.counts };
  }

  test("packets and fragments come back whole and in order with a tenth lost and the rest shuffled", async () => {
    const small = Array.from({ length: 300 }, (_, index) => Buffer.alloc(1 + ((index * 97) % 3000), `${index}`));
    const { counts } = await echo([...small, Buffer.alloc(300_000, "large one")], { loss: 0.1, jitterMs: 10 });
    expect(counts.lost).toBeGreaterThan(counts.passed / 15);
  });

  test("sequence numbers wrap, and an orderly end delivers the last words first (ENET24)", async () => {
    const { served, events } = await echo(Array.from({ length: 66_000 }, (_, index) => Buffer.from(`${index}`)));
    await served.end();
    await until(() => events.length > 1);
    expect([events, served.isOpen]).toEqual([["connect", "disconnect"], false]);
  });

  test("a client that leaves abruptly is gone at once (ENET22)", async () => {
    const { served, link } = await echo([Buffer.from("bye")]);
    const reason = new Promise((resolve) => served.events.on("close", resolve));
    await link.close();
    expect(await reason).toBe("left");
  });
});
