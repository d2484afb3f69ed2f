import pTimeout from "p-timeout";
import type { Logger } from "pino";
import type { RoomEntry } from "../../shared/protocol/http.js";
import { type MatchResult, PROTOCOL_VERSION } from "../../shared/protocol/messages.js";
import type { MatchmakeOptions } from "../../shared/protocol/requests.js";
import { type GroupRecord, type Joiner, newGroup, resumeGroup } from "../match/index.js";
import type { Admitted, Visitor } from "../players/players.js";
import { hasCode, Refusal } from "../refusal.js";
import type { Settings } from "../settings.js";
import type { Store } from "../store/store.js";
import type { Cluster, NewRoom, Reservation, RoomHost } from "./cluster.js";
import { KEYS, type Listing } from "./directory.js";
import { type ConnectionLimit, RoomLimit } from "./limits.js";
import { keysOf, newSeatToken } from "./seat-keys.js";
import { drawCode, readRecord } from "./stored-groups.js";

const LISTED_ROOMS_MAX = 200;
/** Quick match opens a lobby of its own once this many have turned the player down. */
const QUICK_TRIES_MAX = 8;
const FIRST_RECOVERY_WAIT_MS = 2000;
const MAP_GONE = "The group's map is no longer on this server.";

/** Someone who asks for a place in a room. */
export interface Applicant {
  readonly options: MatchmakeOptions;
  /** For the site's own login. */
  readonly request: Visitor["request"];
  /** Showed the operator's token. */
  readonly operator: boolean;
  readonly network: string;
  /** Absent if exempt from the limits for one address. */
  readonly address?: string;
}

export interface MatchmakerParts {
  readonly settings: Settings;
  readonly store: Store;
  readonly cluster: Cluster;
  readonly connections: ConnectionLimit;
  readonly logger: Logger;
  /** Settles when the matches that the process found at its start are rebuilt. */
  recovered(): Promise<void>;
}

/** Admits players, and finds or makes their rooms. Each method rejects with a `Refusal`. */
export class Matchmaker {
  private readonly roomLimit: RoomLimit;

  constructor(private readonly parts: MatchmakerParts) {
    this.roomLimit = new RoomLimit(parts.cluster.directory, parts.settings.roomsPerAddress);
  }

  async create(applicant: Applicant): Promise<Reservation> {
    return this.createFor(await this.admit(applicant), applicant);
  }

  async joinById(roomId: string, applicant: Applicant): Promise<Reservation> {
    const joiner = await this.admit(applicant);
    const listing = await this.parts.cluster.directory.get(roomId);
    const reservation = listing && (await this.hostOf(listing).reserve(roomId, joiner, false));
    if (reservation) return reservation;
    if (await this.parts.store.hasUnfinishedRoom(roomId)) throw recovering();
    throw new Refusal("room/unknown", "No room has that id. It may have closed.");
  }

  async quickMatch(applicant: Applicant, mayCreate: boolean): Promise<Reservation> {
    const { options, operator } = applicant;
    if (mayCreate && (options.private || options.solo)) return this.create(applicant);
    const joiner = await this.admit(applicant);
    const key = KEYS.open(operator, options.map);
    const found = await this.findSeat(key, joiner);
    if (found) return found;
    if (!mayCreate) throw new Refusal("room/unknown", "No lobby is open.");
    // Those who come at the same time should meet, and not each open a lobby.
    return this.parts.cluster.directory.exclusively(
      key,
      async () => (await this.findSeat(key, joiner)) ?? this.createFor(joiner, applicant),
    );
  }

  /** Lobbies first. */
  async publicRooms(): Promise<RoomEntry[]> {
    const { directory } = this.parts.cluster;
    const listings = await directory.find(KEYS.publicLobbies, LISTED_ROOMS_MAX);
    const left = LISTED_ROOMS_MAX - listings.length;
    if (left > 0) listings.push(...(await directory.find(KEYS.publicMatches, left)));
    return listings.map(({ entry }) => entry);
  }

  /** A group's present room, if it has one. For a moment two may have its code, and then the later round counts. */
  async liveRoom(code: string): Promise<Listing | undefined> {
    const listings = await this.parts.cluster.directory.find(KEYS.code(code), QUICK_TRIES_MAX);
    return listings.sort((a, b) => a.round - b.round).at(-1);
  }

  /** Opens the group's lobby again if no room is live. */
  async roomOfGroup(code: string, address: string | undefined): Promise<Listing> {
    const reopen = async (): Promise<Listing> => (await this.liveRoom(code)) ?? this.reopen(code, address);
    return (await this.liveRoom(code)) ?? this.parts.cluster.directory.exclusively(KEYS.code(code), reopen);
  }

  /** For a rematch. Returns the id of the group's next room. */
  async openNextRoom(record: GroupRecord, fromRoomId: string, address: string | undefined): Promise<string> {
    const listing = (await this.open({ record, fromRoomId, address })) ?? (await this.liveRoom(record.group.code));
    if (!listing || listing.entry.roomId === fromRoomId) throw recovering();
    return listing.entry.roomId;
  }

  /** Checks all that does not depend on the room. */
  private async admit({ options, request, network, address }: Applicant): Promise<Joiner> {
    const { identity, seat, color, handicap, spectator, view, batchPatches } = options;
    this.parts.connections.check(address);
    const returning = seat !== undefined;
    const name = returning ? undefined : options.name;
    const { player, mutedUntil } = await this.parts.store.players
      .admit({ request, token: identity, name, address: network })
      // A seat's token is proof enough, and a match that waits for its database should keep its players.
      .catch((error): Admitted => (returning && hasCode(error, "store/unavailable") ? {} : rethrow(error)));
    const token = seat ?? newSeatToken();
    return {
      sessionId: keysOf(token).sessionId,
      token,
      returning,
      // The SDK of the first release names its protocol, and expects a new seat from each join.
      secondSeat: options.secondSeat ?? (options.protocol === undefined || returning ? undefined : true),
      name: returning && !player?.nameFixed ? undefined : (player?.name ?? name),
      playerId: player?.id,
      ...{ color, handicap, spectator, view, batchPatches, network, address, mutedUntil },
    };
  }

  private async findSeat(key: string, joiner: Joiner): Promise<Reservation | undefined> {
    for (const listing of await this.parts.cluster.directory.find(key, QUICK_TRIES_MAX)) {
      const reservation = await this.hostOf(listing)
        .reserve(listing.entry.roomId, joiner, true)
        .catch((error) => (hasCode(error, "room/unavailable") ? undefined : rethrow(error)));
      if (reservation) return reservation;
    }
    return undefined;
  }

  private async createFor(joiner: Joiner, { options: given, operator, address }: Applicant): Promise<Reservation> {
    const { map: mapId = this.parts.settings.defaultMap, solo, grace } = given;
    const options = { private: given.private, solo, grace, loadTest: operator };
    let listing: Listing | undefined;
    while (!listing) listing = await this.open({ record: { mapId, options, group: newGroup(drawCode()) }, address });
    const reservation = await this.hostOf(listing).reserve(listing.entry.roomId, joiner, false);
    if (!reservation) throw new Refusal("room/unavailable", "The new room has closed already. Try again in a moment.");
    return reservation;
  }

  private async reopen(code: string, address: string | undefined): Promise<Listing> {
    const { store, settings, logger } = this.parts;
    await pTimeout(this.parts.recovered(), { milliseconds: FIRST_RECOVERY_WAIT_MS, message: recovering() });
    const row = await store.groups.find(code);
    const live = await this.liveRoom(code);
    if (live) return live;
    if (row && (await store.hasUnfinishedRoom(row.roomId))) throw recovering();
    const stored = row && readRecord(code, row.state, logger);
    if (!stored) throw new Refusal("room/unknown", "No room has that code. Its group may have gone.");
    const record = await resumeGroup(stored, (matchId) => this.findResult(matchId));
    const openOn = (changes: Partial<GroupRecord>): Promise<Listing | undefined> =>
      this.open({ record: { ...record, ...changes }, fromRoomId: row.roomId, address });
    const listing = await openOn({}).catch((error) =>
      hasCode(error, "map/unknown") || hasCode(error, "map/broken")
        ? openOn({ mapId: settings.defaultMap, group: { ...record.group, playlist: undefined, notice: MAP_GONE } })
        : rethrow(error),
    );
    if (!listing) throw recovering();
    return listing;
  }

  private async findResult(matchId: string): Promise<MatchResult | undefined> {
    const summary = await this.parts.store.history.summary(matchId);
    if (!summary) return undefined;
    const { finalTick, solvedTick, standings, ending = "played", ratings } = summary;
    return { matchId, finalTick, solvedTick, standings, ending, ratings };
  }

  /** A process that has gone silent may still open the room later, and then finds that its group is taken. */
  private open(room: NewRoom): Promise<Listing | undefined> {
    const { cluster } = this.parts;
    const openHere = (error: unknown): Promise<Listing | undefined> =>
      hasCode(error, "room/unavailable") ? cluster.hostOf(cluster.processId).open(room) : rethrow(error);
    return this.roomLimit.within(room.address, () => cluster.pickHost().open(room).catch(openHere));
  }

  private hostOf({ processId }: Listing): RoomHost {
    return this.parts.cluster.hostOf(processId);
  }
}

export function checkProtocol({ protocol = PROTOCOL_VERSION }: MatchmakeOptions): void {
  if (protocol === PROTOCOL_VERSION) return;
  const cure = protocol < PROTOCOL_VERSION ? "Reload the page, or update the client" : "The server needs an update";
  const message = `The client speaks protocol ${protocol} and the server ${PROTOCOL_VERSION}. ${cure}.`;
  throw new Refusal("protocol/version", message);
}

function recovering(): Refusal {
  return new Refusal("room/recovering", "The room is being rebuilt. Try again in a moment.");
}

function rethrow(error: unknown): never {
  throw error;
}
