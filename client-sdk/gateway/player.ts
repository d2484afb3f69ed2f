import { isDeepStrictEqual } from "node:util";
import type { LRUCache } from "lru-cache";
import {
  type CreateOptions,
  type LixraceClient,
  type Match,
  type MatchOptions,
  NO_HANDICAP,
  type RoomEntry,
  type SavedSeat,
} from "../sdk/index.js";
import { SharedTimer } from "../shared-timer.js";
import { runCommand } from "./commands.js";
import { Declined, explain } from "./declined.js";
import type { Peer } from "./enet/peer.js";
import type { LevelFiles } from "./level-files.js";
import { type ClientPacket, type Entry, type Hello, LIX_VERSION } from "./packets.js";
import { LixScreen } from "./screen.js";
import { LixSeat } from "./seat.js";
import { describeRoom } from "./words.js";

const POLL_MS = 333;
/** Fewer than a server takes from one socket before it drops that. */
const PACKETS = { burst: 100, perPoll: 12 };
/** Of what makes the server work: rooms, levels and commands. */
const REQUESTS = { burst: 20, perPoll: 1 };
const LIST_EVERY_MS = 1000;
/** A client that lives answers a ping each second. */
const SILENT_MS_MIN = 2000;
const TOO_FAST = "Too fast: slow down.";
const ROOM_NUMBER_MAX = 254;

const polls = new SharedTimer(POLL_MS);

/** What all players of one gateway share. */
export interface PlayerServices {
  readonly players: Map<Peer, LixPlayer>;
  readonly levels: LevelFiles;
  /** The public rooms that Lix can play in. A new list whenever they change. */
  readonly rooms: readonly RoomEntry[];
  /** Where players reach the server's pages, if its operator has said so. Ends in a slash. */
  readonly publicUrl: string | undefined;
  /** Lix keeps no token (NET54), so seats to come back to are kept here, by address and name. */
  readonly seats: LRUCache<string, SavedSeat>;
  /** A client that the server takes to be at this address. */
  clientFor(address: string): LixraceClient;
  onError(error: unknown, address: string): void;
}

/** One Lix client from its welcome on: the list of rooms, and the way into one and out of it. */
export class LixPlayer {
  readonly screen: LixScreen;
  readonly client: LixraceClient;
  /** Resolves once the connection is closed and the seat has been left. */
  readonly left: Promise<void>;
  private present: LixSeat | undefined;
  /** The numbers by which this client knows rooms, oldest first. */
  private readonly roomNumbers = new Map<string, number>();
  private listed:
    | { readonly rooms: readonly RoomEntry[]; readonly entries: readonly Entry[]; readonly at: number }
    | undefined;
  private packetsLeft = PACKETS.burst;
  private requestsLeft = REQUESTS.burst;
  private requests: Promise<unknown> = Promise.resolve();
  private requestsOpen = 0;
  private isSendingLevel = false;

  constructor(
    private readonly peer: Peer,
    private readonly hello: Hello,
    private readonly services: PlayerServices,
  ) {
    this.client = services.clientFor(peer.address);
    this.screen = new LixScreen(peer, hello);
    this.showRoomList();
    this.screen.say("Welcome. Pick a room or open one. /help lists what Lix has no button for.");
    if (hello.version[2] > LIX_VERSION[2]) {
      this.screen.say(
        `This server is made for Lix ${LIX_VERSION.join(".")}, and has not been tried with your newer one.`,
      );
    }
    if (services.seats.has(this.key()) || this.silentNamesake) {
      this.screen.say("You left a match. /back takes you to your seat.");
    }
    const stopPolling = polls.add(() => this.attempt(() => this.poll()));
    this.left = new Promise((resolve) =>
      peer.events.on("close", () => {
        stopPolling();
        resolve(this.leaveRoom());
      }),
    );
  }

  /** That of the player's room, if it is a Lix level. */
  get mapId(): string | undefined {
    const map = this.present?.match.state.map;
    return map?.kind === "lix" ? map.id : undefined;
  }

  /** Throws unless the player is in a room. */
  get seat(): LixSeat {
    if (!this.present) throw new Declined("Enter a room first, or open one.");
    return this.present;
  }

  receive(packet: ClientPacket): void {
    if (this.packetsLeft < 1) {
      this.screen.warn(TOO_FAST);
      return;
    }
    this.packetsLeft--;
    this.attempt(() => this.handle(packet));
  }

  async join(code: string): Promise<void> {
    if (code === this.present?.match.state.code) throw new Declined("You are in that room.");
    const { seats } = this.services;
    const left = seats.get(this.key());
    // By the seat from which a host removed them, the server knows a player who has no identity.
    const known = seats.get(this.key(code)) ?? (left?.code === code ? left : undefined);
    const match = known ? await this.client.resume(known, this.joinOptions) : await this.client.join(code, this.wishes);
    if (!match) throw new Declined("That room has closed, or its host has removed you.");
    seats.delete(this.key(code));
    if (known === left) seats.delete(this.key());
    await this.enterRoom(match);
  }

  async open(options: CreateOptions = {}): Promise<void> {
    const map = options.map ?? (await this.services.levels.firstMap(this.client.api));
    const wishes = { ...this.wishes, ...(options.solo && { spectator: false }) };
    await this.enterRoom(await this.client.create({ ...options, map, ...wishes }));
  }

  async goBack(): Promise<void> {
    const earlier = this.silentNamesake;
    earlier?.peer.close("timeout");
    await earlier?.left;
    const left = this.services.seats.get(this.key());
    if (!left) throw new Declined("No seat is kept for your name and address.");
    await this.join(left.code);
  }

  async link(code: string): Promise<void> {
    await this.client.account.signIn({ link: code });
    const later = this.present ? " For it to count in this room, leave and enter again." : "";
    this.screen.say(`Linked: you are that player until you disconnect.${later}`);
  }

  /** A program that was killed has not said so, and its player wants the seat before that connection times out. */
  private get silentNamesake(): LixPlayer | undefined {
    return [...this.services.players.values()].find(
      (other) => other.peer.silentMs >= SILENT_MS_MIN && other !== this && other.key() === this.key() && other.plays,
    );
  }

  private get plays(): boolean {
    const seat = this.present;
    return seat?.isUnderWay === true && seat.match.color !== undefined && seat.match.connection !== "closed";
  }

  private get joinOptions(): MatchOptions {
    return { name: this.hello.name, simulate: false, batchPatches: true };
  }

  private get wishes(): MatchOptions {
    return { ...this.joinOptions, color: this.screen.color, spectator: this.screen.profile.mood === "observing" };
  }

  private key(code: string = ""): string {
    return `${this.peer.address} ${code} ${this.hello.name}`;
  }

  private handle(packet: ClientPacket): unknown {
    const { screen, present } = this;
    if (packet.type === "enterRoom" || packet.type === "newRoom" || packet.type === "level") screen.noteLobby();
    switch (packet.type) {
      case "hello":
        return undefined;
      case "ply":
        return present?.game?.takePly(packet.ply);
      case "profile": {
        const { room, number, profile } = packet;
        if (!screen.noteProfile(room, number, profile)) return undefined;
        if (present) return present.takeProfile(profile);
        const mood = profile.mood === "observing" ? profile.mood : "notReady";
        return screen.update({ ...screen.profile, color: profile.color, mood }, new Map());
      }
      case "chat":
        if (packet.text.startsWith("/")) return this.request(() => runCommand(this, packet.text));
        return packet.text && this.seat.match.chat(packet.text);
      case "newRoom":
        return this.request(() => this.open());
      case "enterRoom":
        return this.request(() => (packet.room === 0 ? this.showRoomList() : this.join(this.codeOf(packet.room))));
      case "level":
        return this.chooseLevel(packet.file);
    }
  }

  /** A refusal becomes a line of chat. Any other error ends this connection, and no other. */
  private readonly attempt = (step: () => unknown): void => {
    const fail = (error: unknown): void => {
      const words = explain(error);
      this.screen.warn(words ?? "The gateway has run into an error. Please connect again.");
      if (words !== undefined) return;
      this.services.onError(error, this.peer.address);
      void this.peer.end();
    };
    try {
      const outcome = step();
      if (outcome instanceof Promise) outcome.catch(fail);
    } catch (error) {
      fail(error);
    }
  };

  /** Requests run in the order given, each after the last has been answered. */
  private request(run: () => unknown): Promise<unknown> {
    if (this.requestsLeft <= this.requestsOpen) throw new Declined(TOO_FAST);
    this.requestsOpen++;
    const outcome = this.requests.then(() => this.peer.isOpen && run());
    this.requests = outcome
      .catch(() => {})
      .then(() => {
        this.requestsOpen--;
        this.requestsLeft--;
      });
    return outcome;
  }

  private poll(): void {
    this.packetsLeft = Math.min(PACKETS.burst, this.packetsLeft + PACKETS.perPoll);
    this.requestsLeft = Math.min(REQUESTS.burst, this.requestsLeft + REQUESTS.perPoll);
    if (this.present) this.present.poll();
    else this.listRooms();
  }

  private async chooseLevel(file: Buffer): Promise<void> {
    const { seat } = this;
    if (!seat.match.me?.host) throw new Declined("Only the room's host chooses the level. /room tells who that is.");
    // Levels that waited in line would each hold their memory.
    if (this.isSendingLevel) throw new Declined("Your last level is still being checked.");
    this.isSendingLevel = true;
    try {
      await this.request(async () => {
        const { id } = await this.client.api.uploadMap({
          name: "level.txt",
          file: file.toString("base64"),
          known: true,
        });
        if (seat === this.present) seat.inLobby(() => seat.match.setMap(id));
      });
    } finally {
      this.isSendingLevel = false;
    }
  }

  private async enterRoom(match: Match): Promise<void> {
    // The answer comes behind the room's earlier chat and result, which are not to be shown as news.
    await match.request("active", {});
    if (!this.peer.isOpen) return match.leave();
    if (match.connection === "closed") throw new Declined("That room has closed.");
    void this.leaveRoom();
    const { services, screen, attempt } = this;
    const seat = new LixSeat(match, this.numberOf(match.state.code), screen, {
      levelOf: (map) => services.levels.of(this.client.api, map),
      linkTo: (path) => this.linkTo(path),
      attempt,
    });
    this.present = seat;
    match.on("closed", (error) => {
      if (!error || this.present !== seat) return;
      if (error.code === "seat/kicked") services.seats.set(this.key(match.state.code), match.seat);
      attempt(() => this.showRoomList());
      screen.say(explain(error) ?? "");
    });
  }

  private async leaveRoom(): Promise<void> {
    const seat = this.present;
    if (!seat) return;
    if (this.plays) this.services.seats.set(this.key(), seat.match.seat);
    this.present = undefined;
    await seat.close();
  }

  /** The address by which the gateway knows the server is of use only on the same machine. */
  private linkTo(path: string): string {
    const site =
      this.services.publicUrl ?? (this.peer.address.startsWith("127.") ? this.client.api.baseUrl : undefined);
    return site ? site + path : `/${path} on the server's web site`;
  }

  private showRoomList(): void {
    void this.leaveRoom();
    this.screen.enter(0, { name: this.hello.name, color: this.screen.color, mood: "notReady", handicap: NO_HANDICAP });
    // A roster clears the list, and the button for a new room with it (NET23).
    this.listed = undefined;
    this.listRooms();
  }

  private listRooms(): void {
    const { rooms } = this.services;
    const at = performance.now();
    if (this.listed && (rooms === this.listed.rooms || at < this.listed.at + LIST_EVERY_MS)) return;
    const entries = rooms.map((room): Entry => {
      return [this.numberOf(room.code), room.players + room.spectators, describeRoom(room)];
    });
    if (!isDeepStrictEqual(entries, this.listed?.entries)) this.screen.showRooms(entries);
    this.listed = { rooms, entries, at };
  }

  /** A number goes to another room as late as can be, so that a click on an old list leads to no wrong one. */
  private numberOf(code: string): number {
    const numbers = this.roomNumbers;
    let number = numbers.get(code) ?? numbers.size + 1;
    if (number > ROOM_NUMBER_MAX) {
      const [[oldestCode, oldestNumber]] = numbers;
      numbers.delete(oldestCode);
      number = oldestNumber;
    }
    numbers.delete(code);
    numbers.set(code, number);
    return number;
  }

  private codeOf(room: number): string {
    const [code] = [...this.roomNumbers].find(([, number]) => number === room) ?? [];
    if (!code) throw new Declined("There is no such room.");
    return code;
  }
}
