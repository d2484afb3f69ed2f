import { isDeepStrictEqual } from "node:util";
import type { RequestBody, RequestType } from "../../shared/protocol/requests.js";
import { TICKS_PER_SECOND } from "../../shared/race/index.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import { Refusal } from "../refusal.js";
import type { Attendance } from "./attendance.js";
import type { BotSearch } from "./bots.js";
import { colorCountOf, type Group, type Member, type Newcomer } from "./group.js";
import type { RoomOptions } from "./header.js";
import { nextOfPlaylist, setPlaylist } from "./series.js";
import type { MatchServices } from "./services.js";

/** How long a start waits for the bots to find their way. */
const SEARCH_WAIT_TICKS = 5 * TICKS_PER_SECOND;

/** Each carries a request out, or throws a `Refusal` and changes nothing. */
export type Handlers<T extends RequestType> = {
  readonly [Type in T]: (sender: Member, body: RequestBody<Type>) => void | Promise<void>;
};

export type LobbyRequest =
  "ready" | "color" | "handicap" | "spectate" | "map" | "playlist" | "addBot" | "moveToSpectators";

export interface LobbyParts {
  readonly group: Group;
  readonly options: RoomOptions;
  readonly attendance: Attendance;
  readonly services: MatchServices;
  onSearchProgress(): void;
}

export function needHost({ host }: Attendance, sender: Member): void {
  if (host !== sender) throw new Refusal("seat/not-host", "Only the host can do that.");
}

function needSeat(sender: Member): void {
  if (sender.spectator) throw new Refusal("seat/spectator", "A spectator has no color. Take a seat first.");
}

/** The terms of the next match, the requests that change them, and when everyone has agreed. */
export class Lobby {
  private isOpen = true;
  /** Counts the picks of a map, of which only the latest holds. */
  private picks = 0;
  private loading: Promise<unknown> = Promise.resolve();
  private search: { readonly key: string; readonly running: BotSearch } | undefined;
  private agreedAt: number | undefined;

  constructor(
    public map: LoadedMap,
    private readonly parts: LobbyParts,
  ) {}

  /** From 0 to 1. */
  get searchProgress(): number {
    return this.search?.running.progress ?? 1;
  }

  /** When a start stops waiting for the bots. */
  get dueAt(): number {
    return (this.agreedAt ?? Number.POSITIVE_INFINITY) + SEARCH_WAIT_TICKS;
  }

  readonly handlers: Handlers<LobbyRequest> = {
    ready: (sender, { ready }) => {
      this.needOpen();
      if (this.parts.attendance.host !== sender) needSeat(sender);
      sender.ready = ready;
    },
    color: (sender, { color }) => this.changeTerms(sender, { color }),
    handicap: (sender, handicap) => this.changeTerms(sender, { handicap }),
    spectate: (sender, { spectator }) => {
      this.needOpen();
      if (spectator) this.parts.group.unseat(sender);
      else this.parts.group.seat(sender);
    },
    map: async (sender, { map }) => {
      this.needOpenHost(sender);
      const { group } = this.parts;
      if ((await this.pick(sender, [map])) && nextOfPlaylist(group.facts) !== map) setPlaylist(group, []);
    },
    playlist: async (sender, { maps }) => {
      this.needOpenHost(sender);
      if (maps.length === 0 || (await this.pick(sender, maps))) setPlaylist(this.parts.group, maps);
    },
    addBot: (sender, { level, color }) => {
      this.needOpenHost(sender);
      if (this.parts.options.solo) throw new Refusal("room/solo", "A time trial has one player.");
      this.parts.group.addBot(level, color);
    },
    moveToSpectators: (sender, { player }) => {
      this.needOpenHost(sender);
      this.parts.group.unseat(this.parts.group.find(player));
    },
  };

  needOpen(): void {
    if (!this.isOpen) throw new Refusal("phase/not-lobby", "That can be changed only in the lobby.");
  }

  /** Someone who comes back without a seat's token may ask for other terms than they had. */
  grantWishes(member: Member, { name, color = member.color, handicap = member.handicap, spectator }: Newcomer): void {
    if (name) member.name = name;
    if (spectator) Object.assign(member, { spectator, waitsForSeat: false, ready: false });
    if (!member.spectator) this.changeTerms(member, { color, handicap });
  }

  /** A change to what everyone agreed to by being ready. */
  private changeTerms(sender: Member, terms: Partial<Pick<Member, "color" | "handicap">>): void {
    this.needOpen();
    needSeat(sender);
    if (isDeepStrictEqual({ ...sender, ...terms }, sender)) return;
    Object.assign(sender, terms);
    this.parts.group.clearReady();
  }

  /** Call it after every change. It also keeps the bots searching on the present terms. */
  mayStart(): boolean {
    this.followWithSearch();
    const now = this.parts.services.clock.now();
    this.agreedAt = this.isAgreed ? (this.agreedAt ?? now) : undefined;
    return this.agreedAt !== undefined && (this.searchProgress >= 1 || now >= this.dueAt);
  }

  close(): void {
    this.isOpen = false;
    this.agreedAt = undefined;
    this.search?.running.cancel();
    this.search = undefined;
  }

  private get isAgreed(): boolean {
    const { group, options, attendance } = this.parts;
    const players = group.players.filter((player) => attendance.isAwaited(player));
    const people = players.filter(({ bot }) => bot === undefined);
    if (colorCountOf(players) < (options.solo ? 1 : 2)) return false;
    if (people.length < (group.facts.reserved?.length ?? 0)) return false;
    // With only bots to play, the host who watches them says when.
    return people.length > 0 ? people.every(({ ready }) => ready) : attendance.host?.ready === true;
  }

  private followWithSearch(): void {
    const { group, services, onSearchProgress } = this.parts;
    const { colorCount } = group;
    const key = group.players.some(({ bot }) => bot) ? `${this.map.ref.hash} ${colorCount}` : undefined;
    if (key === this.search?.key) return;
    this.search?.running.cancel();
    this.search = key ? { key, running: services.bots.prepare(this.map, colorCount, onSearchProgress) } : undefined;
  }

  private needOpenHost(sender: Member): void {
    this.needOpen();
    needHost(this.parts.attendance, sender);
  }

  /** Goes to the first of some maps, if all can be played. False if a later pick has overtaken this one. */
  private async pick(sender: Member, [first, ...later]: readonly string[]): Promise<boolean> {
    const { group, attendance, services } = this.parts;
    const { limits, address } = attendance.visitOf(sender);
    limits.mapLoads.spend(services.clock.now());
    const pick = ++this.picks;
    // One at a time, so that a room has no more than one map worker's attention.
    const loading = this.loading.then(async () => {
      for (const id of new Set(later)) if (pick === this.picks) await services.checkMap(id, address);
      return pick === this.picks ? services.loadMap(first, address) : undefined;
    });
    this.loading = loading.catch(() => {});
    const map = await loading;
    if (!map || pick !== this.picks) return false;
    this.needOpen();
    if (map.ref.hash !== this.map.ref.hash) group.clearReady();
    this.map = map;
    return true;
  }
}
