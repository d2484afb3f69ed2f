import { createHash, randomUUID } from "node:crypto";
import type { MapSource } from "../../../server/maps/format.js";
import type { Member } from "../../../server/match/group.js";
import type { MatchHeader, RoomOptions } from "../../../server/match/header.js";
import type { JournaledInput, MatchOutcome } from "../../../server/match/journal.js";
import type { Store } from "../../../server/store/store.js";
import { type Handicap, NO_HANDICAP, PLAYER_COLORS } from "../../../shared/race/index.js";

export const AWKWARD_TEXT = "a\0b \ud800 '); drop table matches; -- \"\\u0000\r\n🏁";

export function sampleMap(id = "local/hill", file = `map ${id}`, tiles: Record<string, Uint8Array> = {}) {
  const source: MapSource = { kind: "lix", file: new TextEncoder().encode(file), tiles };
  const hash = createHash("sha256").update(file).digest("hex");
  return { ref: { id, title: "Hill", author: "Anna", kind: "lix", hash }, source };
}

export interface MatchOptions extends Partial<RoomOptions> {
  matchId?: string;
  code?: string;
  map?: ReturnType<typeof sampleMap>;
  /** By default one, who is described by `name`, `playerId` and `handicap`. */
  players?: Partial<Member>[];
  name?: string;
  playerId?: string;
  handicap?: Handicap;
}

export function sampleHeader({
  matchId = randomUUID(),
  code = "ABCDEF",
  map = sampleMap(),
  name = "Red",
  playerId,
  handicap = NO_HANDICAP,
  players = [{ name, playerId, handicap }],
  ...options
}: MatchOptions = {}): MatchHeader {
  const seated = { handicap: NO_HANDICAP, spectator: false, waitsForSeat: false, ready: true, wins: 0 };
  const members = players.map((player, n) => ({
    id: `session${n}`,
    name,
    color: PLAYER_COLORS[n],
    ...seated,
    ...player,
  }));
  return {
    version: 2,
    rulesVersion: 1,
    matchId,
    roomId: randomUUID(),
    map: map.ref,
    options: { solo: false, private: false, loadTest: false, grace: 3, ...options },
    group: { code, round: 1, members, chat: [], bars: [] },
    permutation: [...new Set(members.map(({ color }) => color))].map((_, position) => position),
    seed: 1,
  };
}

export function input(tick: number): JournaledInput {
  return { tick, player: 0, action: { type: "nuke" }, seq: tick };
}

export function outcome(solvedTick?: number): MatchOutcome {
  const standings = [{ color: "red" as const, points: 1, score: 1, rank: 1 }];
  return { finalTick: 900, solvedTick, standings, ending: "played", forfeits: [], rated: false };
}

/** The colors finish in their own order. */
export function ratedOutcome(colors: number): MatchOutcome {
  const standings = PLAYER_COLORS.slice(0, colors).map((color, n) => ({
    color,
    points: 9 - n,
    score: 9 - n,
    rank: n + 1,
  }));
  return { ...outcome(), standings, rated: true };
}

export function begin(store: Store, options: MatchOptions = {}) {
  const header = sampleHeader(options);
  return { header, log: store.journal.begin(header, (options.map ?? sampleMap()).source) };
}
