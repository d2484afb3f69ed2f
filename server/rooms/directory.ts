import type { RoomEntry } from "../../shared/protocol/http.js";

/** What the processes of a service know of a live room. Plain JSON, and never sent to a client as it is. */
export interface Listing {
  readonly entry: RoomEntry;
  readonly processId: string;
  readonly round: number;
  /** Of the members who have an identity, here or away. */
  readonly memberTags: readonly string[];
  /** What it is found by. */
  readonly keys: readonly string[];
}

export const KEYS = {
  code: (code: string): string => `code:${code}`,
  /** The unfinished rooms that an address has opened. */
  creator: (address: string): string => `creator:${address}`,
  publicLobbies: "lobbies",
  publicMatches: "matches",
  /** For quick match, on one map or on any. */
  open: (isLoadTest: boolean, mapId: string = ""): string => `open:${isLoadTest ? "load-tests" : "players"}:${mapId}`,
};

/** The live rooms. No call costs more for there being many. While it cannot be reached, calls reject in time. */
export interface Directory {
  /** A process changes only its own listings, unless it has taken a match over. */
  put(listing: Listing, takesOver?: boolean): Promise<void>;
  remove(roomId: string): Promise<void>;
  get(roomId: string): Promise<Listing | undefined>;
  /** Those that have had the key longest come first. */
  find(key: string, limit: number): Promise<Listing[]>;
  count(key: string): Promise<number>;
  /** Works that share a name run one at a time, in the whole service. */
  exclusively<T>(name: string, work: () => Promise<T>): Promise<T>;
}

export class MemoryDirectory implements Directory {
  private readonly listings = new Map<string, Listing>();
  private readonly roomsByKey = new Map<string, Set<string>>();
  private readonly lastWork = new Map<string, Promise<unknown>>();

  async put(listing: Listing): Promise<void> {
    const { roomId } = listing.entry;
    this.dropKeys(roomId, listing.keys);
    this.listings.set(roomId, listing);
    for (const key of listing.keys)
      this.roomsByKey.set(key, (this.roomsByKey.get(key) ?? new Set<string>()).add(roomId));
  }

  async remove(roomId: string): Promise<void> {
    this.dropKeys(roomId, []);
    this.listings.delete(roomId);
  }

  async get(roomId: string): Promise<Listing | undefined> {
    return this.listings.get(roomId);
  }

  async find(key: string, limit: number): Promise<Listing[]> {
    const found: Listing[] = [];
    for (const roomId of this.roomsByKey.get(key) ?? []) {
      if (found.length >= limit) break;
      found.push(this.listings.get(roomId) as Listing);
    }
    return found;
  }

  async count(key: string): Promise<number> {
    return this.roomsByKey.get(key)?.size ?? 0;
  }

  exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    const result = (this.lastWork.get(name) ?? Promise.resolve()).then(work);
    const done: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.lastWork.get(name) === done && this.lastWork.delete(name));
    this.lastWork.set(name, done);
    return result;
  }

  private dropKeys(roomId: string, kept: readonly string[]): void {
    for (const key of this.listings.get(roomId)?.keys ?? []) {
      const rooms = this.roomsByKey.get(key);
      if (!kept.includes(key)) rooms?.delete(roomId);
      if (rooms?.size === 0) this.roomsByKey.delete(key);
    }
  }
}
