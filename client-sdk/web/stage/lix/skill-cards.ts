import type { Skill } from "../../../sdk/index.js";

/** For each skill, the frame of its animation that shows it best, and what it does. */
export const SKILL_CARDS: Readonly<Record<Skill, { readonly frame: number; readonly help: string }>> = {
  walker: { frame: 5, help: "Turns a lix around, or stops its work." },
  jumper: { frame: 4, help: "Jumps once. A runner jumps farther." },
  runner: { frame: 2, help: "Runs at twice the speed from now on." },
  climber: { frame: 8, help: "Climbs every wall from now on." },
  floater: { frame: 9, help: "Survives any fall from now on." },
  batter: { frame: 1, help: "Knocks the lix in front of it through the air." },
  imploder: { frame: 0, help: "Gives up a lix to make a hole." },
  exploder: { frame: 0, help: "Gives up a lix to make a hole and fling all others near it." },
  blocker: { frame: 4, help: "Stands still and turns other lix back. Walker frees it." },
  cuber: { frame: 5, help: "Turns a lix into a block of earth." },
  builder: { frame: 4, help: "Builds a stair of 12 bricks. Give it again for 12 more." },
  platformer: { frame: 17, help: "Lays a level bridge of 12 planks. Give it again for 12 more." },
  basher: { frame: 6, help: "Tunnels straight ahead, but not through steel." },
  miner: { frame: 13, help: "Tunnels down at a slant, but not through steel." },
  digger: { frame: 13, help: "Digs straight down, but not through steel." },
};
