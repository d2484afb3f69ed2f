import type { Plan } from "../plan.js";
import { BOILER_ROOM } from "./boiler-room.js";
import { BROOK_HOP } from "./brook-hop.js";
import { CRYSTAL_SPIRE } from "./crystal-spire.js";
import { FIRST_STEPS } from "./first-steps.js";
import { FOUR_FURNACES } from "./four-furnaces.js";
import { ROUND_AND_ROUND } from "./round-and-round.js";
import { SIX_WAYS } from "./six-ways.js";
import { TUG_OF_WAR } from "./tug-of-war.js";

export const PLANS: readonly Plan[] = [
  FIRST_STEPS,
  BROOK_HOP,
  BOILER_ROOM,
  CRYSTAL_SPIRE,
  ROUND_AND_ROUND,
  TUG_OF_WAR,
  FOUR_FURNACES,
  SIX_WAYS,
];
