import type { GuestIdentity } from "../../shared/protocol/http.js";

/** The part of the browser's `Storage` that the SDK uses. */
export interface KeyValueStore {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

/** All that is needed to get a seat back. */
export interface SavedSeat {
  readonly roomId: string;
  readonly code: string;
  readonly matchId: string;
  readonly token: string;
}

/** One value that outlasts a page, where storage allows, and otherwise lasts as long as the client. */
export class Remembered<T> {
  private fallback: T | undefined;

  constructor(
    private readonly store: () => KeyValueStore | undefined,
    private readonly key: string,
  ) {}

  get(): T | undefined {
    try {
      return JSON.parse(this.store()?.getItem(this.key) ?? "null") ?? this.fallback;
    } catch {
      return this.fallback;
    }
  }

  set(value: T | undefined): void {
    this.fallback = value;
    try {
      if (value === undefined) this.store()?.removeItem(this.key);
      else this.store()?.setItem(this.key, JSON.stringify(value));
    } catch {
      // A browser may forbid storage, or have no room left.
    }
  }
}

/** What a client keeps for one server. */
export class Memory {
  readonly identity: Remembered<GuestIdentity>;
  /** Each tab has its own, so that two tabs can be two players. */
  readonly tabSeat: Remembered<SavedSeat>;
  /** The latest of any tab, for someone who has closed theirs. */
  readonly lastSeat: Remembered<SavedSeat>;

  constructor(baseUrl: string, given: KeyValueStore | undefined) {
    const inBrowser = typeof window !== "undefined";
    const lasting = (): KeyValueStore | undefined => given ?? (inBrowser ? window.localStorage : undefined);
    const perTab = (): KeyValueStore | undefined => given ?? (inBrowser ? window.sessionStorage : undefined);
    this.identity = new Remembered(lasting, `lixrace identity ${baseUrl}`);
    this.tabSeat = new Remembered(perTab, `lixrace seat ${baseUrl}`);
    this.lastSeat = new Remembered(lasting, `lixrace last seat ${baseUrl}`);
  }

  keepSeat(seat: SavedSeat): void {
    this.tabSeat.set(seat);
    this.lastSeat.set(seat);
  }

  forgetSeat(token: string): void {
    for (const seat of [this.tabSeat, this.lastSeat]) {
      if (seat.get()?.token === token) seat.set(undefined);
    }
  }
}
