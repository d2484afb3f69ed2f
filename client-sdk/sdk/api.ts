import { LRUCache } from "lru-cache";
import { courseKind } from "../../shared/courses.js";
import type {
  GuestIdentity,
  HttpRefusal,
  MapDetails,
  MapEntry,
  MapFilter,
  MapReport,
  MapUpload,
  MatchDetails,
  MatchPage,
  OpenedReplay,
  RoomEntry,
  ServerInfo,
  TimeRecord,
} from "../../shared/protocol/http.js";
import { PROTOCOL_VERSION } from "../../shared/protocol/messages.js";
import type { CourseMap } from "../../shared/race/index.js";
import { LixraceError } from "./error.js";

const TIMEOUT_MS = 60_000;

/** A hash names one content wherever it came from, so all clients of a process share these. */
const loadedMaps = new LRUCache<string, Promise<CourseMap>>({ max: 8 });

type Query = Readonly<Record<string, string | number | undefined>>;

/** The server's HTTP routes, typed. Every failure is a `LixraceError`. */
export class Api {
  constructor(
    /** Ends in a slash, and may have a path. */
    readonly baseUrl: string,
    private readonly operatorToken?: string,
  ) {}

  info(): Promise<ServerInfo> {
    return this.get("api/info");
  }

  maps(filter: MapFilter = {}): Promise<MapEntry[]> {
    return this.get("api/maps", { ...filter });
  }

  /** The newest version of a map. */
  map(id: string): Promise<MapDetails> {
    return this.get(`api/maps/${encodePath(id)}`);
  }

  /** The files in the server's own map folder that cannot be played, with the checker's reports. */
  mapReports(): Promise<MapReport[]> {
    return this.get("api/map-reports");
  }

  uploadMap(upload: MapUpload): Promise<MapDetails> {
    return this.post("api/maps", upload);
  }

  /** Has the server read a replay file, so that its map can be fetched and its inputs played. */
  async openReplay(file: Blob): Promise<OpenedReplay> {
    const headers = { "content-type": "application/octet-stream" };
    return (await this.request("api/replays", { method: "POST", headers, body: file })).json();
  }

  /** Where one of a map's files is: `map.json` and what that names, or `preview.png`. */
  contentUrl(hash: string, name: string): string {
    return this.baseUrl + contentPath(hash, name);
  }

  /** A map as the rules need it, to run a course of one's own. Cached by its hash. */
  loadMap({ kind, hash }: { readonly kind: string; readonly hash: string }): Promise<CourseMap> {
    const cached = loadedMaps.get(hash);
    if (cached) return cached;
    const loading = this.request(`${contentPath(hash, "pack")}?v=${PROTOCOL_VERSION}`)
      .then((response) => response.arrayBuffer())
      .then((packed) => courseKind(kind).unpack(new Uint8Array(packed)));
    loadedMaps.set(hash, loading);
    loading.catch(() => loadedMaps.delete(hash));
    return loading;
  }

  /** The `routes` for bots on a map, if it has any. */
  async routes(hash: string): Promise<string | undefined> {
    const response = await this.fetch(contentPath(hash, "routes.json"), {});
    if (response.status === 404) return undefined;
    return (await refuseUnlessOk(response)).text();
  }

  rooms(): Promise<RoomEntry[]> {
    return this.get("api/rooms");
  }

  /** The room that a group's code leads to just now. */
  roomByCode(code: string): Promise<RoomEntry> {
    return this.get(`api/rooms/${encodeURIComponent(code)}`);
  }

  /** Finished matches, newest first. `before` is the last page's `next`. */
  matches(page: { readonly limit?: number; readonly before?: string } = {}): Promise<MatchPage> {
    return this.get("api/matches", page);
  }

  match(matchId: string): Promise<MatchDetails> {
    return this.get(`api/matches/${encodeURIComponent(matchId)}`);
  }

  replayUrl(matchId: string): string {
    return `${this.baseUrl}api/matches/${encodeURIComponent(matchId)}/replay`;
  }

  /** `map` is a hash or an id, `player` a guest's id, and `after` the `matchId` of the last page's last record. */
  records(
    filter: { readonly map?: string; readonly player?: string; readonly limit?: number; readonly after?: string } = {},
  ): Promise<TimeRecord[]> {
    return this.get("api/records", filter);
  }

  newIdentity(): Promise<GuestIdentity> {
    return this.post("api/identity", {});
  }

  /** Any route that takes and gives JSON. */
  async post<T>(path: string, body: unknown, timeoutMs: number = TIMEOUT_MS): Promise<T> {
    const headers = { "content-type": "application/json" };
    const signal = AbortSignal.timeout(timeoutMs);
    return (await this.request(path, { method: "POST", headers, body: JSON.stringify(body), signal })).json();
  }

  private async get<T>(path: string, query: Query = {}): Promise<T> {
    const given = Object.entries(query).flatMap(([key, value]) => (value === undefined ? [] : [[key, `${value}`]]));
    return (await this.request(given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path)).json();
  }

  private async request(path: string, init: RequestInit = {}): Promise<Response> {
    return refuseUnlessOk(await this.fetch(path, init));
  }

  private async fetch(path: string, init: RequestInit): Promise<Response> {
    const headers = new Headers(init.headers);
    if (this.operatorToken) headers.set("authorization", `Bearer ${this.operatorToken}`);
    try {
      return await fetch(this.baseUrl + path, { signal: AbortSignal.timeout(TIMEOUT_MS), ...init, headers });
    } catch {
      throw new LixraceError("link/unreachable", `The server at ${this.baseUrl} does not answer.`);
    }
  }
}

function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

function contentPath(hash: string, name: string): string {
  return `api/content/${encodeURIComponent(hash)}/${encodePath(name)}`;
}

async function refuseUnlessOk(response: Response): Promise<Response> {
  if (response.ok) return response;
  const refusal: Partial<HttpRefusal> | null = await response.json().catch(() => null);
  if (typeof refusal?.code === "string") throw new LixraceError(refusal.code, refusal.message ?? "", refusal.problems);
  throw new LixraceError("link/unreachable", `${response.url} answered with HTTP status ${response.status}.`);
}
