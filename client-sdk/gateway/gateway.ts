import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { LixraceClient, type RoomEntry, type SavedSeat } from "../sdk/index.js";
import type { Peer } from "./enet/peer.js";
import { listen } from "./enet/socket.js";
import { LEVEL_BYTES_MAX, LevelFiles } from "./level-files.js";
import { type Hello, LIX_VERSION, readPacket, writeChat, writeGreeting } from "./packets.js";
import { LixPlayer, type PlayerServices } from "./player.js";

export const GATEWAY_DEFAULTS = { host: "127.0.0.1", port: 22934, connectionsMax: 500, connectionsPerAddress: 50 };

const HELLO_MS_MAX = 10_000;
const FAREWELL_MS_MAX = 1000;
const ROOMS_LISTED_MAX = 200;
const SEATS_KEPT = { max: 10_000, ttl: 60 * 60_000 };

export type GatewayLog = (level: "info" | "error", details: Record<string, unknown>, message: string) => void;

export interface GatewayOptions extends Partial<typeof GATEWAY_DEFAULTS> {
  /** The server's address. */
  readonly url: string;
  /** The server's `gatewayToken`. Without it, the server sees every player at the gateway's address. */
  readonly token?: string;
  readonly log?: GatewayLog;
}

export interface RunningGateway {
  readonly port: number;
  /** Says goodbye to its clients, and leaves their seats. */
  close(): Promise<void>;
}

/** Lets Lix's own client play on a server. Rejects if that does not answer, or the port cannot be had. */
export async function startGateway(options: GatewayOptions): Promise<RunningGateway> {
  const { url, token, log = () => {}, ...listening } = { ...GATEWAY_DEFAULTS, ...options };
  const clientFor = (address?: string): LixraceClient => {
    const headers = token ? { "x-lixrace-gateway": token, ...(address && { "x-forwarded-for": address }) } : undefined;
    return new LixraceClient(url, { anonymous: true, headers });
  };
  const own = clientFor();
  const { publicUrl } = await own.api.info();
  const players = new Map<Peer, LixPlayer>();
  const services = {
    players,
    levels: new LevelFiles(),
    rooms: [] as readonly RoomEntry[],
    publicUrl: publicUrl?.replace(/\/?$/, "/"),
    seats: new LRUCache<string, SavedSeat>(SEATS_KEPT),
    clientFor,
    onError(error: unknown, address: string): void {
      log("error", { address, error: (error as Error).stack }, "a Lix client's connection failed");
    },
  };
  const listener = await listen({
    ...listening,
    // A level's packet has two bytes in front of the file.
    packetBytesMax: LEVEL_BYTES_MAX + 2,
    onConnect: (peer) => serve(peer, services, log),
  });
  const stopWatching = own.watchRooms(
    (rooms) => {
      services.rooms = rooms.filter(({ map, solo }) => map.kind === "lix" && !solo).slice(0, ROOMS_LISTED_MAX);
    },
    (notice) => {
      // Those in a room hear it from there.
      for (const { screen } of players.values()) if (screen.room === 0) screen.say(notice);
    },
  );
  return {
    port: listener.port,
    async close() {
      stopWatching();
      for (const { screen } of players.values()) screen.say("The server is stopping.");
      const heard = Promise.all([...players.keys()].map((peer) => peer.acknowledged()));
      await Promise.race([heard, sleep(FAREWELL_MS_MAX, undefined, { ref: false })]);
      await listener.close();
      await Promise.all([...players.values()].map(({ left }) => left));
    },
  };
}

function serve(peer: Peer, services: PlayerServices, log: GatewayLog): void {
  const { players } = services;
  const { address } = peer;
  const deadline = setTimeout(() => peer.close("timeout"), HELLO_MS_MAX);
  let hasGreeted = false;
  peer.events.on("packet", (bytes) => {
    const packet = readPacket(bytes);
    if (packet?.type !== "hello") return packet && players.get(peer)?.receive(packet);
    if (hasGreeted) return;
    hasGreeted = true;
    if (!admits(peer, packet)) return;
    clearTimeout(deadline);
    players.set(peer, new LixPlayer(peer, packet, services));
    log("info", { address, version: packet.version.join(".") }, "a Lix client connected");
  });
  peer.events.on("skipped", () => players.get(peer)?.screen.say("A level may have 1 MiB at most."));
  peer.events.on("close", async (reason) => {
    clearTimeout(deadline);
    await players.get(peer)?.left;
    if (players.delete(peer)) log("info", { address, reason }, "a Lix client left");
  });
}

/** Other versions have other rules. The chat goes first, as the client disconnects on the refusal (NET15). */
function admits(peer: Peer, { version: [major, minor] }: Hello): boolean {
  const difference = major - LIX_VERSION[0] || minor - LIX_VERSION[1];
  if (difference === 0) return true;
  const advice = `This server plays by the rules of Lix ${LIX_VERSION[0]}.${LIX_VERSION[1]}, and takes no other version.`;
  for (const packet of [...writeChat(0, advice), writeGreeting(difference < 0 ? "tooOld" : "tooNew", 0)]) {
    peer.send(packet);
  }
  void peer.end();
  return false;
}
