import { ACTIVITIES, type ActivityName } from "../activities.js";
import type { Lix } from "../lix.js";
import { ascend } from "./ascender.js";
import { bash } from "./basher.js";
import { bat } from "./batter.js";
import { block } from "./blocker.js";
import { build } from "./builder.js";
import { climb } from "./climber.js";
import { cube } from "./cuber.js";
import { dig } from "./digger.js";
import { fall } from "./faller.js";
import { fly } from "./flight.js";
import { float } from "./floater.js";
import { mine } from "./miner.js";
import { land, leaveAfter, shrug } from "./pauses.js";
import { platform } from "./platformer.js";
import { explode, implode } from "./ploder.js";
import { lieStunned } from "./stunner.js";
import { run, walk } from "./walker.js";

type Job = (lix: Lix) => void;

const JOB_OF_ACTIVITY: Readonly<Record<ActivityName, Job>> = {
  nothing: () => {},
  faller: fall,
  tumbler: fly,
  stunner: lieStunned,
  lander: land,
  splatter: leaveAfter(8, 17),
  burner: leaveAfter(9),
  drowner: leaveAfter(4, 9),
  exiter: leaveAfter(10),
  walker: walk,
  runner: run,
  climber: climb,
  ascender: ascend,
  floater: float,
  imploder: implode,
  exploder: explode,
  blocker: block,
  builder: build,
  shrugger: shrug,
  platformer: platform,
  shrugger2: shrug,
  basher: bash,
  miner: mine,
  digger: dig,
  jumper: fly,
  batter: bat,
  cuber: cube,
};

/** One tick's work, by the activity's number. */
export const JOBS: readonly Job[] = ACTIVITIES.map((name) => JOB_OF_ACTIVITY[name]);
