import { FOUNDRY } from "../../art/foundry.js";
import { column, drawing, HOP, leg, type Plan } from "../plan.js";

/** Whoever leads must bash, bridge and mine for everybody, so the race stays close up to the last press. */
export const BOILER_ROOM: Plan = {
  name: "boiler-room",
  title: "Boiler Room",
  theme: FOUNDRY,
  players: 4,
  lix: 10,
  required: 1,
  spawnInterval: 30,
  overtimeSeconds: 0,
  skills: { walker: -1, jumper: -1, floater: 10, platformer: 10, basher: 10, miner: 10 },
  rows: drawing`
    ########################################################
    ########################################################
    #S..................########.######...................SS
    #S...........................######...................SS
    #S..0..........................BB.............*.......SS
    #S........................*....BB.....................SS
    #S.............................BB.....................SS
    #S.......S..L...P..............BB....L...P............SS
    #######################..#######################==....SS
    #######################^^#######################......SS
    ######################SSSS######################......SS
    ##################################....................SS
    #############SS.......................................SS
    #############SS....................................*..SS
    #############SS..........*.............*..............SS
    SS...........SS.......................................SS
    SS...........SS...L...................................SS
    SS.....*.....SS##############SS.......................SS
    SS...........................SS.......................SS
    SS...........................SS.......................SS
    SS...............*...........SS.......................SS
    SS...a....P..................SS..V.............L......SS
    SSSSSSSSSSSSSSSSSSSSSSSSSSSSSSS#########....############
    ########################################^^^^############
    ######################################SSSSSSSS##########
    ########################################################
  `,
  routes: [
    {
      exit: 0,
      legs: [
        leg([2, 3], [8, 8], "right", { skill: "jumper", at: "wall", before: 24 }),
        leg([9, 3], [16, 8], "right", { skill: "jumper", at: column(16), before: 20 }, HOP),
        leg([17, 3], [24, 8], "right", { skill: "jumper", at: "edge" }, HOP),
        leg([25, 3], [32, 8], "right", { skill: "basher", at: "wall" }, HOP),
        leg([33, 3], [41, 8], "right", { skill: "jumper", at: column(41), before: 20 }, HOP),
        leg([42, 3], [53, 14], "right", { skill: "floater" }, HOP),
        leg([40, 15], [53, 22], "left", { skill: "platformer", at: "edge" }, HOP),
        leg([33, 15], [39, 22], "left", HOP),
        leg([15, 12], [30, 17], "left", { skill: "miner", at: column(26) }),
        leg([10, 18], [28, 22], "left", { skill: "jumper", at: column(10), before: 20 }, HOP),
        leg([5, 18], [9, 22], "left"),
      ],
    },
  ],
};
