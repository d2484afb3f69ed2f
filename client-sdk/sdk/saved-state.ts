import type { GuestIdentity } from "../../shared/protocol/http.js";
import { type KeyValueStore, StoredValue } from "./stored-value.js";

/** All that is needed to get a seat back. */
export interface SavedSeat {
  readonly roomId: string;
  readonly code: string;
  readonly matchId: string;
  readonly token: string;
  /** How it was asked for, so that a seat which has been freed does not lead to that of the identity's other tab. */
  readonly anonymous?: boolean;
  readonly spectator?: boolean;
}

const hasTexts =
  (...fields: string[]) =>
  (stored: unknown): boolean =>
    fields.every((field) => typeof (stored as Record<string, unknown>)[field] === "string");
const isSeat = hasTexts("roomId", "code", "matchId", "token");

/** What a client keeps for one server. */
export class SavedState {
  readonly identity: StoredValue<GuestIdentity>;
  /** Each tab has its own, so that tabs can be in different rooms. */
  readonly tabSeat: StoredValue<SavedSeat>;
  /** The latest of any tab, for someone who has closed theirs. */
  readonly lastSeat: StoredValue<SavedSeat>;

  constructor(baseUrl: string, given: KeyValueStore | undefined) {
    this.identity = new StoredValue(`lixrace identity ${baseUrl}`, hasTexts("id", "token"), given);
    this.tabSeat = new StoredValue(`lixrace seat ${baseUrl}`, isSeat, given ?? "sessionStorage");
    this.lastSeat = new StoredValue(`lixrace last seat ${baseUrl}`, isSeat, given);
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
