import { LRUCache } from "lru-cache";
import { courseKind } from "../../shared/courses.js";
import type {
  MapDetails,
  MapEntry,
  MapFilter,
  MapReport,
  MapUpload,
  MatchDetails,
  MatchPage,
  NamedIdentity,
  OpenedReplay,
  PlayerProfile,
  RatingPoint,
  RoomEntry,
  ServerInfo,
  TimeRecord,
} from "../../shared/protocol/http.js";
import { PROTOCOL_VERSION } from "../../shared/protocol/messages.js";
import type { CourseMap } from "../../shared/race/index.js";
import type { Account } from "./account.js";
import { asLixraceError, hasCode } from "./error.js";
import { type Http, type HttpCall, segment, segments } from "./http.js";

/** A hash names one content wherever it came from, so all clients of a process share these. */
const loadedMaps = new LRUCache<string, Promise<CourseMap>>({ max: 8 });

/** The server's HTTP routes, typed. Every failure is a `LixraceError`. */
export class Api {
  constructor(
    private readonly http: Http,
    private readonly account: Account,
  ) {}

  /** Ends in a slash, and may have a path. */
  get baseUrl(): string {
    return this.http.baseUrl;
  }

  info(): Promise<ServerInfo> {
    return this.get("api/info");
  }

  maps(filter: MapFilter = {}): Promise<MapEntry[]> {
    return this.get("api/maps", filter);
  }

  /** The newest version of a map. */
  map(id: string): Promise<MapDetails> {
    return this.get(`api/maps/${segments(id)}`);
  }

  /** The files in the server's own map folder that cannot be played, with the checker's reports. */
  mapReports(): Promise<MapReport[]> {
    return this.get("api/map-reports");
  }

  /** It counts as the player's, if the client has an identity. */
  uploadMap(upload: MapUpload): Promise<MapDetails> {
    return this.callSignedIn("api/maps", { body: upload });
  }

  /** Has the server read a replay file, so that its map can be fetched and its inputs played. */
  openReplay(file: Blob | MapUpload): Promise<OpenedReplay> {
    return this.post("api/replays", file);
  }

  /** Where one of a map's files is: `map.json` and what that names, or `preview.png`. */
  contentUrl(hash: string, name: string): string {
    return this.baseUrl + contentPath(hash, name);
  }

  /** One of a map's files, by the same names. */
  async content(hash: string, name: string): Promise<Uint8Array> {
    return new Uint8Array(await this.http.send(contentPath(hash, name), {}, (response) => response.arrayBuffer()));
  }

  /** A map as the rules need it, to run a course of one's own. Cached by its hash. */
  loadMap({ kind, hash }: { readonly kind: string; readonly hash: string }): Promise<CourseMap> {
    const cached = loadedMaps.get(hash);
    if (cached) return cached;
    const query = { v: PROTOCOL_VERSION };
    const loading = this.http
      .send(contentPath(hash, "pack"), { query }, (response) => response.arrayBuffer())
      .then((packed) => courseKind(kind).unpack(new Uint8Array(packed)))
      .catch((error) => Promise.reject(asLixraceError(error, "map/unreadable")));
    loadedMaps.set(hash, loading);
    loading.catch(() => loadedMaps.delete(hash));
    return loading;
  }

  /** The `routes` for bots on a map, if it has any. */
  routes(hash: string): Promise<string | undefined> {
    return this.http
      .send(contentPath(hash, "routes.json"), {}, (response) => response.text())
      .catch((error) => (hasCode(error, "content/unknown", "map/unknown") ? undefined : Promise.reject(error)));
  }

  rooms(): Promise<RoomEntry[]> {
    return this.get("api/rooms");
  }

  /** The room that a group's code leads to just now. */
  roomByCode(code: string): Promise<RoomEntry> {
    return this.get(`api/rooms/${segment(code)}`);
  }

  /** Finished matches, newest first. `before` is the last page's `next`. A player sees their own private ones. */
  matches(
    query: { readonly player?: string; readonly limit?: number; readonly before?: string } = {},
  ): Promise<MatchPage> {
    return query.player === undefined ? this.get("api/matches", query) : this.callSignedIn("api/matches", { query });
  }

  match(matchId: string): Promise<MatchDetails> {
    return this.get(`api/matches/${segment(matchId)}`);
  }

  replayUrl(matchId: string): string {
    return `${this.baseUrl}api/matches/${segment(matchId)}/replay`;
  }

  /** `map` is a hash or an id, `player` a player's id, and `after` the `matchId` of the last page's last record. */
  records(
    filter: { readonly map?: string; readonly player?: string; readonly limit?: number; readonly after?: string } = {},
  ): Promise<TimeRecord[]> {
    return this.get("api/records", filter);
  }

  player(id: string): Promise<PlayerProfile> {
    return this.get(`api/players/${segment(id)}`);
  }

  /** A player's rating after each match that counted, oldest first. */
  ratingHistory(id: string): Promise<RatingPoint[]> {
    return this.get(`api/players/${segment(id)}/ratings`);
  }

  /** Best first. `after` is the `id` of the last page's last player. */
  leaderboard(query: { readonly limit?: number; readonly after?: string } = {}): Promise<PlayerProfile[]> {
    return this.get("api/ratings", query);
  }

  /** One that the client does not keep. Its token is for the `identity` option. */
  newIdentity(): Promise<NamedIdentity> {
    return this.post("api/identity", {});
  }

  /** Any route that takes and gives JSON. */
  post<T>(path: string, body: unknown, timeoutMs?: number): Promise<T> {
    return this.http.json(path, { method: "POST", body, timeoutMs });
  }

  /** As the player if there is one, but with no new identity just for this. */
  private callSignedIn<T>(path: string, call: HttpCall): Promise<T> {
    if (!this.account.saved) return this.http.json(path, call);
    return this.account.withToken((token) => this.http.json(path, { ...call, token }));
  }

  private get<T>(path: string, query?: object): Promise<T> {
    return this.http.json(path, { query });
  }
}

function contentPath(hash: string, name: string): string {
  return `api/content/${segment(hash)}/${segments(name)}`;
}
