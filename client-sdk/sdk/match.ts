import { createNanoEvents } from "nanoevents";
import type { AnyAction } from "../../shared/courses.js";
import type {
  ChatLine,
  HandicapWish,
  JoinOptions,
  MatchResult,
  Phase,
  Requests,
} from "../../shared/protocol/messages.js";
import type { MatchState, PlayerState } from "../../shared/protocol/state.js";
import { type Action, type BotLevel, type Course, NUKE, type PlayerColor } from "../../shared/race/index.js";
import type { Dialer, Socket } from "./dialer.js";
import { LixraceError } from "./error.js";
import type { ConnectionStatus, MatchEvents } from "./events.js";
import { Link } from "./link.js";
import type { SavedSeat } from "./memory.js";
import { Netcode, type NetcodeStats } from "./netcode.js";
import type { InputAnswer } from "./outbox.js";

const CHAT_LINES_KEPT = 200;

type ActionOf<Type> = Extract<AnyAction, { type: Type }>;
type Payload<A> = A extends Action ? Omit<A, "type"> : never;

export interface MatchOptions extends JoinOptions {
  /** False for a client that follows the state alone, and neither fetches the map nor runs the rules. */
  readonly simulate?: boolean;
}

export interface MatchStats extends NetcodeStats {
  bytesReceived: number;
}

/** A place in a room. It comes back by itself after a drop, and follows the group into rematches. */
export class Match {
  /** The lines so far, oldest first. */
  chatLines: readonly ChatLine[] = [];
  readonly stats: MatchStats = { rollbacks: 0, checksums: 0, desyncs: 0, bytesReceived: 0 };
  private readonly events = createNanoEvents<MatchEvents>();
  private readonly link: Link;
  private readonly simulates: boolean;
  private netcode: Netcode;
  private latest!: MatchState;
  /** The match that `netcode` follows, and the map that has been asked for. */
  private followed = { matchId: "", mapHash: "" };
  private closedBy: LixraceError | undefined;

  private constructor(
    private readonly dialer: Dialer,
    { simulate, ...options }: MatchOptions,
  ) {
    this.simulates = simulate !== false && options.view !== "thin";
    this.netcode = this.createNetcode();
    this.link = new Link(dialer, options, {
      state: (state) => this.receiveState(state),
      message: (type, payload) => this.receive(type, payload),
      status: (status, error) => this.receiveStatus(status, error),
      poll: () => this.netcode.poll(),
      received: (bytes) => {
        this.stats.bytesReceived += bytes;
      },
    });
  }

  /** For `LixraceClient`. Resolves once the state and the seat are there. */
  static open(dialer: Dialer, socket: Socket, options: MatchOptions): Promise<Match> {
    const match = new Match(dialer, options);
    match.link.attach(socket);
    return match.until(() => match.connection === "connected").then(() => match);
  }

  /** The synchronized state. A new connection brings a new object, so read it afresh each time. */
  get state(): MatchState {
    return this.latest;
  }

  get phase(): Phase {
    return this.result ? "finished" : (this.latest.phase as Phase);
  }

  get sessionId(): string {
    return this.link.sessionId;
  }

  get me(): PlayerState | undefined {
    return this.latest.players.get(this.sessionId);
  }

  get roomId(): string {
    return this.seat.roomId;
  }

  /** A secret: whoever has it can take this place, with `LixraceClient.resume`. */
  get seat(): SavedSeat {
    return this.link.seat as SavedSeat;
  }

  get connection(): ConnectionStatus {
    return this.link.status;
  }

  /** The round trip to the server, in milliseconds. */
  get ping(): number | undefined {
    return this.netcode.sync.roundTripMs;
  }

  /** The estimate of the match clock, in ticks with a fraction. */
  get clock(): number {
    return this.netcode.clock;
  }

  get result(): MatchResult | undefined {
    return this.netcode.result;
  }

  /** The course as far as the server has confirmed it. Read it, and clone it before changing it. */
  get confirmed(): Course | undefined {
    return this.netcode.confirmed;
  }

  /** The course to draw now. Inputs are stamped with the tick after it, so call this once for each frame. */
  predict(): Course | undefined {
    return this.netcode.predict();
  }

  /** Returns the function that ends the listening. */
  on<Type extends keyof MatchEvents>(type: Type, listener: MatchEvents[Type]): () => void {
    return this.events.on(type, listener);
  }

  /** Resolves once the condition holds, which is tested whenever the server has said something. Rejects on closing. */
  until(condition: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      const test = (): void => {
        const holds = this.latest !== undefined && condition();
        if (!holds && this.connection !== "closed") return;
        for (const stop of stops) stop();
        if (holds) resolve();
        else reject(this.closedBy ?? new LixraceError("link/closed", "This client has left the room."));
      };
      const signals = ["state", "confirmed", "finished", "chat", "connection"] as const;
      const stops = signals.map((type) => this.on(type, test));
      test();
    });
  }

  async finished(): Promise<MatchResult> {
    let result: MatchResult | undefined;
    await this.until(() => {
      result = this.result;
      return result !== undefined;
    });
    return result as MatchResult;
  }

  /** Gives any input. It shows in the next `predict`. The promise never rejects. */
  act(action: Action): Promise<InputAnswer> {
    return this.netcode.submit(action);
  }

  assign(lix: number, skill: ActionOf<"assign">["skill"], facing?: ActionOf<"assign">["facing"]): Promise<InputAnswer> {
    const action: ActionOf<"assign"> = { type: "assign", lix, skill, ...(facing && { facing }) };
    return this.act(action);
  }

  /** For a party race. */
  command(command: Payload<ActionOf<"command">>): Promise<InputAnswer> {
    return this.act({ ...command, type: "command" });
  }

  nuke(): Promise<InputAnswer> {
    return this.act(NUKE);
  }

  ready(ready: boolean = true): void {
    this.request("ready", { ready });
  }

  setColor(color: PlayerColor): void {
    this.request("color", { color });
  }

  setHandicap(handicap: HandicapWish): void {
    this.request("handicap", handicap);
  }

  /** Gives up the seat to watch, or with false, takes one. */
  spectate(spectator: boolean = true): void {
    this.request("spectate", { spectator });
  }

  chat(text: string): void {
    this.request("chat", { text });
  }

  /** Moves the whole group to a new lobby. Only the host may name another map. */
  rematch(map?: string): void {
    this.request("rematch", map === undefined ? {} : { map });
  }

  /** For the host. */
  setMap(map: string): void {
    this.request("map", { map });
  }

  /** For the host. */
  addBot(level: BotLevel = "normal", color?: PlayerColor): void {
    this.request("addBot", { level, ...(color && { color }) });
  }

  /** For the host. Also removes a bot. */
  kick(sessionId: string): void {
    this.request("kick", { player: sessionId });
  }

  /** For the host. */
  moveToSpectators(sessionId: string): void {
    this.request("moveToSpectators", { player: sessionId });
  }

  /** For the host. Nukes every color. */
  end(): void {
    this.request("end", {});
  }

  /** Drops the socket and comes back, as after a change of network. */
  reconnect(): void {
    this.link.reconnect();
  }

  leave(): Promise<void> {
    return this.link.leave();
  }

  private request<Type extends keyof Requests>(type: Type, body: Requests[Type]): void {
    if (this.link.send(type, body)) return;
    this.events.emit("rejected", { code: "link/down", message: "The connection is down." });
  }

  private createNetcode(): Netcode {
    return new Netcode({
      now: () => performance.now(),
      send: (type, payload) => this.link.send(type, payload),
      loadMap: this.simulates ? (kind, hash) => this.dialer.api.loadMap({ kind, hash }) : undefined,
      events: this.events,
      stats: this.stats,
    });
  }

  private receiveState(state: MatchState): void {
    const before = this.followed;
    this.latest = state;
    this.followed = { matchId: state.matchId, mapHash: state.map.hash };
    if (before.matchId !== "" && before.matchId !== state.matchId) {
      this.netcode.abandon("phase/not-running", "The match is over.");
      this.netcode = this.createNetcode();
      const stop = this.on("connection", () => {
        stop();
        this.events.emit("moved", this.roomId);
      });
    }
    // Fetched in the lobby, the map is there at the start. If this fails, the netcode tries again and reports it.
    if (this.simulates && before.mapHash !== state.map.hash) this.dialer.api.loadMap(state.map).catch(() => {});
    this.netcode.receiveState(state);
    this.events.emit("state");
  }

  private receive(type: string, payload: unknown): void {
    if (type !== "chat") {
      this.netcode.receive(type, payload);
      return;
    }
    // Each connection is sent the latest lines again. After a crash, the server may use an id anew.
    const line = payload as ChatLine;
    if (this.chatLines.some(({ id, name, text }) => id === line.id && name === line.name && text === line.text)) return;
    this.chatLines = [...this.chatLines, line].slice(-CHAT_LINES_KEPT);
    this.events.emit("chat", line);
  }

  private receiveStatus(status: ConnectionStatus, error?: LixraceError): void {
    this.closedBy = error;
    if (status === "reconnecting") this.netcode.disconnected();
    if (status === "closed") this.netcode.abandon("link/closed", "This client is no longer in the room.");
    this.events.emit("connection", status);
    if (status === "closed") this.events.emit("closed", error);
  }
}
