import type { Ban } from "../../shared/protocol/admin.js";
import type { Joiner, Person } from "../match/index.js";
import { Refusal } from "../refusal.js";

/** How long a client has from its reservation to its socket. */
export const RESERVATION_SECONDS = 15;

interface Entry {
  readonly joiner: Joiner;
  readonly timer: NodeJS.Timeout;
  isBanned?: boolean;
  mutedUntil?: number;
}

export function appliesTo({ player, address }: Ban, { playerId, network }: Omit<Person, "name">): boolean {
  return (playerId !== undefined && playerId === player) || (network !== undefined && network === address);
}

/** Those who have a reservation for a room, and no socket yet. */
export class Expected {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly onExpiry: () => void) {}

  get size(): number {
    return this.entries.size;
  }

  /** How many of them want a new seat. */
  get players(): number {
    return [...this.entries.values()].filter(({ joiner }) => !joiner.returning && !joiner.spectator).length;
  }

  add(joiner: Joiner): void {
    this.remove(joiner.sessionId);
    const timer = setTimeout(() => {
      this.remove(joiner.sessionId);
      this.onExpiry();
    }, RESERVATION_SECONDS * 1000).unref();
    this.entries.set(joiner.sessionId, { joiner, timer });
  }

  enforce(ban: Ban): void {
    for (const entry of this.entries.values()) {
      if (!appliesTo(ban, entry.joiner)) continue;
      if (ban.kind === "ban") entry.isBanned = true;
      else entry.mutedUntil = Date.parse(ban.until);
    }
  }

  /** The joiner, with any mute since the reservation. Throws a `Refusal` after a ban. */
  arrive(joiner: Joiner): Joiner {
    const { isBanned, mutedUntil = joiner.mutedUntil } = this.entries.get(joiner.sessionId) ?? {};
    this.remove(joiner.sessionId);
    if (isBanned) throw new Refusal("player/banned");
    return { ...joiner, mutedUntil };
  }

  clear(): void {
    for (const sessionId of this.entries.keys()) this.remove(sessionId);
  }

  private remove(sessionId: string): void {
    clearTimeout(this.entries.get(sessionId)?.timer);
    this.entries.delete(sessionId);
  }
}
