import { FINAL_CLOSES, type MatchResult } from "../../shared/protocol/messages.js";
import type { MatchState } from "../../shared/protocol/state.js";
import { SharedTimer } from "../shared-timer.js";
import { asLixraceError, hasCode, LixraceError } from "./error.js";
import type { ConnectionStatus } from "./events.js";
import { backOff, dropSocket, type Joiner, type SeatOptions, type Socket } from "./joiner.js";
import type { SavedSeat, SavedState } from "./saved-state.js";

const POLL_MS = 125;
/** A socket that has answered no ping for this many polls is dead. Polls, as a hidden tab's timers run slowly. */
const SILENT_POLLS_MAX = 32;
const GIVE_UP_MS = 10 * 60_000;
/** A cluster can lose sight of a room for a moment. */
const UNKNOWN_ROOM_TRIES = 5;
const LEAVE_WAIT_MS = 2000;

const polls = new SharedTimer(POLL_MS);

export interface ConnectionListener {
  state(state: MatchState): void;
  message(type: string, payload: unknown): void;
  status(status: ConnectionStatus, error?: LixraceError): void;
  poll(): void;
  received(bytes: number): void;
}

/** The way to one seat. It outlasts sockets, servers and rematches. */
export class Connection {
  status: ConnectionStatus = "reconnecting";
  sessionId = "";
  seat: SavedSeat | undefined;
  private socket: Socket | undefined;
  private isReturning = false;
  /** Since the oldest ping that nothing has followed. */
  private silentPolls: number | undefined;
  private readonly stopPolling = polls.add(() => this.poll());

  constructor(
    private readonly joiner: Joiner,
    private readonly saved: SavedState,
    private readonly options: SeatOptions,
    private readonly listener: ConnectionListener,
  ) {}

  /** It counts as connected from the `seat` message on. */
  attach(socket: Socket): void {
    this.socket = socket;
    this.sessionId = socket.sessionId;
    this.silentPolls = 0;
    const { events } = socket.connection;
    const decode = events.onmessage;
    events.onmessage = (event: MessageEvent<ArrayBuffer>) => {
      if (this.status === "connected") this.silentPolls = undefined;
      this.listener.received(event.data.byteLength);
      decode?.(event);
    };
    socket.onStateChange((state) => this.listener.state(state as MatchState));
    socket.onMessage("*", (type, payload) => this.receive(socket, `${type}`, payload));
    socket.onLeave((code) => {
      if (this.socket !== socket) return;
      this.socket = undefined;
      const final = Object.entries(FINAL_CLOSES).find(([, close]) => close.code === code);
      if (final) this.close(new LixraceError(final[0], final[1].message));
      else this.reconnect();
    });
  }

  /** Returns false if the connection is down. */
  send(type: string, payload: unknown): boolean {
    if (!this.socket) return false;
    if (type === "ping") this.silentPolls ??= 0;
    this.socket.send(type, payload);
    return true;
  }

  /** Drops the socket, if there is one, and comes back to the seat. */
  reconnect(): void {
    if (this.status === "closed") return;
    this.detach();
    if (!this.seat) {
      this.close(new LixraceError("link/unreachable", "The connection dropped before the server gave a seat."));
      return;
    }
    this.setStatus("reconnecting");
    if (!this.isReturning) void this.comeBack(this.seat);
  }

  async leave(): Promise<void> {
    const { socket } = this;
    this.socket = undefined;
    this.close(undefined);
    if (!socket) return;
    socket.connection.events.onmessage = undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const timeout = new Promise((resolve) => {
      timer = setTimeout(resolve, LEAVE_WAIT_MS);
    });
    await Promise.race([socket.leave(), timeout]);
    clearTimeout(timer);
    dropSocket(socket);
  }

  private receive(socket: Socket, type: string, payload: unknown): void {
    if (type === "moved" && this.seat) {
      this.seat = { ...this.seat, roomId: (payload as { roomId: string }).roomId, matchId: "" };
      this.saved.keepSeat(this.seat);
      this.listener.message(type, payload);
      this.reconnect();
      return;
    }
    if (type === "seat") this.silentPolls = undefined;
    this.listener.message(type, payload);
    if (type !== "seat") return;
    const { code, matchId } = socket.state as MatchState;
    const { token } = payload as { token: string };
    const { anonymous, spectator } = this.options;
    const askedAs = { ...(anonymous && { anonymous }), ...(spectator && { spectator }) };
    this.seat = { roomId: socket.roomId, code, matchId, token, ...askedAs };
    this.saved.keepSeat(this.seat);
    this.setStatus("connected");
  }

  private poll(): void {
    if (!this.socket) return;
    if (this.silentPolls !== undefined && ++this.silentPolls > SILENT_POLLS_MAX) this.reconnect();
    else this.listener.poll();
  }

  private async comeBack(seat: SavedSeat): Promise<void> {
    const giveUpAt = performance.now() + GIVE_UP_MS;
    const onResult = (result: MatchResult): void => this.listener.message("result", result);
    this.isReturning = true;
    for (let tries = 1, unknown = 0; this.status === "reconnecting"; tries++) {
      try {
        const socket = await this.joiner.rejoin(seat, this.options, onResult);
        this.isReturning = false;
        if (this.status === "reconnecting") this.attach(socket);
        else dropSocket(socket);
        return;
      } catch (thrown) {
        const error = asLixraceError(thrown, "link/unreachable");
        unknown = error.code === "room/unknown" ? unknown + 1 : 0;
        // A server that is starting or stopping may fail in a way that has no code of its own.
        const mayPass = error.retry || hasCode(error, "server/error", "http/failed");
        if (!(mayPass || (unknown > 0 && unknown < UNKNOWN_ROOM_TRIES)) || performance.now() > giveUpAt) {
          this.close(error);
          return;
        }
      }
      await backOff(tries);
    }
  }

  private detach(): void {
    const { socket } = this;
    this.socket = undefined;
    if (socket) dropSocket(socket);
  }

  private close(error: LixraceError | undefined): void {
    if (this.status === "closed") return;
    this.stopPolling();
    this.detach();
    // A seat that another tab has taken over is still that tab's to come back to.
    if (error?.code === "seat/replaced") this.saved.tabSeat.set(undefined);
    else if (this.seat && (!error || endsSeat(error))) this.saved.forgetSeat(this.seat.token);
    this.setStatus("closed", error);
  }

  private setStatus(status: ConnectionStatus, error?: LixraceError): void {
    if (this.status === status) return;
    this.status = status;
    this.listener.status(status, error);
  }
}

/** Whether a seat is gone for good, and not only out of reach. */
export function endsSeat(error: unknown): boolean {
  return hasCode(error, "room/unknown", "room/closed", "room/failed", "seat/kicked", "player/banned");
}
