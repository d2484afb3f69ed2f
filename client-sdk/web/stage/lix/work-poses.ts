import { drawLabel, GOLD, PAPER, shape, TURN } from "../paint.js";
import type { Pose, Spot } from "./figure.js";
import { type Animation, between, bothSides, pair } from "./motion.js";
import { drawBlock, drawCrumbs, drawTool } from "./tools.js";

// Each stroke lands in the frame in which the rules change the terrain.

const BRACED = pair(3.4, 0, -3.8, 0);

function blocker(frame: number): Pose {
  const raised = between(frame, [0, 0.3], [3, 1], [20, 1], [24, 0.1]);
  const beat = Math.sin(((frame - 4) / 8) * TURN);
  const hands = pair(
    4 + 4.6 * raised,
    -5 - 4.5 * raised + beat * 0.7,
    -4 - 4.6 * raised,
    -5 - 4.5 * raised - beat * 0.7,
  );
  return {
    stretch: 0.97 + 0.02 * beat,
    feet: pair(3, -Math.max(0, beat), -3.8, 0),
    hands,
    face: frame === 12 ? "blink" : "keen",
    sway: 0.15 * beat,
    holding: (ctx) => {
      for (const [x, y] of hands) drawTool(ctx, "paddle", [x * 1.08, y - 3], 0);
    },
  };
}

/** It lays a brick in frame 8, and steps up in 13 and 14 (BUI2). */
function builder(frame: number): Pose {
  const bend = between(frame, [2, 0], [7, 1], [9, 0.8], [12, 0]);
  const hand: Spot = [between(frame, [0, -5], [2, -5], [5, 4], [8, 6], [15, -3]), -11 + 9.5 * bend];
  return {
    shift: [bend, bend * 1.2],
    tilt: 0.6 * bend,
    hands: [[5, -6 + 3 * bend], hand],
    feet: frame === 13 || frame === 14 ? pair(3, -1.5, -3, 0) : undefined,
    sway: 0.3 * bend,
    behind: (ctx, fill) => drawTool(ctx, "hod", [-6 + 2 * bend, -6 - 2 * bend], 0.4 * bend, fill),
    holding: (ctx, fill) => frame > 1 && frame < 8 && drawTool(ctx, "brick", hand, bend - 1, fill),
  };
}

/** It kneels, and lays planks in frames 2 and 18 (PLA4). */
function platformer(frame: number): Pose {
  const reach = between(frame, [0, 0.5], [2, 1], [8, 0.2], [12, 0], [18, 1], [20, 1], [25, 0.2]);
  const hand: Spot = [-2 + 10 * reach, -7 + 6 * reach];
  const shuffle = frame > 21 ? frame % 2 : 0;
  return {
    shift: [reach * 1.5, 2.4],
    tilt: 0.35 + 0.5 * reach,
    hands: [[5, -1], hand],
    feet: pair(-3 + shuffle, 0, -6 - shuffle, 0),
    behind: (ctx) => {
      for (const y of [0, -1.9]) drawTool(ctx, "plank", [-7 + reach * 2, -7 + y], -0.75 + 0.3 * reach);
    },
    holding: (ctx) => (frame < 2 || (frame > 11 && frame < 18)) && drawTool(ctx, "plank", hand, 0.5 * (reach - 1)),
  };
}

function shrugger(frame: number): Pose {
  const raised = between(frame, [0, 0], [3, 1], [8, 1], [11, 0]);
  return {
    stretch: 1 - 0.1 * raised,
    tilt: -0.14 * raised,
    hands: bothSides(5 + 3.4 * raised, -5 - 6 * raised),
    face: frame === 6 ? "blink" : "calm",
    sway: 0.7 * raised,
    holding: (ctx) => raised > 0.5 && drawLabel(ctx, "!", 5, -21, 9, GOLD),
  };
}

/** It punches in frame 7, and walks on from 11 (BAS3). */
function basher(frame: number): Pose {
  const punch = between(frame, [0, 0], [5, -0.7], [7, 1], [9, 1], [13, 0]);
  const fist: Spot = [1.5 + 6.5 * punch, -7.5];
  const step = frame > 10 ? Math.sin((frame - 10) * 1.25) * 2.5 : 0;
  return {
    shift: [punch * 1.6, 0.4],
    tilt: 0.28 * punch,
    hands: [[4, -5], fist],
    feet: pair(3.4 - step, 0, -3.8 + step, 0),
    face: "keen",
    sway: 0.6 * punch,
    holding: (ctx) => {
      drawTool(ctx, "glove", [fist[0] + 1, fist[1]], 0);
      drawCrumbs(ctx, [14, -8], [-20, 8], (frame - 7) / 6);
    },
  };
}

/** It strikes in frame 2, and follows its pick from 7 to 11 (MIN3). */
function miner(frame: number): Pose {
  const angle = between(frame, [0, -1.7], [2, 0.45], [6, 0.5], [12, -0.2], [20, -2.3], [23, -2.4]);
  const grip: Spot = [1 + 4.5 * Math.cos(angle), -8.5 + 5 * Math.sin(angle)];
  const step = frame > 6 && frame < 12 ? Math.sin((frame - 6) * 1.25) * 2.5 : 0;
  return {
    tilt: 0.3 + angle * 0.25,
    hands: [grip, grip],
    feet: pair(3.4 - step, 1, -3.4 + step, -0.6),
    face: "keen",
    sway: 0.3 + angle * 0.2,
    holding: (ctx) => {
      drawTool(ctx, "pick", grip, angle);
      drawCrumbs(ctx, [13, 0], [-18, 12], (frame - 2) / 7);
    },
  };
}

/** Its shovel bites in frame 16, and throws the earth out early in the next round (DIG2). */
function digger(frame: number): Pose {
  const lift = between(frame, [0, 0.8], [4, 0.1], [8, 1], [12, 0.75], [15, 0], [19, 0]);
  const grip: Spot = [4.2 - lift, -6.5 - 3.5 * lift];
  return {
    shift: [-1.6, 1.4 - 1.4 * lift],
    tilt: 0.5 - 0.6 * lift,
    hands: [[grip[0], grip[1] - 2], grip],
    feet: pair(2, 0, -5, 0),
    face: "keen",
    sway: 0.5 - lift * 0.6,
    holding: (ctx) => {
      drawTool(ctx, "shovel", grip, between(frame, [0, 1.2], [4, 1.3], [8, -0.9], [13, 1.3], [19, 1.5]));
      drawCrumbs(ctx, [8, -15], [-20, 9], (frame - 8) / 7);
    },
  };
}

/** It strikes as frame 2 turns into 3 (BAT1). */
function batter(frame: number): Pose {
  const angle = between(frame, [0, -2], [2, -2.8], [3, 0], [5, -0.7], [9, -1.3]);
  const grip: Spot = [between(frame, [0, -2], [2, -4], [3, 6], [9, 4.5]), -8];
  return {
    tilt: between(frame, [0, 0], [2, -0.25], [3, 0.3], [9, 0]),
    hands: [grip, grip],
    feet: BRACED,
    face: "keen",
    holding: (ctx) => {
      if (frame === 3 || frame === 4) shape(ctx, "M-4-20Q16-24 18.5-8Q13-19-4-20Z", `${PAPER}c0`);
      drawTool(ctx, "bat", grip, angle);
    },
  };
}

function cuber(frame: number): Pose {
  return {
    stretch: 1 - frame * 0.03,
    hands: bothSides(6, -12),
    face: "blink",
    behind: (ctx, fill) => drawBlock(ctx, fill, 16, between(frame, [0, 2], [5, 16])),
  };
}

export const WORK = {
  blocker: [25, blocker],
  builder: [16, builder],
  shrugger: [12, shrugger],
  platformer: [26, platformer],
  shrugger2: [12, shrugger],
  basher: [16, basher],
  miner: [24, miner],
  digger: [20, digger],
  batter: [10, batter],
  cuber: [6, cuber],
} satisfies Record<string, Animation>;
