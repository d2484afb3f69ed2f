import { once } from "node:events";
import { createServer, type Server as HttpServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { defineRoom, defineServer, LocalDriver, LocalPresence, matchMaker } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import type { Logger } from "pino";
import { LIST_ROOM, MATCH_ROOM } from "../../shared/protocol/messages.js";
import type { Reservation } from "../rooms/cluster.js";
import type { Room, RoomSockets } from "../rooms/room.js";
import { keysOf, newSeatToken } from "../rooms/seat-keys.js";
import { SettingError, type Settings } from "../settings.js";
import { addressOfProcess } from "./address.js";
import { type ListOptions, ListRoom } from "./list-room.js";
import { MatchRoom } from "./match-room.js";
import { createTransport, type SocketRules } from "./transport.js";

// Room for the state of a full room. Colyseus would grow it by itself, but with a warning on the console.
Encoder.BUFFER_SIZE = 64 * 1024;

/** Longer than a proxy's or a client's own, so that the server never closes a connection that they are about to use. */
const KEEP_ALIVE_MS = 75_000;

export interface ColyseusOptions extends ListOptions, Pick<SocketRules, "allowsOrigin"> {
  readonly settings: Settings;
  readonly logger: Logger;
}

/**
 * Colyseus, for the sockets and the synchronized state of this process alone. Its own matchmaking reads every listing,
 * and ends the process on an error from Redis, so rooms are found and made by ours.
 */
export class ColyseusServer {
  private readonly http: HttpServer = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  private readonly server: ReturnType<typeof defineServer>;
  private listRoom: Promise<ListRoom> | undefined;

  constructor(private readonly options: ColyseusOptions) {
    const { settings, logger, allowsOrigin } = options;
    this.server = defineServer({
      rooms: { [MATCH_ROOM]: defineRoom(MatchRoom), [LIST_ROOM]: defineRoom(ListRoom) },
      transport: createTransport(this.http, { ...settings, allowsOrigin }),
      presence: new LocalPresence(),
      driver: new LocalDriver(),
      publicAddress: settings.redisUrl === undefined ? undefined : addressOfProcess(settings),
      logger: logger.child({ part: "colyseus" }),
      greet: false,
      gracefullyShutdown: false,
    });
  }

  /** Colyseus's own routes have no limits, so `app` takes every request. Returns the port. */
  async listen(app: RequestListener): Promise<number> {
    const { host, port } = this.options.settings;
    try {
      // On a port that is in use, Colyseus's own promise never settles.
      await Promise.all([this.server.listen(port, host), once(this.http, "listening")]);
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === "EADDRINUSE") throw new SettingError(`port ${port} on ${host} is in use. Pick another with --port.`);
      throw new SettingError(`cannot listen on --host ${host} and --port ${port}: ${message}`);
    }
    this.http.removeAllListeners("request").on("request", app);
    return (this.http.address() as AddressInfo).port;
  }

  async openSockets(room: Room): Promise<RoomSockets> {
    await matchMaker.handleCreateRoom(MATCH_ROOM, { room, limit: this.options.limit }, undefined, room.id);
    return (matchMaker.getLocalRoomById(room.id) as MatchRoom).sockets;
  }

  /** A place among those who watch the list of rooms. */
  async reserveList(address: string | undefined): Promise<Reservation> {
    const { limit, publicRooms } = this.options;
    limit.check(address);
    this.listRoom ??= matchMaker
      .handleCreateRoom(LIST_ROOM, { limit, publicRooms } satisfies ListOptions)
      .then(({ roomId }) => matchMaker.getLocalRoomById(roomId) as ListRoom);
    const token = newSeatToken();
    return (await this.listRoom).reserve({ sessionId: keysOf(token).sessionId, token, address });
  }

  notifyList(text: string): void {
    void this.listRoom?.then((room) => room.tellAll("notice", { text }));
  }

  async close(): Promise<void> {
    await this.server.gracefullyShutdown(false);
    this.http.close().closeAllConnections();
  }
}
