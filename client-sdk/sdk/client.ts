import type { GuestIdentity, RoomEntry } from "../../shared/protocol/http.js";
import { type CreateOptions, LIST_ROOM, MATCH_ROOM, parseGroupCode } from "../../shared/protocol/messages.js";
import { Api } from "./api.js";
import { Dialer, type DialMethod, hangUp, type Socket } from "./dialer.js";
import { LixraceError } from "./error.js";
import { dialSeat } from "./link.js";
import { Match, type MatchOptions } from "./match.js";
import { type KeyValueStore, Memory, type SavedSeat } from "./memory.js";

const LIST_RETRY_MS = 2000;

export interface ClientOptions {
  /** Where the identity and the seat are kept. In a browser, its own storage; in Node, memory. */
  readonly storage?: KeyValueStore;
  /** True to play without a guest identity. */
  readonly anonymous?: boolean;
  /** Frees a load test from the limits for one address, and keeps its matches out of history and records. */
  readonly operatorToken?: string;
}

/** The way into one server. */
export class LixraceClient {
  readonly api: Api;
  private readonly dialer: Dialer;

  /** `url` is the server's address, by `http`, `https`, `ws` or `wss`, with the proxy's path prefix if it has one. */
  constructor(url: string, options: ClientOptions = {}) {
    this.api = new Api(baseUrlOf(url), options.operatorToken);
    this.dialer = new Dialer(this.api, new Memory(this.api.baseUrl, options.storage), options.anonymous === true);
  }

  /** This player's guest identity, which is made on first use and then kept. */
  identity(): Promise<GuestIdentity> {
    return this.dialer.identity();
  }

  create(options: CreateOptions & MatchOptions = {}): Promise<Match> {
    return this.open("create", MATCH_ROOM, options);
  }

  /** Joins an open lobby, on the map if one is named, or else opens one. */
  quickMatch(options: Pick<CreateOptions, "map"> & MatchOptions = {}): Promise<Match> {
    return this.open("joinOrCreate", MATCH_ROOM, options);
  }

  /** Joins as a newcomer, by a group's code or by a room's id. */
  async join(codeOrRoomId: string, options: MatchOptions = {}): Promise<Match> {
    const code = parseGroupCode(codeOrRoomId);
    const roomId = code === undefined ? codeOrRoomId : (await this.api.roomByCode(code)).roomId;
    return this.open("joinById", roomId, options);
  }

  /** The seat that this tab held before it was reloaded. */
  get tabSeat(): SavedSeat | undefined {
    return this.dialer.memory.tabSeat.get();
  }

  /** The latest seat of any tab. Ask the player before resuming it: it may be in use. */
  get lastSeat(): SavedSeat | undefined {
    return this.dialer.memory.lastSeat.get();
  }

  /** Goes back to a seat, by default this tab's. Undefined if there is none, or its group has gone. */
  async resume(seat: SavedSeat | undefined = this.tabSeat, options: MatchOptions = {}): Promise<Match | undefined> {
    if (!seat) return undefined;
    const { simulate: _, ...joinOptions } = options;
    try {
      return await Match.open(this.dialer, await dialSeat(this.dialer, seat, joinOptions), options);
    } catch (error) {
      if (!(error instanceof LixraceError && ["room/unknown", "seat/kicked"].includes(error.code))) throw error;
      this.dialer.memory.forgetSeat(seat.token);
      return undefined;
    }
  }

  /** Stops offering a seat as `lastSeat`, for a player who does not want it back. */
  forget(seat: SavedSeat): void {
    this.dialer.memory.forgetSeat(seat.token);
  }

  /** Calls back with the public rooms, now and whenever they change, until the returned function is called. */
  watchRooms(listener: (rooms: readonly RoomEntry[]) => void): () => void {
    let stop = (): void => {};
    let stopped = false;
    const retry = (): void => {
      const timer = stopped ? undefined : setTimeout(connect, LIST_RETRY_MS);
      stop = () => clearTimeout(timer);
    };
    const follow = (socket: Socket): void => {
      stop = () => hangUp(socket);
      if (stopped) stop();
      let rooms = new Map<string, RoomEntry>();
      socket.onLeave(retry);
      socket.onMessage("*", (type, payload) => {
        if (type === "rooms") rooms = new Map((payload as RoomEntry[]).map((room) => [room.roomId, room]));
        if (type === "+") rooms.set(...(payload as [string, RoomEntry]));
        if (type === "-") rooms.delete(payload as string);
        listener([...rooms.values()]);
      });
    };
    const connect = (): void => void this.dialer.dial("joinOrCreate", LIST_ROOM, {}).then(follow, retry);
    connect();
    return () => {
      stopped = true;
      stop();
    };
  }

  private async open(method: DialMethod, target: string, options: CreateOptions & MatchOptions): Promise<Match> {
    const { simulate: _, ...sent } = options;
    return Match.open(this.dialer, await this.dialer.dialMatch(method, target, sent), options);
  }
}

function baseUrlOf(url: string): string {
  const address = url.replace(/^ws/, "http");
  if (!/^https?:\/\//.test(address) || !URL.canParse(address)) {
    throw new LixraceError("options/invalid", `"${url}" is no server address. Give one like http://localhost:2567.`);
  }
  const { origin, pathname } = new URL(address);
  return origin + (pathname.endsWith("/") ? pathname : `${pathname}/`);
}
