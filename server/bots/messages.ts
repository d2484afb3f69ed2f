import type { Input } from "../../shared/race/index.js";
import type { Findings } from "./openings.js";
import type { BotSeats } from "./players.js";

export interface PackedMap {
  readonly kind: string;
  readonly hash: string;
  readonly packed: Uint8Array;
}

/** What a bots' thread is told. An `id` names a search or a match. */
export type Order = { readonly id: number } & (
  | { readonly type: "search"; readonly map: PackedMap; readonly routes?: string; readonly colorCount: number }
  | { readonly type: "play"; readonly map: PackedMap; readonly seats: BotSeats; readonly course: Uint8Array }
  | { readonly type: "tick"; readonly played: readonly Input[]; readonly leadTicks: number }
  | { readonly type: "stop" }
);

export type Report = { readonly id: number } & (
  | { readonly type: "found"; readonly findings: Findings }
  | { readonly type: "inputs"; readonly inputs: readonly Input[] }
  | { readonly type: "failed"; readonly error: unknown }
);
