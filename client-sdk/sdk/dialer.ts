import { Client, CloseCode, type Room, type SeatReservation } from "@colyseus/sdk";
import type { GuestIdentity } from "../../shared/protocol/http.js";
import { type CreateOptions, type JoinOptions, PROTOCOL_VERSION, splitCode } from "../../shared/protocol/messages.js";
import type { Api } from "./api.js";
import { LixraceError } from "./error.js";
import type { Memory } from "./memory.js";

/** Creating a room may load a large map. */
const CREATE_TIMEOUT_MS = 30_000;
const JOIN_TIMEOUT_MS = 6000;

export type Socket = Room<unknown, unknown>;
export type DialMethod = "create" | "joinOrCreate" | "joinById";

/** Opens Colyseus rooms. It asks for the seat itself, as Colyseus's own call drops a refusal's code. */
export class Dialer {
  private readonly colyseus: Client;
  private issuing: Promise<GuestIdentity> | undefined;

  constructor(
    readonly api: Api,
    readonly memory: Memory,
    private readonly anonymous: boolean,
  ) {
    this.colyseus = new Client(api.baseUrl);
  }

  async identity(): Promise<GuestIdentity> {
    const kept = this.memory.identity.get();
    if (kept) return kept;
    this.issuing ??= this.api.newIdentity().finally(() => {
      this.issuing = undefined;
    });
    const identity = await this.issuing;
    this.memory.identity.set(identity);
    return identity;
  }

  /** Set the socket's handlers as soon as this resolves: Colyseus keeps no message for a later one. */
  async dialMatch(method: DialMethod, target: string, options: CreateOptions & JoinOptions): Promise<Socket> {
    const dial = async (): Promise<Socket> => {
      const identity = options.identity ?? (this.anonymous ? undefined : (await this.identity()).token);
      return this.dial(method, target, { ...options, identity, protocol: PROTOCOL_VERSION });
    };
    try {
      return await dial();
    } catch (error) {
      // The server has been set up anew since it signed the identity that is kept here.
      if (!(error instanceof LixraceError && error.code === "identity/invalid") || options.identity) throw error;
      this.memory.identity.set(undefined);
      return dial();
    }
  }

  async dial(method: DialMethod, target: string, options: object): Promise<Socket> {
    const timeoutMs = method === "joinById" ? JOIN_TIMEOUT_MS : CREATE_TIMEOUT_MS;
    const path = `matchmake/${method}/${encodeURIComponent(target)}`;
    const reservation = await this.api.post<SeatReservation>(path, options, timeoutMs);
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
          if (gaveUp) hangUp(socket);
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

/** Drops a socket without giving up its seat, and hears no more from it. */
export function hangUp(socket: Socket): void {
  socket.removeAllListeners();
  socket.connection.events.onmessage = undefined;
  socket.connection.close(CloseCode.MAY_TRY_RECONNECT);
}

export function wait(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
