import { courseKind } from "../../shared/courses.js";
import {
  BOT_LEVELS,
  type BotLevel,
  type Course,
  type CourseMap,
  type Input,
  type Lineup,
  type SearchingBot,
} from "../../shared/race/index.js";
import type { Openings } from "./openings.js";

/** All that the bots of a match begin with, but for its map. Plain data. */
export interface BotSeats {
  readonly lineup: Lineup;
  /** By player number, and undefined for a person. */
  readonly levels: readonly (BotLevel | undefined)[];
  readonly seed: number;
  readonly routes?: string;
  readonly openings: Openings;
  readonly effort?: number;
}

/** The bots of one match. Several of one color would only get in each other's way, so the best plays for them all. */
export class BotPlayers {
  private bots?: readonly { readonly player: number; readonly bot: SearchingBot }[];

  constructor(
    private readonly map: CourseMap,
    private readonly seats: BotSeats,
  ) {}

  /** The inputs for the tick after the course's. */
  decide(course: Course): Input[] {
    this.bots ??= this.seat(course);
    const tick = course.race.tick + 1;
    return this.bots.flatMap(({ player, bot }) => bot.decide(course).map((action) => ({ tick, player, action })));
  }

  /** Lets each bot do this much of the search that it has earned. Returns the work done. */
  think(workMax: number): number {
    return (this.bots ?? []).reduce((sum, { bot }) => sum + bot.think(workMax), 0);
  }

  private seat({ race }: Course): NonNullable<BotPlayers["bots"]> {
    const { map } = this;
    const { lineup, levels, seed, routes, openings, effort } = this.seats;
    const people = lineup.players.filter(({ number }) => !levels[number]).map(({ color }) => color);
    return race.setup.teams.flatMap(({ color, position }) => {
      const numbers = lineup.players.filter((player) => player.color === color).map(({ number }) => number);
      const level = BOT_LEVELS.findLast((wanted) => numbers.some((number) => levels[number] === wanted));
      if (!level) return [];
      const [player] = numbers.filter((number) => levels[number] === level);
      const opening = openings[position]?.[level === "hard" ? "best" : "first"];
      const options = { color, level, seed: seed + player, people, routes, opening, effort, thinksApart: true };
      return [{ player, bot: courseKind(map.kind).createBot(map, options) }];
    });
  }
}
