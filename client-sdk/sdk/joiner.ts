import { Client, CloseCode, type Room, registerSerializer, type SeatReservation } from "@colyseus/sdk";
import type { MatchSummary } from "../../shared/protocol/http.js";
import {
  type CreateOptions,
  type JoinOptions,
  type MatchResult,
  PROTOCOL_VERSION,
  splitCode,
} from "../../shared/protocol/messages.js";
import type { Account } from "./account.js";
import type { Api } from "./api.js";
import { hasCode, LixraceError } from "./error.js";
import { type HeaderValues, segment } from "./http.js";
import type { SavedSeat } from "./saved-state.js";
import { SharedClassesSerializer } from "./state-classes.js";

/** Creating a room may load a large map. */
const CREATE_TIMEOUT_MS = 30_000;
const JOIN_TIMEOUT_MS = 6000;
const RETRY_MS_MIN = 150;
const RETRY_MS_MAX = 1500;

registerSerializer("schema", SharedClassesSerializer);

export type Socket = Room<unknown, unknown>;
export type JoinMethod = "create" | "joinOrCreate" | "joinById";

export interface SeatOptions extends JoinOptions {
  /** True to play this seat without the identity, which has one seat in a group: for a second player in one browser. */
  readonly anonymous?: boolean;
}

/**
 * Opens sockets to rooms. It asks for the seat itself, as Colyseus's own call drops a refusal's code.
 * Set a socket's handlers as soon as it is there: Colyseus keeps no message for a later one.
 */
export class Joiner {
  private readonly colyseus: Client;

  constructor(
    private readonly api: Api,
    private readonly account: Account,
    headers: HeaderValues,
  ) {
    this.colyseus = new Client(api.baseUrl, { headers: { ...headers } });
  }

  joinMatch(method: JoinMethod, target: string, given: CreateOptions & SeatOptions): Promise<Socket> {
    const { anonymous, ...options } = given;
    const join = (identity?: string): Promise<Socket> =>
      this.join(method, target, { ...options, identity, protocol: PROTOCOL_VERSION });
    return anonymous || options.identity !== undefined ? join(options.identity) : this.account.withToken(join);
  }

  /** The server opens the group's lobby again if no room is live. */
  async joinGroup(code: string, options: SeatOptions): Promise<Socket> {
    const join = async (): Promise<Socket> => this.joinRoom((await this.api.roomByCode(code)).roomId, options);
    const { roomId } = await this.api.roomByCode(code);
    // The group may go on to its next room between the two requests.
    return this.joinRoom(roomId, options).catch((error) =>
      hasCode(error, "room/unknown") ? join() : Promise.reject(error),
    );
  }

  /** One try at a seat. If its room is gone, the stored result goes to `onResult`, and the group's code leads on. */
  async rejoin(seat: SavedSeat, given: SeatOptions, onResult?: (result: MatchResult) => void): Promise<Socket> {
    const options = { ...given, seat: seat.token };
    try {
      return await this.joinRoom(seat.roomId, options);
    } catch (error) {
      if (!hasCode(error, "room/unknown")) throw error;
    }
    const stored = seat.matchId && onResult ? await this.api.match(seat.matchId).catch(() => undefined) : undefined;
    if (stored) onResult?.(resultOf(stored));
    return this.joinGroup(seat.code, options);
  }

  async join(method: JoinMethod, target: string, options: object): Promise<Socket> {
    const timeoutMs = method === "joinById" ? JOIN_TIMEOUT_MS : CREATE_TIMEOUT_MS;
    return this.connect(await this.api.post(`matchmake/${method}/${segment(target)}`, options, timeoutMs));
  }

  /** Whoever finds their seat freed comes in as a newcomer. */
  private joinRoom(roomId: string, options: SeatOptions): Promise<Socket> {
    return this.joinMatch("joinById", roomId, options).catch((error) => {
      if (!hasCode(error, "seat/unknown")) throw error;
      return this.joinMatch("joinById", roomId, { ...options, seat: undefined });
    });
  }

  private connect(reservation: SeatReservation): Promise<Socket> {
    return new Promise((resolve, reject) => {
      let gaveUp = false;
      const timer = setTimeout(() => {
        gaveUp = true;
        reject(new LixraceError("link/unreachable", "The room's socket does not answer."));
      }, JOIN_TIMEOUT_MS);
      this.colyseus
        .consumeSeatReservation<unknown>(reservation)
        .then((socket: Socket) => {
          // Its tokens die with the server's process; seat tokens do not.
          socket.reconnection.enabled = false;
          if (gaveUp) dropSocket(socket);
          resolve(socket);
        })
        .catch((error: Error) => {
          const refusal = splitCode(error.message ?? "");
          reject(
            new LixraceError(refusal?.code ?? "link/unreachable", refusal?.message ?? "The room's socket failed."),
          );
        })
        .finally(() => clearTimeout(timer));
    });
  }
}

function resultOf({
  matchId,
  finalTick,
  solvedTick,
  standings,
  ending = "played",
  ratings,
}: MatchSummary): MatchResult {
  const optional = { ...(solvedTick !== undefined && { solvedTick }), ...(ratings && { ratings }) };
  return { matchId, finalTick, standings, ending, ...optional };
}

/** Closes a socket without giving up its seat, and hears no more from it. */
export function dropSocket(socket: Socket): void {
  socket.removeAllListeners();
  socket.connection.events.onmessage = undefined;
  socket.connection.close(CloseCode.MAY_TRY_RECONNECT);
}

/** The wait after a failed try. Its spread keeps a whole server's clients from coming back in the same instant. */
export function backOff(tries: number): Promise<void> {
  const milliseconds = Math.min(RETRY_MS_MAX, RETRY_MS_MIN * 2 ** tries) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
