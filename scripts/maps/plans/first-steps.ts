import { MEADOW } from "../../art/meadow.js";
import { drawing, leg, type Plan } from "../plan.js";

/** Nothing here can kill a lix. A rival's hole serves everybody, but each color needs a climber of its own. */
export const FIRST_STEPS: Plan = {
  name: "first-steps",
  title: "First Steps",
  theme: MEADOW,
  players: 2,
  lix: 10,
  required: 1,
  spawnInterval: 36,
  overtimeSeconds: 0,
  skills: { walker: -1, runner: 10, climber: 10, digger: 10 },
  rows: drawing`
    ............................................
    ............................................
    ........................*...................
    ...........*..........................*.....
    ............................................
    ...............................*............
    ............................................
    ............................................
    SSS............SSS..........................
    SS...0..........SS..........................
    SS..............SS..........................
    SS##############SS..........................
    ##........................................SS
    ##.........................................S
    ##...............................L.....a...S
    ##............................SS############
    ##..................L.........SSSSSSSSSSSSSS
    ####SSS##############\\.......SS############
    SSSSSSSSSSSSSSSSSSSS##########SS############
    ##################SSSSSSSSSSSSSS############
    ############################################
    ############################################
    ############################################
    ############################################
  `,
  signs: { digger: [11, 10], runner: [10, 16], climber: [26, 17] },
  routes: [
    {
      exit: 0,
      legs: [
        leg([2, 7], [15, 11], undefined, { skill: "digger" }),
        leg([2, 12], [26, 18], "right", { skill: "runner", shortcut: true }),
        // A leg of its own, so that a slow bot begins to think only at the cliff, and a newcomer gets ahead.
        leg([27, 12], [29, 18], "right", { skill: "climber", at: "wall" }),
        leg([30, 12], [38, 22], "right"),
      ],
    },
  ],
};
