import { type Client, ClientState, matchMaker, Room, type RoomOptions } from "@colyseus/core";
import type { Reservation } from "../rooms/cluster.js";
import { RESERVATION_SECONDS } from "../rooms/expected.js";
import type { ConnectionLimit } from "../rooms/limits.js";
import { keysOf, withTicket } from "../rooms/seat-keys.js";
import { routeTo } from "./address.js";
import { socketOf } from "./connections.js";

const ACKNOWLEDGE_MS = 10_000;

/** What the matchmaker has found out about a client. Colyseus hands it to `onJoin`. */
export interface Admission {
  readonly sessionId: string;
  readonly token: string;
  /** Absent if the client is exempt from the limits for one address. */
  readonly address?: string;
}

export type Receiver = (type: string, payload: unknown) => void;

/** A room that only our matchmaker fills, and whose clients count against their address. */
export abstract class BaseRoom<T extends RoomOptions = RoomOptions> extends Room<T> {
  override autoDispose = false;
  override seatReservationTimeout = RESERVATION_SECONDS;

  async reserve(admission: Admission): Promise<Reservation> {
    const listing = { name: this.roomName, roomId: this.roomId } as Parameters<typeof matchMaker.reserveSeatFor>[0];
    const { name, roomId, sessionId } = await matchMaker.reserveSeatFor(listing, {}, admission);
    const processId = withTicket(matchMaker.processId, keysOf(admission.token).ticket);
    return routeTo({ name, roomId, sessionId, processId, publicAddress: matchMaker.publicAddress || undefined });
  }

  /** Asked once for each client, as Colyseus's room and client are too slow to read for every message. */
  protected abstract receiverFor(client: Client): Receiver;

  /** Turns Colyseus's timers off: patches go out when there is something to say. */
  protected stopTimers(): void {
    // Without a timestep, Colyseus would keep a timer at 60 Hz.
    this.setTimestep(() => {}, 2 ** 30);
    this.patchRate = null;
  }

  /** Throws a `Refusal` if the address has all its connections. */
  protected takeIn(client: Client, { address }: Admission, limit: ConnectionLimit): void {
    const uncount = limit.take(address);
    const timer = setTimeout(() => client.state === ClientState.JOINING && client.leave(), ACKNOWLEDGE_MS);
    client.ref.once("close", () => {
      uncount();
      clearTimeout(timer);
    });
    const receive = this.receiverFor(client);
    socketOf(client).onFrame = (frame) => {
      // Answers to a client that has not acknowledged its join would pile up in Colyseus.
      if (client.state !== ClientState.JOINED) return;
      if (frame.kind === "message") receive(frame.type, frame.payload);
      else client.send("rejected", { code: "message/malformed", message: frame.why });
    };
  }
}
