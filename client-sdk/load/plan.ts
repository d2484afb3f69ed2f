/** What every room of a load test does. Plain JSON, as it goes to other processes. */
export interface LoadPlan {
  readonly url: string;
  readonly operatorToken?: string;
  readonly map: string;
  /** In each room. One makes a time trial. */
  readonly players: number;
  /** The host ends a match that has run this long. */
  readonly matchSeconds: number;
  /** For each player. */
  readonly inputsPerMinute: number;
  /** For each client. */
  readonly dropsPerHour: number;
  /** Shares of all clients, from 0 to 1. */
  readonly spectators: number;
  readonly thin: number;
  readonly replicas: number;
  readonly identities: number;
  /** The share of rooms in which one of the server's bots has the last seat. */
  readonly botRooms: number;
  /** The share of rematches before which the whole group leaves, and comes back by its code. */
  readonly returns: number;
  readonly awaySeconds: number;
  /** The built-in bot plays the replicas' seats, at its own pace. */
  readonly autoplay: boolean;
}

/** A follower is sent all that a replica is, but does not run the rules, so one machine can hold thousands. */
export const CLIENT_KINDS = ["replica", "follower", "thin"] as const;
export type ClientKind = (typeof CLIENT_KINDS)[number];

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Multiples of the golden ratio spread evenly, so even a small test has about the shares that it asked for. */
export function kindOfClient({ replicas, thin }: LoadPlan, client: number): ClientKind {
  const place = (client * GOLDEN_RATIO) % 1;
  if (place < replicas) return "replica";
  return place >= 1 - thin ? "thin" : "follower";
}

/** Whether the thing of this number, counted from 0, is among an evenly spread share of its kind. */
export function isAmong(share: number, number: number): boolean {
  return Math.floor((number + 1) * share) > Math.floor(number * share);
}

/** How many spectators the rooms before this one have together. */
export function spectatorsBefore({ players, spectators }: LoadPlan, room: number): number {
  return Math.round((room * players * spectators) / (1 - spectators));
}
