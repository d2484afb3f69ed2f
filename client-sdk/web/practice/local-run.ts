import {
  type Action,
  type Color,
  type CourseMap,
  courseKind,
  type Input,
  type Lineup,
  NO_HANDICAP,
} from "../../sdk/index.js";
import { COLOR_LOOKS } from "../theme.js";
import { Timeline } from "../watch/timeline.js";
import { TimelinePlayer } from "../watch/timeline-player.js";

/** The colors take the starting positions in order, so that an author finds each where it was. */
function lineupOf(colors: readonly Color[]): Lineup {
  return {
    players: colors.map((color, number) => ({
      number,
      color,
      name: color === "garden" ? "You" : COLOR_LOOKS[color].label,
      handicap: NO_HANDICAP,
    })),
    permutation: colors.map((_, position) => position),
  };
}

/** A course that one person plays in the page alone, at any pace and in both directions. Each color has one player. */
export class LocalRun extends TimelinePlayer {
  constructor(map: CourseMap, colors: readonly Color[], inputs: readonly Input[] = []) {
    super(new Timeline(map, { lineup: lineupOf(colors), inputs }));
  }

  /** Takes the place of what the player was to do later. In a pause, it shows at once what comes of it. */
  act(player: number, action: Action): void {
    const { timeline } = this;
    const { map, race } = timeline.course;
    const isSoloNuke = action.type === "nuke" && race.setup.teams.length === 1;
    timeline.takeBack(player, timeline.tick + 1);
    timeline.give(player, action, Math.max(timeline.tick + 1, isSoloNuke ? courseKind(map.kind).firstSoloNukeTick : 0));
    if (this.isPaused) this.step();
  }

  /** Stops in the tick before the player's last move, and takes that move back. */
  undo(player: number): void {
    const last = this.timeline.inputs.findLast((input) => input.player === player && input.tick <= this.timeline.tick);
    if (!last) return;
    this.seek(last.tick - 1);
    this.takeBack(player);
    this.setPaused(true);
  }

  /** Takes back the player's moves after this tick. */
  takeBack(player: number): void {
    this.timeline.takeBack(player);
    this.seek(this.timeline.tick);
  }

  /** Plays on by these moves, in place of the player's own later ones. */
  playOut(player: number, inputs: readonly Input[]): void {
    this.timeline.takeBack(player);
    for (const { action, tick } of inputs) if (tick > this.timeline.tick) this.timeline.give(player, action, tick);
    this.setPaused(false);
  }
}
