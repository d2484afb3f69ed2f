import type { Route } from "../../../shared/lix/solver/routes.js";
import { FOUNDRY } from "../../art/foundry.js";
import { drawing, leg, type Plan } from "../plan.js";

const FURNACE = drawing`
  ####################
  ####################
  S.........##########
  S.........##########
  S...........######..
  S...0....S..######..
  S........S..........
  S########S..........
  S...................
  S..............*....
  S...................
  S...................
  S...L...............
  S##########....###..
  SSSSSSSSSSS^^^^###..
  ###.......SSSSSS....
  BB.........BB.......
  BB.........BB...*...
  BB....a....BB.......
  ####################
  SSSSSSSSSSSSSSSSSSSS
  ####################
`;

const FURNACES = [0, 1, 2, 3];

function route(furnace: number): Route {
  const left = furnace * FURNACE[0].length;
  return {
    hatch: furnace,
    exit: furnace,
    legs: [
      leg([left + 1, 3], [left + 8, 7], undefined, { skill: "digger" }),
      leg([left + 1, 8], [left + 14, 13], "right", { skill: "platformer", at: "edge" }),
      leg([left + 15, 8], [left + 19, 13], undefined),
      leg([left + 7, 15], [left + 19, 19], "left", { skill: "basher", at: "wall" }),
    ],
  };
}

/** Four equal works in a ring. Each cellar lies between two exits, one wall from its own and one from a neighbor's. */
export const FOUR_FURNACES: Plan = {
  name: "four-furnaces",
  title: "Four Furnaces",
  theme: FOUNDRY,
  players: 4,
  lix: 14,
  required: 8,
  spawnInterval: 48,
  overtimeSeconds: 20,
  skills: {
    walker: -1,
    jumper: 6,
    climber: 3,
    batter: 5,
    exploder: 3,
    blocker: 3,
    cuber: 2,
    platformer: 20,
    basher: 10,
    digger: 8,
  },
  torusX: true,
  rows: FURNACE.map((row) => FURNACES.map((i) => row.replace("0", String(i)).replace("a", "abcd"[i])).join("")),
  routes: FURNACES.map(route),
};
