import { isDeepStrictEqual } from "node:util";
import {
  type ChatLine,
  HANDICAP_DELAYS,
  HANDICAP_FRACTIONS,
  type Handicap,
  type MapRef,
  type Match,
  type MatchResult,
  type Phase,
  type PlayerColor,
  type PlayerState,
} from "../sdk/index.js";
import { explain } from "./declined.js";
import { LixGame } from "./game.js";
import { isUpload, type LevelFile } from "./level-files.js";
import type { Mood, Profile } from "./packets.js";
import type { LixScreen } from "./screen.js";
import { describeResult, namesOf, profileOf } from "./words.js";

const EARLIER_LINES_SHOWN = 3;
/** A full room can say far more than Lix can draw. */
const CHAT_LINES = { burst: 30, perPoll: 3 };
const DEFERRED_MAX = 10;
const LEVEL_RETRY_MS = 5000;
const ONE_COLOR = "A race needs two colors. /bot adds a bot, and /trial lets you play this level alone.";

export interface SeatServices {
  levelOf(map: Pick<MapRef, "id" | "hash">): Promise<LevelFile>;
  /** Where the player finds a path of the server's site. */
  linkTo(path: string): string;
  /** Runs a step, and deals with whatever it throws. */
  attempt(step: () => unknown): void;
}

/** What the player has asked for, until there is a lobby to ask it in. */
interface Wish {
  color?: PlayerColor;
  handicap?: Handicap;
  observes?: boolean;
  /** The hash of the map for which the player is ready, or false. */
  readyFor?: string | false;
}

/** A Lix client's place in one group: it shows the room on the screen, and passes the player's wishes on. */
export class LixSeat {
  game: LixGame | undefined;
  private wish: Wish = {};
  private deferred: (() => void)[] = [];
  /** The last that was announced. */
  private seen = { matchId: "", phase: "" as Phase | "", countdown: 0, pauseReason: "", isConnected: true, people: 0 };
  /** The map whose level has been sent or is on its way. */
  private level = { hash: "", isLoading: false, retryAt: Number.POSITIVE_INFINITY };
  /** Whether the player watched in the last lobby. Whoever comes in mid-match watches without having chosen to. */
  private observes = false;
  /** Moved to the spectators by the gateway, so as not to hold up a map that Lix cannot play. */
  private sitsOut = false;
  private askedForRematch = false;
  private chatLinesLeft = CHAT_LINES.burst;
  private readonly stops: (() => void)[];
  private isClosed = false;

  constructor(
    readonly match: Match,
    room: number,
    private readonly screen: LixScreen,
    private readonly services: SeatServices,
  ) {
    const safely =
      <T>(step: (value: T) => void) =>
      (value?: T): void =>
        services.attempt(() => step(value as T));
    // In a game the roster can wait for the next poll, which spares five comparisons a second.
    const onState = (): void =>
      this.isInGame && match.phase === this.seen.phase ? this.game?.follow() : this.refresh();
    this.stops = [
      match.on("state", safely(onState)),
      match.on("connection", safely(this.refresh.bind(this))),
      match.on("chat", safely(this.showChat.bind(this))),
      match.on("lastResult", safely(this.showResult.bind(this))),
      match.on("notice", (text) => screen.say(text)),
      match.on("snapshot", (snapshot) => services.attempt(() => this.game?.takeSnapshot(snapshot))),
      match.on("input", (input) => services.attempt(() => this.game?.takeInput(input))),
      match.on("rejected", ({ message }) => this.refuse(message)),
    ];
    screen.enter(room, ...this.roster());
    for (const line of match.chatLines.slice(-EARLIER_LINES_SHOWN)) this.showChat(line);
    screen.say(`This room's code is ${match.state.code}. Browsers join at ${this.link}`);
    this.refresh();
  }

  get link(): string {
    return this.services.linkTo(`#/room/${this.match.state.code}`);
  }

  get hostId(): string | undefined {
    return [...this.match.state.players].find(([, { host }]) => host)?.[0];
  }

  /** By session id, as the roster shows them. */
  get names(): Map<string, string> {
    return namesOf([...this.match.state.players]);
  }

  /** Call it several times a second. */
  poll(): void {
    this.chatLinesLeft = Math.min(CHAT_LINES.burst, this.chatLinesLeft + CHAT_LINES.perPoll);
    // The roster costs most, and in a running game it matters only for the names of those who come and chat.
    const isSteady =
      this.isInGame && this.seen.phase === "running" && this.seen.people === this.match.state.players.size;
    if (!isSteady) this.refresh();
    this.game?.poll();
  }

  /** The client sends its whole profile, so the wish is in what differs from the one that it was shown. */
  takeProfile({ color, mood, handicap }: Profile): void {
    const { match, screen, wish } = this;
    const shown = screen.profile;
    const { hash } = match.state.map;
    if (color !== shown.color) wish.color = color;
    // A wish is shown before the server has seen it, and Lix trusts any handicap (NET59).
    if (!isOffered(handicap)) this.refuse("This server does not offer that handicap.");
    else if (!isDeepStrictEqual(handicap, shown.handicap)) wish.handicap = handicap;
    if ((mood === "observing") !== (shown.mood === "observing")) wish.observes = mood === "observing";
    if (mood !== "ready") {
      wish.readyFor = false;
    } else if (screen.levelHash !== hash) {
      this.refuse("You do not have this room's level, so you cannot be ready.");
    } else if (this.isUnderWay && !this.isInGame) {
      this.game = new LixGame(match, screen);
    } else {
      wish.readyFor = hash;
      if (this.isUnderWay) this.leaveGameEarly();
      else if (!match.state.solo && this.colorCount < 2) screen.warn(ONE_COLOR);
    }
    this.refresh();
  }

  /** Does it now, or after a result in the next lobby, which it opens. */
  inLobby(request: () => void): void {
    if (this.match.phase !== "finished") request();
    else if (this.deferred.length < DEFERRED_MAX) this.deferred.push(request);
    this.refresh();
  }

  close(): Promise<void> {
    this.isClosed = true;
    for (const stop of this.stops) stop();
    if (this.isInGame && this.isUnderWay) this.screen.say("You are no longer in that match. Esc leaves its game.");
    return this.match.leave();
  }

  get isUnderWay(): boolean {
    return this.match.phase !== "lobby" && this.match.phase !== "finished";
  }

  private get isInGame(): boolean {
    return this.game?.hasStarted === true && !this.game.isAdrift;
  }

  private get colorCount(): number {
    return new Set([...this.match.state.players.values()].flatMap(({ color }) => color || [])).size;
  }

  private refresh(): void {
    const { match, screen } = this;
    if (this.isClosed || match.connection === "closed") return;
    this.announce();
    this.game?.follow();
    if (match.connection !== "connected") return;
    this.loadLevel();
    if (match.phase === "lobby") this.passWishesOn();
    if (match.phase === "finished") this.askForRematch();
    screen.update(...this.roster());
  }

  private announce(): void {
    const { match, screen, seen } = this;
    const { matchId, countdown, pauseReason, map } = match.state;
    const { phase } = match;
    const isConnected = match.connection === "connected";
    this.seen = { matchId, phase, countdown, pauseReason, isConnected, people: match.state.players.size };
    if (matchId !== seen.matchId) {
      this.game = undefined;
      this.askedForRematch = false;
    }
    const begins = this.isUnderWay && (seen.phase === "lobby" || matchId !== seen.matchId);
    if (begins && map.kind === "lix") {
      // Whoever enters in mid-match may not want to sit through catching up.
      if (seen.phase !== "" && screen.canStart(map.hash)) this.game = new LixGame(match, screen);
      else screen.say(`A match is on. To ${match.color ? "play" : "watch"}, press Ready on the lobby screen.`);
    }
    if (!isConnected && seen.isConnected && this.isUnderWay) screen.say("The server is gone. Waiting for it...");
    if (pauseReason !== seen.pauseReason && pauseReason !== "") screen.say(`Paused. ${pauseReason}`);
    if (countdown !== seen.countdown && countdown > 0) screen.say(`${countdown}...`);
  }

  private loadLevel(): void {
    const { match, screen, services } = this;
    const { id, hash, kind, title } = match.state.map;
    const isDue = hash !== this.level.hash || performance.now() >= this.level.retryAt;
    // One at a time, so that a host who flips through the maps cannot fill the connection.
    if (!isDue || this.level.isLoading) return;
    const isRetry = hash === this.level.hash;
    this.level = { hash, isLoading: kind === "lix", retryAt: Number.POSITIVE_INFINITY };
    if (kind !== "lix") {
      screen.say(`"${title}" is a party race, which Lix cannot play. You sit it out, or join at ${this.link}`);
      return;
    }
    services.attempt(async () => {
      try {
        const level = await services.levelOf({ id, hash });
        if (this.isClosed) return;
        const arrival = screen.showLevel(level, this.hostId);
        if (!level.lixTilesOnly) screen.say(this.tilesAdvice(id));
        await arrival;
      } catch (error) {
        if (explain(error) === undefined) throw error;
        if (!isRetry && !this.isClosed) screen.say(`"${title}" cannot be sent to Lix. ${explain(error)}`);
        this.level.retryAt = performance.now() + LEVEL_RETRY_MS;
      }
      this.level.isLoading = false;
      this.refresh();
    });
  }

  private tilesAdvice(mapId: string): string {
    const cure = isUpload(mapId)
      ? "ask its author for them"
      : `unpack ${this.services.linkTo("api/tiles.zip")} into Lix's folder and restart Lix`;
    return `This level has tiles that do not come with Lix. If Lix misses them, ${cure}.`;
  }

  private passWishesOn(): void {
    const { match, screen, wish } = this;
    const { me } = match;
    const { hash, kind } = match.state.map;
    if (!me) return;
    this.wish = {};
    this.observes = me.spectator;
    if (kind !== "lix" && !me.spectator && !this.sitsOut) {
      this.sitsOut = wish.observes = true;
    } else if (kind === "lix" && this.sitsOut) {
      this.sitsOut = wish.observes = false;
    } else if (this.sitsOut) {
      wish.observes = undefined;
    }
    if (wish.observes === false || (wish.readyFor === hash && me.spectator)) match.spectate(false);
    if (wish.color) match.setColor(wish.color);
    if (wish.handicap) {
      const { lix, skills, delay, score } = wish.handicap;
      match.setHandicap({ lix: lix.join("/"), skills: skills.join("/"), delay, score: score.join("/") });
    }
    if (wish.observes) match.spectate(true);
    else if (wish.readyFor === hash && screen.canStart(hash)) match.ready(true);
    else if (wish.readyFor === false && (me.ready || !me.spectator)) match.ready(false);
    for (const request of this.deferred.splice(0)) request();
  }

  /** Lix has no rematch button: whatever the player does on the lobby screen is for the next round. */
  private askForRematch(): void {
    const { match, wish } = this;
    const isWanted = this.deferred.length > 0 || wish.readyFor || wish.color || wish.handicap || wish.observes;
    if (this.askedForRematch || !isWanted) return;
    this.askedForRematch = true;
    if (match.color || match.me?.host) match.rematch();
    else this.screen.say("The next round opens when a player of this one asks for it.");
  }

  /** The player is back on the lobby screen, and ready, while the match goes on. */
  private leaveGameEarly(): void {
    const { match, screen } = this;
    const people = [...match.state.players.values()].filter(({ spectator, bot }) => !spectator && !bot);
    if (match.me?.host && people.every((person) => person === match.me)) match.end();
    else screen.warn(`The match is still on.${match.color ? " /resign nukes your color." : ""}`);
  }

  private refuse(message: string): void {
    this.screen.warn(message);
    this.screen.repeatProfile();
    // If it was the rematch, the next press asks again.
    if (this.match.phase !== "finished") return;
    this.askedForRematch = false;
    this.wish = {};
    this.deferred = [];
  }

  private roster(): [own: Profile, others: Map<string, Profile>] {
    const { match, screen, names, wish } = this;
    const isLobby = match.phase === "lobby";
    const moodOf = ({ spectator, ready }: PlayerState): Mood => {
      if (spectator) return "observing";
      return (ready && isLobby) || match.phase === "countdown" ? "ready" : "notReady";
    };
    const people = [...match.state.players].sort(([, a], [, b]) => Number(a.spectator) - Number(b.spectator));
    const profiles = new Map(
      people.map(([id, player]) => [id, profileOf(player, names.get(id) ?? "", moodOf(player), screen.color)]),
    );
    const own = profiles.get(match.sessionId) ?? screen.profile;
    profiles.delete(match.sessionId);
    if (isLobby) return [own, profiles];
    const { color = own.color, handicap = own.handicap } = wish;
    return [{ name: own.name, color, handicap, mood: this.moodOutsideLobby() }, profiles];
  }

  private moodOutsideLobby(): Mood {
    const { match, wish, game } = this;
    const isCountedIn = match.phase === "countdown" && match.color && game && !game.hasStarted;
    if (wish.readyFor || isCountedIn) return "ready";
    // Lix offers "ready", which is the way into the match, only to someone who is not observing.
    if (this.isUnderWay && (!game || game.isAdrift)) return "notReady";
    return (wish.observes ?? this.observes) ? "observing" : "notReady";
  }

  private showChat({ name, tag, text }: ChatLine): void {
    const { match, screen } = this;
    const [id = ""] = [...match.state.players].find(([, player]) => player.tag === tag && player.name === name) ?? [];
    if (id === match.sessionId) screen.sayOwn(text);
    else if (this.chatLinesLeft < 1) return;
    else if (screen.lists(id)) screen.say(text, id);
    else screen.say(`${name}#${tag} said: ${text}`);
    this.chatLinesLeft = Math.max(0, this.chatLinesLeft - 1);
  }

  private showResult(result: MatchResult): void {
    const { match, screen } = this;
    for (const line of describeResult(result, this.game?.lineup, match.me?.playerId ?? "")) screen.say(line);
    screen.say(`Replay: ${this.services.linkTo(`#/replay/${result.matchId}`)}`);
    if (this.game?.hasStarted && !this.game.isComplete) screen.say("If your game is still running, Esc leaves it.");
    this.refresh();
  }
}

function isOffered({ lix, skills, score, delay }: Handicap): boolean {
  const offered = HANDICAP_FRACTIONS.map(String);
  return HANDICAP_DELAYS.includes(delay) && [lix, skills, score].every((fraction) => offered.includes(`${fraction}`));
}
