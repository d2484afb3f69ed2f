import { createNanoEvents } from "nanoevents";
import type { AnyAction } from "../../shared/courses.js";
import type { ChatLine, HandicapWish, MatchResult, Notices, Phase, Requests } from "../../shared/protocol/messages.js";
import type { MatchState, PlayerState } from "../../shared/protocol/state.js";
import { type Action, type BotLevel, type Course, NUKE, type PlayerColor } from "../../shared/race/index.js";
import type { Api } from "./api.js";
import { Connection } from "./connection.js";
import { LixraceError } from "./error.js";
import type { ConnectionStatus, MatchEvents } from "./events.js";
import type { Joiner, SeatOptions, Socket } from "./joiner.js";
import { Netcode, type NetcodeStats } from "./netcode.js";
import { type InputAnswer, OpenRequests, type RequestAnswer } from "./outbox.js";
import type { SavedSeat, SavedState } from "./saved-state.js";

const CHAT_LINES_KEPT = 200;
const LINK_DOWN = { code: "link/down", message: "The connection is down." } as const;

type ActionOf<Type> = Extract<AnyAction, { type: Type }>;
type Payload<A> = A extends Action ? Omit<A, "type"> : never;

export interface MatchOptions extends SeatOptions {
  /** False for a client that follows the state alone, and neither fetches the map nor runs the rules. */
  readonly simulate?: boolean;
}

export interface MatchStats extends NetcodeStats {
  bytesReceived: number;
}

/** What the matches of one client share. */
interface ClientParts {
  readonly api: Api;
  readonly joiner: Joiner;
  readonly saved: SavedState;
}

/** A place in a room. It comes back by itself after a drop, and follows the group into rematches. */
export class Match {
  /** The lines so far, oldest first. */
  chatLines: readonly ChatLine[] = [];
  /** The group's latest result: this match's once it is over, and before that the last round's. */
  lastResult: MatchResult | undefined;
  readonly stats: MatchStats = { rollbacks: 0, checksums: 0, desyncs: 0, bytesReceived: 0 };
  private readonly events = createNanoEvents<MatchEvents>();
  private readonly requests = new OpenRequests();
  private readonly link: Connection;
  private readonly simulates: boolean;
  private netcode: Netcode;
  private latest!: MatchState;
  /** The match that `netcode` follows, and the map that has been asked for. */
  private followed = { matchId: "", mapHash: "" };
  private closedBy: LixraceError | undefined;

  private constructor(
    private readonly client: ClientParts,
    { simulate, ...options }: MatchOptions,
  ) {
    this.simulates = simulate !== false && options.view !== "thin";
    this.netcode = this.createNetcode();
    this.on("finished", (result) => this.noteResult(result));
    this.on("rejected", ({ ref = 0, code, message }) => this.requests.answer(ref, { accepted: false, code, message }));
    this.link = new Connection(client.joiner, client.saved, options, {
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
  static open(client: ClientParts, socket: Socket, options: MatchOptions): Promise<Match> {
    const match = new Match(client, options);
    match.link.attach(socket);
    return match.until(() => match.connection === "connected").then(() => match);
  }

  /** The synchronized state. A new connection brings a new object, so read it afresh each time. */
  get state(): MatchState {
    return this.latest;
  }

  get phase(): Phase {
    return this.result ? "finished" : this.latest.phase;
  }

  get sessionId(): string {
    return this.link.sessionId;
  }

  get me(): PlayerState | undefined {
    return this.latest.players.get(this.sessionId);
  }

  /** Undefined for a spectator. */
  get color(): PlayerColor | undefined {
    return this.me?.color || undefined;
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
      const signals = ["state", "confirmed", "finished", "lastResult", "chat", "connection"] as const;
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

  /** Gives any input, stamped with `tick` if that is given. It shows in the next `predict`. The promise never rejects. */
  act(action: AnyAction | Action, tick?: number): Promise<InputAnswer> {
    return this.netcode.submit(action, tick);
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
    this.send("ready", { ready });
  }

  setColor(color: PlayerColor): void {
    this.send("color", { color });
  }

  setHandicap(handicap: HandicapWish): void {
    this.send("handicap", handicap);
  }

  /** Gives up the seat to watch, or with false, takes one. */
  spectate(spectator: boolean = true): void {
    this.send("spectate", { spectator });
  }

  chat(text: string): void {
    this.send("chat", { text });
  }

  /** Moves the whole group to a new lobby. Only the host may name another map. */
  rematch(map?: string): void {
    this.send("rematch", map === undefined ? {} : { map });
  }

  /** For the host. */
  setMap(map: string): void {
    this.send("map", { map });
  }

  /** For the host. */
  addBot(level: BotLevel = "normal", color?: PlayerColor): void {
    this.send("addBot", { level, ...(color && { color }) });
  }

  /** For the host. Also removes a bot. */
  kick(sessionId: string): void {
    this.send("kick", { player: sessionId });
  }

  /** For the host. */
  moveToSpectators(sessionId: string): void {
    this.send("moveToSpectators", { player: sessionId });
  }

  /** For the host. Nukes every color. */
  end(): void {
    this.send("end", {});
  }

  /** For the host. Lets nobody new in, or with false, lets them in again. */
  lock(locked: boolean = true): void {
    this.send("lock", { locked });
  }

  /** For the host. Lets someone who was removed come back; `state.barred` lists them. */
  unbar(sessionId: string): void {
    this.send("unbar", { player: sessionId });
  }

  /** For the host. The maps that the group plays in this order; an empty list ends the playlist. */
  setPlaylist(maps: readonly string[]): void {
    this.send("playlist", { maps: [...maps] });
  }

  /** Keeps a host who is looking through the maps from counting as idle. */
  active(): void {
    this.send("active", {});
  }

  /** Tells the server's operators of someone, with the recent chat. */
  report(sessionId: string, reason?: string): void {
    this.send("report", { player: sessionId, ...(reason && { reason }) });
  }

  /** Any request of the protocol, with its answer. Once it is accepted, `state` shows it. The promise never rejects. */
  request<Type extends keyof Requests>(type: Type, body: Requests[Type]): Promise<RequestAnswer> {
    const { ref, answer } = this.requests.add(type);
    if (!this.send(type, { ...body, ref })) this.requests.answer(ref, { accepted: false, ...LINK_DOWN });
    return answer;
  }

  /** Drops the socket and comes back, as after a change of network. */
  reconnect(): void {
    this.link.reconnect();
  }

  leave(): Promise<void> {
    return this.link.leave();
  }

  private send<Type extends keyof Requests>(type: Type, body: Requests[Type]): boolean {
    const sent = this.link.send(type, body);
    if (!sent) this.events.emit("rejected", LINK_DOWN);
    return sent;
  }

  private createNetcode(): Netcode {
    return new Netcode({
      now: () => performance.now(),
      send: (type, payload) => this.link.send(type, payload),
      loadMap: this.simulates ? (kind, hash) => this.client.api.loadMap({ kind, hash }) : undefined,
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
    if (this.simulates && before.mapHash !== state.map.hash) this.client.api.loadMap(state.map).catch(() => {});
    this.netcode.receiveState(state);
    this.events.emit("state");
  }

  private receive(type: string, payload: unknown): void {
    if (type === "chat") this.noteChat(payload as ChatLine);
    else if (type === "notice") this.events.emit("notice", (payload as Notices["notice"]).text);
    else if (type === "lastResult") this.noteResult(payload as MatchResult);
    else if (type === "done") this.requests.answer((payload as Notices["done"]).ref, { accepted: true });
    // The socket is given up before its `done` can come.
    else if (type === "moved") this.requests.answerAll({ accepted: true }, "rematch");
    else this.netcode.receive(type, payload);
  }

  private noteResult(result: MatchResult): void {
    const isNew = result.matchId !== this.lastResult?.matchId;
    this.lastResult = result;
    if (isNew) this.events.emit("lastResult", result);
  }

  private noteChat(line: ChatLine): void {
    // Each connection is sent the latest lines again. After a crash, the server may use an id anew.
    if (this.chatLines.some(({ id, name, text }) => id === line.id && name === line.name && text === line.text)) return;
    this.chatLines = [...this.chatLines, line].slice(-CHAT_LINES_KEPT);
    this.events.emit("chat", line);
  }

  private receiveStatus(status: ConnectionStatus, error?: LixraceError): void {
    this.closedBy = error;
    if (status !== "connected") this.requests.answerAll({ accepted: false, ...LINK_DOWN });
    if (status === "reconnecting") this.netcode.disconnected();
    if (status === "closed") this.netcode.abandon("link/closed", "This client is no longer in the room.");
    this.events.emit("connection", status);
    if (status === "closed") this.events.emit("closed", error);
  }
}
