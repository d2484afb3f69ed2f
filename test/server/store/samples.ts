import { createHash, randomUUID } from "node:crypto";
import type { MapSource } from "../../../server/maps/format.js";
import type { JournaledInput, MatchHeader, MatchOutcome } from "../../../server/match/journal.js";
import type { Store } from "../../../server/store/store.js";
import { type Handicap, NO_HANDICAP } from "../../../shared/race/index.js";

export const AWKWARD_TEXT = "a\0b \ud800 '); drop table matches; -- \"\\u0000\r\n🏁";

export function sampleMap(id = "local/hill", file = `map ${id}`, tiles: Record<string, Uint8Array> = {}) {
  const source: MapSource = { kind: "lix", file: new TextEncoder().encode(file), tiles };
  const hash = createHash("sha256").update(file).digest("hex");
  return { ref: { id, title: "Hill", author: "Anna", kind: "lix", hash }, source };
}

export interface MatchOptions extends Partial<Omit<MatchHeader, "map">> {
  map?: ReturnType<typeof sampleMap>;
  name?: string;
  guest?: string;
  handicap?: Handicap;
}

export function sampleHeader({
  map = sampleMap(),
  name = "Red",
  guest,
  handicap,
  ...rest
}: MatchOptions = {}): MatchHeader {
  return {
    matchId: randomUUID(),
    roomId: randomUUID(),
    map: map.ref,
    lineup: { players: [{ number: 0, name, color: "red", handicap: handicap ?? NO_HANDICAP }], permutation: [0] },
    entrants: [{ guest, bot: false }],
    solo: false,
    private: false,
    loadTest: false,
    room: { grace: 3 },
    ...rest,
  };
}

export function input(tick: number): JournaledInput {
  return { tick, player: 0, action: { type: "nuke" }, seq: tick };
}

export function outcome(solvedTick?: number): MatchOutcome {
  const standings = [{ color: "red" as const, points: 1, score: 1, rank: 1 }];
  return { finalTick: 900, solvedTick, standings, inputs: [{ tick: 70, player: 0, action: { type: "nuke" } }] };
}

export function begin(store: Store, options: MatchOptions = {}) {
  const header = sampleHeader(options);
  return { header, log: store.journal.begin(header, (options.map ?? sampleMap()).source) };
}
