import { FINAL_CLOSES, type JoinOptions, type MatchResult } from "../../shared/protocol/messages.js";
import type { MatchState } from "../../shared/protocol/state.js";
import { type Dialer, hangUp, type Socket, wait } from "./dialer.js";
import { asLixraceError, LixraceError } from "./error.js";
import type { ConnectionStatus } from "./events.js";
import type { SavedSeat } from "./memory.js";

const POLL_MS = 125;
/** A socket that has answered no ping for this many polls is dead. Polls, as a hidden tab's timers run slowly. */
const SILENT_POLLS_MAX = 32;
const RETRY_MS_MIN = 150;
const RETRY_MS_MAX = 1500;
const GIVE_UP_MS = 10 * 60_000;
/** A cluster can lose sight of a room for a moment. */
const UNKNOWN_ROOM_TRIES = 5;
const LEAVE_WAIT_MS = 2000;
/** Trying again cannot help with these. */
const FINAL_REFUSALS = /^(seat\/kicked|protocol\/|options\/|origin\/|room\/full)/;

export interface LinkListener {
  state(state: MatchState): void;
  message(type: string, payload: unknown): void;
  status(status: ConnectionStatus, error?: LixraceError): void;
  poll(): void;
  received(bytes: number): void;
}

/** The way to one seat. It outlasts sockets, servers and rematches. */
export class Link {
  status: ConnectionStatus = "reconnecting";
  sessionId = "";
  seat: SavedSeat | undefined;
  private socket: Socket | undefined;
  private isReturning = false;
  /** Since the oldest ping that nothing has followed. */
  private silentPolls: number | undefined;
  private readonly timer = setInterval(() => this.poll(), POLL_MS);

  constructor(
    private readonly dialer: Dialer,
    private readonly options: JoinOptions,
    private readonly listener: LinkListener,
  ) {}

  /** The link counts as connected from the `seat` message on. */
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

  /** Returns false if the link is down. */
  send(type: string, payload: unknown): boolean {
    if (!this.socket) return false;
    if (type === "ping") this.silentPolls ??= 0;
    this.socket.send(type, payload);
    return true;
  }

  /** Drops the socket, if there is one, and comes back to the seat. */
  reconnect(): void {
    if (this.status === "closed") return;
    this.dropSocket();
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
    hangUp(socket);
  }

  private receive(socket: Socket, type: string, payload: unknown): void {
    if (type === "moved" && this.seat) {
      this.seat = { ...this.seat, roomId: (payload as { roomId: string }).roomId, matchId: "" };
      this.dialer.memory.keepSeat(this.seat);
      this.reconnect();
      return;
    }
    if (type === "seat") this.silentPolls = undefined;
    this.listener.message(type, payload);
    if (type !== "seat") return;
    const { code, matchId } = socket.state as MatchState;
    this.seat = { roomId: socket.roomId, code, matchId, token: (payload as { token: string }).token };
    this.dialer.memory.keepSeat(this.seat);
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
        const socket = await dialSeat(this.dialer, seat, this.options, onResult);
        this.isReturning = false;
        if (this.status === "reconnecting") this.attach(socket);
        else hangUp(socket);
        return;
      } catch (thrown) {
        const error = asLixraceError(thrown, "link/unreachable");
        unknown = error.code === "room/unknown" ? unknown + 1 : 0;
        if (FINAL_REFUSALS.test(error.code) || unknown >= UNKNOWN_ROOM_TRIES || performance.now() > giveUpAt) {
          this.close(error);
          return;
        }
      }
      // The spread keeps a whole server's clients from coming back in the same instant.
      await wait(Math.min(RETRY_MS_MAX, RETRY_MS_MIN * 2 ** tries) * (0.5 + Math.random() / 2));
    }
  }

  private dropSocket(): void {
    const { socket } = this;
    this.socket = undefined;
    if (socket) hangUp(socket);
  }

  private close(error: LixraceError | undefined): void {
    if (this.status === "closed") return;
    clearInterval(this.timer);
    this.dropSocket();
    // A seat that another tab has taken over is still that tab's to come back to.
    if (error?.code === "seat/replaced") this.dialer.memory.tabSeat.set(undefined);
    else if (this.seat && error?.code !== "link/unreachable") this.dialer.memory.forgetSeat(this.seat.token);
    this.setStatus("closed", error);
  }

  private setStatus(status: ConnectionStatus, error?: LixraceError): void {
    if (this.status === status) return;
    this.status = status;
    this.listener.status(status, error);
  }
}

/**
 * One try at a seat. If its room is gone, the stored result goes to `onResult`, and the group's code may lead
 * to a later room. Whoever finds the seat freed comes in as a newcomer.
 */
export async function dialSeat(
  dialer: Dialer,
  seat: SavedSeat,
  options: JoinOptions,
  onResult?: (result: MatchResult) => void,
): Promise<Socket> {
  const dialRoom = (roomId: string): Promise<Socket> =>
    dialer.dialMatch("joinById", roomId, { ...options, seat: seat.token }).catch((error: LixraceError) => {
      if (error.code !== "seat/unknown") throw error;
      return dialer.dialMatch("joinById", roomId, { ...options, seat: undefined });
    });
  try {
    return await dialRoom(seat.roomId);
  } catch (error) {
    if (!(error instanceof LixraceError && error.code === "room/unknown")) throw error;
    const stored = seat.matchId && onResult ? await dialer.api.match(seat.matchId).catch(() => undefined) : undefined;
    if (stored) {
      const { matchId, finalTick, solvedTick, standings } = stored;
      onResult?.({ matchId, finalTick, ending: "played", ...(solvedTick !== undefined && { solvedTick }), standings });
    }
    return dialRoom((await dialer.api.roomByCode(seat.code)).roomId);
  }
}
