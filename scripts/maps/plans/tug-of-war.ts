import { MEADOW } from "../../art/meadow.js";
import { drawing, leg, mirrorLegs, mirrorRows, type Plan } from "../plan.js";

const ROWS = mirrorRows(drawing`
  ............................
  ............................
  ...................*........
  .....0......B...............
  SS.........BB...............
  SS.........BB...............
  SS.........BB...............
  ###############\\.......*...
  #################\\L........
  #####################.......
  ###.........................
  ###.........................
  ###.........................
  ###..a......................
  ############SS..............
  ############SS..........L...
  ############SS##############
  ############SSSSSSSSSSSSSSSS
  ############################
  ############################
  ############################
  ############################
`);

const LEGS = [
  leg([2, 2], [20, 9], "right", { skill: "basher", at: "wall" }),
  leg([32, 11], [41, 18], "left"),
  leg([21, 11], [31, 18], "left"),
  leg([14, 11], [20, 18], "left", { skill: "builder", at: "wall", before: 46 }, { skill: "builder", at: "edge" }),
  leg([5, 11], [13, 14], "left"),
];

/** Every crowd drops into one hollow. A staircase out of it takes the rival's lix to your exit as well as your own. */
export const TUG_OF_WAR: Plan = {
  name: "tug-of-war",
  title: "Tug of War",
  theme: MEADOW,
  players: 2,
  lix: 15,
  required: 12,
  spawnInterval: 16,
  overtimeSeconds: 15,
  skills: { walker: 6, jumper: 4, batter: 6, exploder: 2, blocker: 3, builder: 16, basher: 8, digger: 3 },
  rows: ROWS,
  hatchesFacingLeft: [1],
  routes: [
    { hatch: 0, exit: 0, legs: LEGS },
    { hatch: 1, exit: 1, legs: mirrorLegs(LEGS, ROWS[0].length) },
  ],
};
