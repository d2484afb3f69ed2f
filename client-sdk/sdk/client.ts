import type { GuestIdentity, RoomEntry } from "../../shared/protocol/http.js";
import {
  type CreateOptions,
  LIST_ROOM,
  MATCH_ROOM,
  type Notices,
  parseGroupCode,
} from "../../shared/protocol/messages.js";
import { Account } from "./account.js";
import { Api } from "./api.js";
import { endsSeat } from "./connection.js";
import { hasCode } from "./error.js";
import { baseUrlOf, type HeaderValues, Http } from "./http.js";
import { backOff, dropSocket, Joiner, type SeatOptions, type Socket } from "./joiner.js";
import { Match, type MatchOptions } from "./match.js";
import { type SavedSeat, SavedState } from "./saved-state.js";
import type { KeyValueStore } from "./stored-value.js";

const LIST_RETRY_MS = 2000;
/** Far longer than a server takes to rebuild a room, or a cluster to take one over. */
const RECOVERY_WAIT_MS = 60_000;

type Join = (sent: SeatOptions) => Promise<Socket>;

/** A room that a client is in, or on its way to. */
interface Place {
  /** The code or the room's id that it has asked for. */
  readonly target?: string;
  match?: Match;
}

export interface ClientOptions {
  /** Where the identity and the seat are kept. In a browser, its own storage; in Node, memory. */
  readonly storage?: KeyValueStore;
  /** True to play without a guest identity. */
  readonly anonymous?: boolean;
  /** Frees a load test from the limits for one address, and keeps its matches out of history and records. */
  readonly operatorToken?: string;
  /** Sent with every request, and outside a browser with every socket too: for a site's login, or a gateway. */
  readonly headers?: HeaderValues;
}

/** The way into one server. */
export class LixraceClient {
  readonly api: Api;
  readonly account: Account;
  private readonly saved: SavedState;
  private readonly joiner: Joiner;
  private readonly places = new Set<Place>();

  /** `url` is the server's address, by `http`, `https`, `ws` or `wss`, with the proxy's path prefix if it has one. */
  constructor(url: string, { storage, anonymous = false, operatorToken, headers = {} }: ClientOptions = {}) {
    const http = new Http(baseUrlOf(url), headers, operatorToken);
    this.saved = new SavedState(http.baseUrl, storage);
    this.account = new Account(http, this.saved.identity, anonymous);
    this.api = new Api(http, this.account);
    this.joiner = new Joiner(this.api, this.account, headers);
  }

  /** This player's guest identity, which is made on first use and then kept. */
  identity(): Promise<GuestIdentity> {
    return this.account.identity();
  }

  create(options: CreateOptions & MatchOptions = {}): Promise<Match> {
    return this.open(options, (sent) => this.joiner.joinMatch("create", MATCH_ROOM, sent));
  }

  /** Joins an open lobby, on the map if one is named, or else opens one. */
  quickMatch(options: Pick<CreateOptions, "map"> & MatchOptions = {}): Promise<Match> {
    const secondSeat = this.places.size > 0;
    return this.open({ secondSeat, ...options }, (sent) => this.joiner.joinMatch("joinOrCreate", MATCH_ROOM, sent));
  }

  /** Joins by a group's code or by a room's id. An identity that has a seat there gets it back, unless this client holds it. */
  join(codeOrRoomId: string, options: MatchOptions = {}): Promise<Match> {
    const code = parseGroupCode(codeOrRoomId);
    const target = code ?? codeOrRoomId;
    const secondSeat = [...this.places].some((place) =>
      [place.target, place.match?.seat.code, place.match?.roomId].includes(target),
    );
    const join: Join = (sent) =>
      code === undefined ? this.joiner.joinMatch("joinById", target, sent) : this.joiner.joinGroup(code, sent);
    return this.open({ secondSeat, ...options }, join, target);
  }

  /** The seat that this tab held before it was reloaded. */
  get tabSeat(): SavedSeat | undefined {
    return this.saved.tabSeat.get();
  }

  /** The latest seat of any tab. Ask the player before resuming it: it may be in use. */
  get lastSeat(): SavedSeat | undefined {
    return this.saved.lastSeat.get();
  }

  /** Goes back to a seat, by default this tab's. Undefined if there is none, or its group has gone. */
  async resume(seat: SavedSeat | undefined = this.tabSeat, options: MatchOptions = {}): Promise<Match | undefined> {
    if (!seat) return undefined;
    const { anonymous, spectator } = seat;
    try {
      return await this.open({ anonymous, spectator, ...options }, (sent) => this.joiner.rejoin(seat, sent));
    } catch (error) {
      if (endsSeat(error)) this.forget(seat);
      if (hasCode(error, "room/unknown", "seat/kicked")) return undefined;
      throw error;
    }
  }

  /** Stops offering a seat as `lastSeat`, for a player who does not want it back. */
  forget(seat: SavedSeat): void {
    this.saved.forgetSeat(seat.token);
  }

  /** Calls back with the public rooms, now and whenever they change, until the returned function is called. */
  watchRooms(listener: (rooms: readonly RoomEntry[]) => void, onNotice?: (text: string) => void): () => void {
    let stop = (): void => {};
    let stopped = false;
    const retry = (): void => {
      const timer = stopped ? undefined : setTimeout(connect, LIST_RETRY_MS);
      stop = () => clearTimeout(timer);
    };
    const follow = (socket: Socket): void => {
      stop = () => dropSocket(socket);
      if (stopped) stop();
      let rooms = new Map<string, RoomEntry>();
      socket.onLeave(retry);
      socket.onMessage("*", (type, payload) => {
        if (type === "notice") return onNotice?.((payload as Notices["notice"]).text);
        if (type === "rooms") rooms = new Map((payload as RoomEntry[]).map((room) => [room.roomId, room]));
        if (type === "+") rooms.set(...(payload as [string, RoomEntry]));
        if (type === "-") rooms.delete(payload as string);
        listener([...rooms.values()]);
      });
    };
    const connect = (): void => void this.joiner.join("joinOrCreate", LIST_ROOM, {}).then(follow, retry);
    connect();
    return () => {
      stopped = true;
      stop();
    };
  }

  private async open(given: MatchOptions, join: Join, target?: string): Promise<Match> {
    const place: Place = { target };
    this.places.add(place);
    try {
      place.match = await this.openPatiently({ ...given, secondSeat: given.secondSeat ?? false }, join);
    } catch (error) {
      this.places.delete(place);
      throw error;
    }
    place.match.on("connection", (status) => status === "closed" && this.places.delete(place));
    return place.match;
  }

  /** Waits for a room that is being rebuilt. After any other refusal, the caller decides by `error.retry`. */
  private async openPatiently(given: MatchOptions, join: Join): Promise<Match> {
    const { simulate: _, ...sent } = given;
    const giveUpAt = performance.now() + RECOVERY_WAIT_MS;
    for (let tries = 1; ; tries++) {
      try {
        return await Match.open({ api: this.api, joiner: this.joiner, saved: this.saved }, await join(sent), given);
      } catch (error) {
        if (!hasCode(error, "room/recovering") || performance.now() > giveUpAt) throw error;
      }
      await backOff(tries);
    }
  }
}
