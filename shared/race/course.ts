import type { BotOptions, SearchingBot } from "./bot.js";
import type { Color } from "./colors.js";
import type { Lineup, RaceLayout } from "./lineup.js";
import type { Race } from "./race.js";
import type { Solver, SolverOptions } from "./solver.js";

/** What a player wants done, as plain JSON. `type` is the name of its message; the other fields are its payload. */
export interface Action {
  readonly type: string;
}

/** Every kind of course takes it. It is also how a color resigns. */
export interface Nuke extends Action {
  readonly type: "nuke";
}

export const NUKE: Nuke = { type: "nuke" };

export interface Input<A extends Action = Action> {
  readonly tick: number;
  /** A `number` of the lineup. */
  readonly player: number;
  readonly action: A;
}

/** Something that happened in a tick, as plain JSON. */
export interface CourseEvent {
  readonly type: string;
  readonly tick: number;
  readonly color: Color;
  /** If set, the room sends the event to the player with this number, as a message named `type`. */
  readonly recipient?: number;
}

/** One match in play: a pure function of its map, its lineup and its inputs. */
export interface Course<A extends Action = Action, E extends CourseEvent = CourseEvent> {
  readonly map: CourseMap<A, E>;
  /** Holds the tick, the teams, the scores and overtime. */
  readonly race: Race;
  /** True once no further tick is run. A nuke from every color always leads here. */
  readonly isOver: boolean;
  /**
   * Runs one tick with its inputs, which come by rising player number, and each player's in the order given (IN2).
   * An input that the rules ignore is no error. Does nothing once the course is over.
   */
  step(inputs: readonly Input<A>[]): readonly E[];
  /** An independent copy. */
  clone(): this;
  /** All that changes in a match, for `CourseMap.restore`. */
  serialize(): Uint8Array;
  /** An unsigned 32-bit digest of all that `serialize` holds, cheap enough to take every second. */
  checksum(): number;
  /** Runners that have not set out yet. */
  waiting(team: number): number;
  /** Runners that are in play and healthy. */
  out(team: number): number;
  /** Uses left of `map.skillNames[skill]`; -1 is infinite. */
  skillsLeft(team: number, skill: number): number;
  /** Follows this course from its present tick, for thin clients. */
  createViewer(): Viewer;
}

/** Makes `view` messages: values that MessagePack can carry. */
export interface Viewer {
  /** Everything, for a client that joins between two calls of `changes`. */
  whole(): unknown;
  /** What the last step changed. Call it once after every step. */
  changes(): unknown;
}

/** What lists and lobbies show of a map. */
export interface MapInfo extends RaceLayout {
  readonly title: string;
  readonly author: string;
  /** The number of colors that the map was made for. Any number may play it. */
  readonly players: number;
}

/** A loaded map. It never changes, and all matches on it share it. */
export interface CourseMap<A extends Action = Action, E extends CourseEvent = CourseEvent> {
  readonly kind: string;
  readonly info: MapInfo;
  readonly skillNames: readonly string[];
  start(lineup: Lineup): Course<A, E>;
  restore(lineup: Lineup, serialized: Uint8Array): Course<A, E>;
  /** All that the rules need of this map, for `CourseKind.unpack`. */
  pack(): Uint8Array;
}

export type ParsedAction<A extends Action> = { readonly action: A } | { readonly error: string };

/** A kind of course. The room, the journal and the SDK know nothing more of it than this. */
export interface CourseKind<A extends Action = Action, E extends CourseEvent = CourseEvent> {
  readonly name: string;
  /** The name of the one input message that it takes besides `nuke`. */
  readonly actionType: string;
  /** A time trial takes no nuke before this tick. */
  readonly firstSoloNukeTick: number;
  /** Checks the shape of that message's untrusted payload, from which `tick` and `seq` have been taken. */
  parseAction(payload: Readonly<Record<string, unknown>>): ParsedAction<A>;
  /** Runs on the tick's thread of a server, so it does little more than point into the bytes. */
  unpack(packed: Uint8Array): CourseMap<A, E>;
  createBot(map: CourseMap<A, E>, options: BotOptions<A>): SearchingBot<A, E>;
  /** A search for one color's way on from the course as it is now. The course may then be played on. */
  createSolver(course: Course<A, E>, options: SolverOptions): Solver<A>;
  /** Whether bots know a way before they search for one, given the map's stored routes if it has any. */
  botsKnowRoute(routes: string | undefined): boolean;
}
