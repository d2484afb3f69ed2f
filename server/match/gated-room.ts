import {
  type AuthContext,
  type Client,
  ClientState,
  ErrorCode,
  Room,
  type RoomOptions,
  ServerError,
} from "@colyseus/core";
import { withCode } from "../../shared/protocol/messages.js";
import { Refusal } from "../refusal.js";
import type { Hall } from "./hall.js";
import type { Arrival } from "./match.js";

/** Until a client has acknowledged its join, Colyseus queues its messages without a bound. */
const ACKNOWLEDGE_MS = 10_000;

/** What the matchmaking route has found out about a client. Plain JSON, as it may go to another process. */
export interface Admission {
  readonly sessionId: string;
  /** Absent if the client is exempt from the limits for one address. */
  readonly address?: string;
  readonly arrival: Arrival;
}

/** A room that only the matchmaking route fills, and whose clients count against their address. */
export class GatedRoom<T extends RoomOptions = RoomOptions> extends Room<T> {
  /** The route has checked the client already, and passes its `Admission` as the request. */
  static override async onAuth(_token: string, _options: unknown, context: AuthContext): Promise<Admission> {
    return context.req;
  }

  /** Turns Colyseus's timers off: patches go out when there is something to say. */
  protected stopTimers(): void {
    // Without a timestep, Colyseus would keep a timer at 60 Hz.
    this.setTimestep(() => {}, 2 ** 30);
    this.patchRate = null;
  }

  protected watch(client: Client, { address }: Admission, hall: Hall): void {
    const uncount = hall.countConnection(address);
    const timer = setTimeout(() => client.state === ClientState.JOINING && client.leave(), ACKNOWLEDGE_MS);
    client.ref.once("close", () => {
      uncount();
      clearTimeout(timer);
    });
  }
}

/** Colyseus tells a client the message of whatever a room throws, so only a refusal keeps its own. */
export function forClient(error: unknown, status: number = ErrorCode.MATCHMAKE_UNHANDLED): ServerError {
  const refusal = error instanceof Refusal ? error : new Refusal("server/error", "The server ran into an error.");
  return new ServerError(status, withCode(refusal.code, refusal.message));
}
