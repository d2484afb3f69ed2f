import { courseKind } from "../../shared/courses.js";
import { type Phase, PROTOCOL_VERSION, type Rejected } from "../../shared/protocol/messages.js";
import { isRequestType, REQUESTS, type RequestType } from "../../shared/protocol/requests.js";
import { type Course, TICKS_PER_SECOND } from "../../shared/race/index.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import { fieldsOf, isCount, parse } from "../parse.js";
import { Refusal } from "../refusal.js";
import { Attendance, HOLD_TICKS, type Joiner } from "./attendance.js";
import { Clients } from "./clients.js";
import { Game } from "./game.js";
import { Group, type Member, playersMaxOf, type SavedGroup } from "./group.js";
import { type MatchHeader, type RoomOptions, whyUnrated } from "./header.js";
import { checkInput, INPUT_TYPES } from "./input-checks.js";
import type { MatchLog, SavedMatch } from "./journal.js";
import { type Handlers, Lobby } from "./lobby.js";
import { Phases } from "./phases.js";
import type { Reply } from "./replies.js";
import { RoomRequests } from "./room-requests.js";
import type { GroupRecord, MatchServices, Person, Transport } from "./services.js";

/** How long a finished match stays with nobody in it, for whoever comes back to see the result. */
const LINGER_TICKS = 30 * TICKS_PER_SECOND;

export interface MatchSetup {
  readonly matchId: string;
  readonly roomId: string;
  readonly map: LoadedMap;
  readonly options: RoomOptions;
  readonly group: SavedGroup;
}

/** A match as its state and its listing show it. */
export interface MatchStatus {
  readonly matchId: string;
  readonly options: RoomOptions;
  readonly map: LoadedMap;
  readonly group: Group["facts"];
  readonly members: readonly (Readonly<Member> & { readonly connected: boolean; readonly isHost: boolean })[];
  readonly away: readonly Readonly<Member>[];
  readonly colorCount: number;
  readonly unratedReason?: string;
  /** From 0 to 1. */
  readonly botSearch: number;
  /** The group has gone on to its next room. */
  readonly hasMoved: boolean;
}

/** What changes from tick to tick. */
export interface MatchProgress {
  readonly course: Course;
  readonly countdown: number;
  readonly pauseReason: string;
  readonly checked: { readonly tick: number; readonly checksum: number };
}

/** One room's match, with no socket and no timer of its own. Nothing outside this folder reaches past it. */
export class Match {
  /** Rises with each change of `status`, so that it need not be compared in every tick. */
  revision = 0;
  private readonly group: Group;
  private readonly clients: Clients;
  private readonly attendance: Attendance;
  private readonly phases: Phases;
  private readonly lobby: Lobby;
  private readonly requests: RoomRequests;
  private readonly handlers: Handlers<RequestType>;
  /** From the countdown on. */
  private game: Game | undefined;
  private lastRequestAt: number;
  /** Until then the room stays, even with nobody in it. */
  private keptUntil: number;

  constructor(
    private readonly setup: MatchSetup,
    private readonly services: MatchServices,
    private readonly transport: Transport,
  ) {
    const { options } = setup;
    const { clock, timing } = services;
    const group = new Group(setup.group, playersMaxOf(options));
    const clients = new Clients(transport);
    const attendance = new Attendance(group, clients, clock);
    const phases = new Phases(clock, timing.countdownTicks, (isNewPhase) => this.showPhase(isNewPhase));
    const onSearchProgress = (): void => {
      this.revision++;
      transport.publish("soon");
      transport.wake();
    };
    const lobby = new Lobby(setup.map, { group, options, attendance, services, onSearchProgress });
    const [game, expel] = [(): Game | undefined => this.game, (member: Member): void => this.expel(member)];
    this.requests = new RoomRequests({ ...setup, group, clients, attendance, phases, lobby, services, game, expel });
    this.handlers = { ...lobby.handlers, ...this.requests.handlers };
    [this.group, this.clients, this.attendance, this.phases, this.lobby] = [group, clients, attendance, phases, lobby];
    this.lastRequestAt = clock.now();
    this.keptUntil = clock.now() + HOLD_TICKS;
  }

  get phase(): Phase {
    return this.phases.phase;
  }

  get map(): LoadedMap {
    return this.lobby.map;
  }

  get status(): MatchStatus {
    const { group, attendance, lobby } = this;
    const { matchId, options } = this.setup;
    const members = [...group.members.values()].map((member) => ({
      ...member,
      connected: attendance.isHere(member),
      isHost: member === attendance.host,
    }));
    return {
      matchId,
      options,
      map: lobby.map,
      group: group.facts,
      members,
      away: group.away,
      colorCount: group.colorCount,
      unratedReason: group.facts.match?.interruption?.ratesNobody
        ? "The match was cut short."
        : whyUnrated(options, group.players),
      botSearch: lobby.searchProgress,
      hasMoved: this.requests.movedTo !== undefined,
    };
  }

  /** Undefined in the lobby. */
  get progress(): MatchProgress | undefined {
    const { countdown, pauseReason } = this.phases;
    return this.game && { course: this.game.course, checked: this.game.checked, countdown, pauseReason };
  }

  get people(): Person[] {
    return this.group.people.map((member) => this.attendance.personOf(member));
  }

  get lateTicks(): number {
    return this.game?.lateTicks ?? 0;
  }

  /** What is stored of the group, and opens its lobby again. */
  get record(): GroupRecord {
    return { mapId: this.map.ref.id, options: this.setup.options, group: this.group.save() };
  }

  /** When `advance` has something to do next. While a match is played, that is always. */
  get dueAt(): number {
    if (this.isPlayed) return 0;
    return Math.min(this.attendance.dueAt, this.lobby.dueAt, this.closesAt);
  }

  /** See `Game.rebuild`. */
  rebuild(saved: SavedMatch): Generator<void> {
    return this.begin(saved.header, saved.log).rebuild(saved);
  }

  /** Whether `join` would seat this person as a player. */
  wouldSeat(joiner: Joiner): boolean {
    try {
      return this.phase === "lobby" && this.attendance.recognize(joiner)?.spectator !== true;
    } catch {
      return false;
    }
  }

  /** The identity of the member whose seat that token opens. */
  playerIdOf({ sessionId }: Joiner): string | undefined {
    return this.group.findByToken(sessionId)?.playerId;
  }

  /** Throws a `Refusal` if the person cannot come in. A second connection for a seat takes the first one's place. */
  join(joiner: Joiner): void {
    const { group, clients, attendance, game } = this;
    const id = joiner.sessionId;
    const known = attendance.recognize(joiner);
    const formerId = known?.id ?? id;
    if (known) group.readmit(known, id, !game);
    const member = known ?? group.admit(id, joiner, !game);
    if (known && !game && !joiner.returning) this.lobby.grantWishes(member, joiner);
    if (joiner.returning && joiner.name && member.playerId) group.rename(member.playerId, joiner.name);
    if (formerId !== id) {
      clients.remove(formerId);
      this.transport.disconnect(formerId, "seat/replaced");
    }
    attendance.noteJoin(member, joiner);
    clients.add(id, joiner.view);
    this.lastRequestAt = this.services.clock.now();
    this.keptUntil = 0;
    this.services.observer.person(this.setup.matchId, "joined", attendance.personOf(member));
    game?.noteBack(member);
    this.greet(member, joiner.token);
    this.changed();
  }

  /** A player keeps the seat until the match ends. Anyone else who leaves on purpose is away at once. */
  leave(id: string, onPurpose: boolean): void {
    const member = this.group.members.get(id);
    if (!member || !this.clients.has(id)) return;
    this.services.observer.person(this.setup.matchId, onPurpose ? "left" : "dropped", this.attendance.personOf(member));
    this.noteGone(member, onPurpose);
    this.changed();
  }

  /** Answers every refusal. The promise, if there is one, settles when a slow request is done. */
  receive(id: string, type: string, payload: unknown): Promise<void> | undefined {
    const member = this.group.members.get(id);
    if (!member || !this.clients.has(id)) return undefined;
    if (!INPUT_TYPES.has(type)) return this.takeRequest(member, type, payload);
    this.reply(id, this.takeInput(member, type, payload));
    return undefined;
  }

  /** Does what is due by the clock. Returns true if the match is behind, and should be called again soon. */
  advance(): boolean {
    const expired = this.attendance.expired();
    for (const member of expired) this.stopExpecting(member);
    const isLobby = this.phase === "lobby";
    if (expired.length > 0 || (isLobby && (this.attendance.replaceIdleHost() || this.lobby.mayStart()))) this.changed();
    if (this.game && this.isPlayed) return this.game.advance();
    if (this.services.clock.now() >= this.closesAt) this.transport.close("room/closed");
    return false;
  }

  notify(text: string): void {
    this.clients.tellAll("notice", { text });
  }

  /** An operator's ban. */
  ban(applies: (person: Person) => boolean): void {
    for (const member of this.group.people) {
      if (!applies(this.attendance.personOf(member))) continue;
      const { id } = member;
      this.leave(id, true);
      this.transport.disconnect(id, "player/banned");
    }
    if (this.group.forgetAway((member) => applies(this.attendance.personOf(member)))) this.changed();
  }

  /** An operator's mute, until a time in milliseconds since 1970. */
  mute(applies: (person: Person) => boolean, until: number): void {
    for (const member of this.group.people) {
      if (applies(this.attendance.personOf(member))) this.attendance.visitOf(member).mutedUntil = until;
    }
  }

  rename(playerId: string, name: string): void {
    if (this.group.rename(playerId, name)) this.changed();
  }

  /** An operator closes the room. A match in play is ended and stored first. */
  shut(): void {
    if (this.isPlayed) this.game?.interrupt({ ending: "admin", nukesAll: true, ratesNobody: true });
    else this.transport.close("room/closed");
  }

  /** The room has closed. Returns the log of a match that is still in play, to be given up or handed on. */
  stop(): MatchLog | undefined {
    this.lobby.close();
    this.game?.stopBots();
    return this.phase === "finished" ? undefined : this.game?.log;
  }

  private get isPlayed(): boolean {
    return this.phase !== "lobby" && this.phase !== "finished";
  }

  private get closesAt(): number {
    if (this.group.facts.match?.interruption?.ending === "admin") return 0;
    const idleAt = this.lastRequestAt + this.services.timing.idleTicks;
    const isEmpty = this.clients.size === 0 && !this.attendance.expectsSomeone;
    return isEmpty ? Math.min(idleAt, this.keptUntil) : idleAt;
  }

  private greet(member: Member, token: string): void {
    const { clients, game } = this;
    const { chat, lastResult, notice } = this.group.facts;
    const { movedTo } = this.requests;
    const lastSeq = game?.repliesOf(member)?.lastSeq;
    clients.tell(member.id, "seat", { token, ...(lastSeq !== undefined && { lastSeq }) });
    for (const line of chat) clients.tell(member.id, "chat", line);
    if (notice && !game) clients.tell(member.id, "notice", { text: notice });
    if (lastResult && !game) clients.tell(member.id, "lastResult", lastResult);
    game?.catchUp(member);
    if (game?.result) clients.tell(member.id, "result", game.result);
    if (movedTo) clients.tell(member.id, "moved", { roomId: movedTo });
  }

  private noteGone(member: Member, onPurpose: boolean): void {
    this.clients.remove(member.id);
    this.game?.noteGone(member, onPurpose);
    if (this.game) this.keptUntil = this.services.clock.now() + LINGER_TICKS;
    else member.ready = false;
    if (onPurpose) this.stopExpecting(member);
    else this.attendance.noteDrop(member);
  }

  private stopExpecting(member: Member): void {
    this.attendance.stopExpecting(member);
    if (!this.game?.isPlayer(member)) this.group.remove(member);
  }

  private expel(member: Member): void {
    if (member.bot === undefined) {
      this.group.bar(member);
      this.services.observer.person(this.setup.matchId, "removed", this.attendance.personOf(member));
    }
    this.noteGone(member, true);
    this.transport.disconnect(member.id, "seat/kicked");
  }

  /** After a change to the group or the map: passes the host's role on, starts the match if it can, and publishes. */
  private changed(): void {
    this.attendance.chooseHost(this.phase);
    this.revision++;
    this.transport.groupChanged();
    if (this.phase === "lobby" && this.lobby.mayStart()) this.start();
    // A running match is patched five times a second anyway.
    else if (this.phase !== "running") this.transport.publish("soon");
  }

  private takeInput(member: Member, type: string, payload: unknown): Reply {
    const { game } = this;
    const given = fieldsOf(payload)?.seq;
    const seq = isCount(given) ? given : undefined;
    const replies = game?.repliesOf(member);
    const earlier = seq === undefined ? undefined : replies?.recall(seq);
    if (earlier) return earlier;
    const checked = checkInput(type, payload, {
      kind: courseKind(this.map.course.kind),
      limits: this.attendance.visitOf(member).limits,
      now: this.services.clock.now(),
      game: game?.contextFor(member),
    });
    const reply =
      "code" in checked ? { ...checked, ...(seq !== undefined && { seq }) } : this.running.accept(checked, seq);
    if (seq !== undefined) replies?.remember(seq, reply);
    return reply;
  }

  private get running(): Game {
    return this.requests.needGame();
  }

  /** A request with a `ref` is answered with it: by `done`, or by `rejected`. */
  private takeRequest(member: Member, type: string, payload: unknown): Promise<void> | undefined {
    const { ref, ...fields } = fieldsOf(payload) ?? {};
    const answer = isCount(ref) ? { ref } : undefined;
    const refuse = (error: unknown): void => {
      // Any other error is a fault of the server's.
      if (!(error instanceof Refusal)) throw error;
      const seq = isCount(fields.seq) ? { seq: fields.seq } : undefined;
      this.reply(member.id, { code: error.code, message: error.message, ...seq, ...answer } satisfies Rejected);
    };
    const finish = (): void => {
      if (type === "chat") this.transport.groupChanged();
      else if (!["ping", "snapshot", "active", "report"].includes(type)) this.changed();
      if (!answer) return;
      // Its sender may count on the state to show what it has asked for.
      this.transport.publish("now");
      this.clients.tell(member.id, "done", answer);
    };
    try {
      const now = this.services.clock.now();
      this.attendance.visitOf(member).limits.requests.spend(now);
      if (!isRequestType(type)) throw new Refusal("message/unknown", `No message is named "${type.slice(0, 40)}".`);
      if (type !== "ping") {
        this.lastRequestAt = now;
        this.attendance.noteRequest(member);
      }
      const body = parse(REQUESTS[type], answer ? fields : payload, "message/malformed");
      const slow = this.handlers[type](member, body as never);
      if (slow) return slow.then(finish, refuse);
    } catch (error) {
      refuse(error);
      return undefined;
    }
    finish();
    return undefined;
  }

  private reply(id: string, reply: Reply): void {
    if ("code" in reply) {
      this.services.observer.rejected(reply.code);
      this.clients.tell(id, "rejected", reply);
    } else {
      this.clients.tell(id, "accepted", reply);
    }
  }

  private start(): void {
    const { group, attendance, services } = this;
    const { matchId, roomId, options } = this.setup;
    for (const player of group.players) if (!attendance.isHere(player)) this.stopExpecting(player);
    attendance.chooseHost("lobby");
    const header: MatchHeader = {
      version: 2,
      rulesVersion: PROTOCOL_VERSION,
      matchId,
      roomId,
      map: this.map.ref,
      options,
      group: group.save(),
      permutation: services.drawPermutation(group.colorCount),
      seed: services.drawSeed(),
    };
    const game = this.begin(header);
    this.phases.countDownTo(game.course.race.tick);
    for (const member of group.people) game.catchUp(member);
  }

  private begin(header: MatchHeader, log?: MatchLog): Game {
    const { map, group, phases, clients, transport, services } = this;
    this.game = new Game({ header, map, group, phases, clients, transport, services }, log);
    this.lobby.close();
    if (group.facts.match?.id !== header.matchId) group.update({ match: { id: header.matchId } });
    transport.groupChanged();
    return this.game;
  }

  private showPhase(isNewPhase: boolean): void {
    const { phase, pauseReason } = this.phases;
    if (isNewPhase) {
      this.services.observer.phaseChanged(this.setup.matchId, phase, pauseReason || undefined);
      if (phase === "finished") {
        this.lastRequestAt = this.services.clock.now();
        this.keptUntil = this.lastRequestAt + LINGER_TICKS;
        this.transport.groupChanged();
      }
      this.attendance.chooseHost(phase);
      this.revision++;
    }
    this.game?.publish("now");
  }
}
