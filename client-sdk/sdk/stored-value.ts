import { createNanoEvents } from "nanoevents";

/** The part of the browser's `Storage` that the SDK uses. */
export interface KeyValueStore {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

const inBrowser = typeof window !== "undefined";

/**
 * One value, as JSON in a browser's storage. It is read afresh each time, so that tabs agree. Where storage is
 * missing, forbidden or full, it lasts as long as this object.
 */
export class StoredValue<T> {
  private readonly events = createNanoEvents<{ changed(): void }>();
  /** Set while the latest value could not be stored. */
  private unstored: { readonly value: T | undefined } | undefined;

  constructor(
    private readonly key: string,
    /** A stored value that does not fit, as one of another version may not, reads as none. */
    private readonly fits: (stored: unknown) => boolean,
    private readonly storage: KeyValueStore | "localStorage" | "sessionStorage" = "localStorage",
  ) {}

  get(): T | undefined {
    if (this.unstored) return this.unstored.value;
    try {
      const stored: unknown = JSON.parse(this.store.getItem(this.key) ?? "null");
      return stored !== null && this.fits(stored) ? (stored as T) : undefined;
    } catch {
      return undefined;
    }
  }

  set(value: T | undefined): void {
    try {
      if (value === undefined) this.store.removeItem(this.key);
      else this.store.setItem(this.key, JSON.stringify(value));
      this.unstored = undefined;
    } catch {
      this.unstored = { value };
    }
    this.events.emit("changed");
  }

  /** Calls back after each change, here or in another tab, until the returned function is called. */
  watch(listener: (value: T | undefined) => void): () => void {
    const onStorage = ({ key }: { key: string | null }): void => {
      if (key === this.key || key === null) listener(this.get());
    };
    const stop = this.events.on("changed", () => listener(this.get()));
    if (inBrowser) window.addEventListener("storage", onStorage);
    return () => {
      stop();
      if (inBrowser) window.removeEventListener("storage", onStorage);
    };
  }

  /** Throws outside a browser, and in one that forbids storage. */
  private get store(): KeyValueStore {
    return typeof this.storage === "string" ? window[this.storage] : this.storage;
  }
}
