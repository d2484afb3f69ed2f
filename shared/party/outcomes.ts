import type { Color } from "../race/colors.js";
import type { CourseEvent } from "../race/course.js";
import type { Command } from "./commands.js";

/** How a move can end. */
export type MoveOutcome =
  | "success"
  | "impassable"
  | "blocked-by-npc"
  | "blocked-by-vehicle"
  | "no-place-to-go"
  | "entered-dungeon"
  | "could-not-enter-dungeon"
  | "fought-combat"
  | "could-not-enter-combat"
  | "game-over";

export type OutcomeCode =
  | MoveOutcome
  /** It waited for the party's next action, and a later command took its place (R2). */
  | "too-soon"
  /** The party has finished, died or resigned. */
  | "out-of-race"
  /** The verb has no meaning in this kind of place. */
  | "not-here"
  | "nothing-to-enter"
  | "nothing-to-attack"
  | "no-vehicle"
  | "cannot-leave-vehicle"
  | "no-teleport"
  | "no-such-member"
  | "blocked-by-member"
  /** A portal in a dungeon room needs `follow` mode (D2). */
  | "not-following"
  | "member-stranded"
  /** Answers no command: the party stood idle in a combat, and has fled (C7). */
  | "fled-idle";

export interface Outcome {
  readonly code: OutcomeCode;
  readonly message: string;
  /** Whether it used up the party's action (R2). A refusal costs no time. */
  readonly acted: boolean;
}

export const done = (message: string, code: MoveOutcome = "success"): Outcome => ({ code, message, acted: true });
export const refused = (code: OutcomeCode, message: string): Outcome => ({ code, message, acted: false });

export interface OutcomeEvent extends CourseEvent {
  readonly type: "outcome";
  readonly recipient: number;
  readonly code: OutcomeCode;
  readonly message: string;
  /** The command that it answers. */
  readonly command?: Command;
}

export interface MemberEvent extends CourseEvent {
  readonly type: "spawned" | "died";
  readonly member: number;
}

export interface ScoredEvent extends CourseEvent {
  readonly type: "scored";
  readonly member: number;
  /** The colors that got a point (SC2). */
  readonly scorers: readonly Color[];
}

export type PartyEvent = OutcomeEvent | MemberEvent | ScoredEvent;
