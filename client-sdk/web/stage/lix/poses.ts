import type { ActivityName } from "../../../sdk/index.js";
import { line, mix, oval, PAPER, placed, TURN } from "../paint.js";
import type { Context2D } from "../viewport.js";
import type { Pose, Spot } from "./figure.js";
import { type Animation, between, bothSides, pair } from "./motion.js";
import { drawCrumbs, drawFlames, drawStars, drawUmbrella } from "./tools.js";
import { WORK } from "./work-poses.js";

/** `phase` counts double steps. */
function stride(phase: number, length: number, lift: number): Pose {
  const [ahead, up] = [Math.sin(phase * TURN), Math.cos(phase * TURN)];
  return {
    shift: [0, -Math.abs(up) * lift * 0.5 + 0.3],
    feet: pair(length * ahead, -Math.max(0, up) * lift, -length * ahead, -Math.max(0, -up) * lift),
    hands: pair(3.5 - ahead * 2.5, -5.5, -3.6 + ahead * 2.2, -5),
    sway: 0.15 + 0.2 * Math.abs(ahead),
  };
}

function faller(frame: number): Pose {
  const [raised, flap] = [Math.min(1, frame / 3), frame % 2 === 0 ? 1 : -1];
  return {
    stretch: 1 + 0.08 * raised,
    hands: pair(7, -6 - 8 * raised + flap, -7, -6 - 8 * raised - flap),
    feet: pair(2.4, -0.8 * flap, -2.2, 0.8 * flap),
    face: frame > 2 ? "startled" : "calm",
    sway: -0.3 + 0.15 * flap,
  };
}

/** The frame tells the direction of flight, from straight up to straight down (TUM2). */
function tumbler(frame: number): Pose {
  const flap = frame % 2 === 0 ? 1.5 : -1.5;
  return {
    behind: (ctx) => {
      ctx.translate(0, -8);
      ctx.rotate(frame * 0.21);
      ctx.translate(0, 8);
    },
    hands: pair(7.5, -12 + flap, -7.5, -12 - flap),
    feet: pair(3.5, flap * 0.5, -3.5, -flap * 0.5),
    face: "startled",
    sway: 0.6,
  };
}

function stunner(frame: number): Pose {
  const down = between(frame, [0, 1], [9, 1], [16, 0]);
  return {
    shift: [0, 4.2 * down - between(frame, [0, 0], [2, 2], [4, 0])],
    tilt: 1.35 * down,
    feet: pair(1.8 - 9 * down, -between(frame, [0, 4], [5, 0]), -1.6 - 6.5 * down, 0),
    hands: pair(5 + 3 * down, -5 + 4 * down, -4.6 + 5 * down, -4.6 + 3.6 * down),
    face: frame < 12 ? "dazed" : frame < 15 ? "blink" : "calm",
    holding: (ctx) => frame < 13 && drawStars(ctx, [2, -13], frame / 12),
  };
}

function splatter(frame: number): Pose {
  const age = frame < 10 ? frame / 8 : (frame - 10) / 7;
  return {
    shift: [0, 3],
    stretch: between(age, [0, 0.6], [0.25, 0.22], [1, 0.15]),
    feet: pair(7, 0, -8, 0),
    hands: pair(10, -1, -10, -1),
    face: "dazed",
    behind: (ctx, fill) => {
      for (const way of [-13, 13]) drawCrumbs(ctx, [0, -2], [way, 9], age, fill);
      ctx.globalAlpha = between(age, [0.5, 1], [1, 0.2]);
    },
  };
}

function burner(frame: number): Pose {
  const left = between(frame, [3, 1], [9, 0.15]);
  return {
    ...faller(frame + 3),
    tint: mix("#b5502e", "#2b2530", Math.min(1, frame / 4)),
    behind: (ctx) => {
      drawFlames(ctx, between(frame, [0, 0.9], [3, 1.45], [9, 0.3]), frame);
      ctx.scale(left, left);
    },
    holding: (ctx) => drawFlames(ctx, 0.6, frame + 1),
  };
}

function drowner(frame: number): Pose {
  const age = frame < 6 ? frame / 4 : (frame - 6) / 3;
  return {
    ...faller(frame + 3),
    behind: (ctx) => {
      for (const way of [-10, 10]) drawCrumbs(ctx, [0, 0], [way, 9], 0.2 + age * 0.8, "#bfe8ff");
      ctx.beginPath();
      ctx.rect(-20, -40, 40, 40);
      ctx.clip();
      ctx.translate(0, 3 + 13 * age);
    },
  };
}

function exiter(frame: number): Pose {
  const size = between(frame, [3, 1], [10, 0.15]);
  return {
    hands: pair(7, -15, -6.5, -15),
    feet: pair(3, -1, -3, -1),
    face: "glad",
    behind: (ctx) => {
      if (frame > 3) drawStars(ctx, [0, -11], frame / 9);
      ctx.translate(0, -between(frame, [0, 0], [3, 6], [10, 9]));
      ctx.scale(size, size);
    },
  };
}

/** The foot rises in the last three of every eight frames (CLI2), so the lix reaches up before that. */
function climber(frame: number): Pose {
  const step = (frame + 4) % 8;
  const reach = between(step, [0, 0], [4, 1], [7, 0]);
  const [high, low]: Spot[] = pair(2, -12 - 6.5 * reach, 1.8, -10.5 + 2 * reach);
  const leadsNear = (frame + 4) % 16 < 8;
  return {
    shift: [-3.6, -2 * reach],
    tilt: -0.1,
    stretch: 0.95 + 0.12 * reach,
    hands: leadsNear ? [low, high] : [high, low],
    feet: leadsNear ? pair(-0.6, -4 * reach, -1.4, 0) : pair(-0.6, 0, -1.4, -4 * reach),
    face: "keen",
    sway: 0.4 * (1 - reach),
  };
}

/** Its foot is still under the ledge's top, by 2 pixels for each frame to come (ASC1). */
function ascender(frame: number): Pose {
  const ledge = -2 * (5 - frame);
  return {
    shift: [between(frame, [0, -4], [5, 0]), 0],
    tilt: between(frame, [0, 0.1], [3, 0.55], [5, 0.1]),
    hands: pair(4.5, Math.min(-3, ledge - 1), 1.5, Math.min(-3, ledge - 1)),
    feet: pair(frame < 2 ? -2 : 1.5, frame < 2 ? -2 : ledge, between(frame, [0, -4], [5, -1.6]), 0),
    face: "keen",
  };
}

function floater(frame: number): Pose {
  const drift = frame < 9 ? 0 : Math.sin(((frame - 9) / 9) * TURN);
  const grip: Spot = [-4.6, -13];
  return {
    shift: [drift * 0.6, 0],
    tilt: -0.12 * drift,
    hands: [[6.5, -8 + drift], grip],
    feet: pair(1.5 + 2 * drift, 0, -1.8 + 2 * drift, 0.4),
    face: frame < 4 ? "startled" : "glad",
    behind: (ctx) => drawUmbrella(ctx, grip, 0.22 + 0.08 * drift, between(frame, [0, 0], [4, 1.1], [6, 1])),
  };
}

function jumper(frame: number): Pose {
  const flight = frame > 11 ? 0.35 + (frame % 2) * 0.1 : Math.min(1, frame / 10);
  return {
    tilt: frame > 11 ? 0.5 : 0.35 - 0.55 * flight,
    stretch: between(flight, [0, 1.15], [0.5, 0.95], [1, 1.05]),
    hands: pair(8, -15 + 3 * flight, -7, -6 - 7 * flight),
    feet: pair(
      between(flight, [0, -1], [0.4, 5], [1, 4]),
      between(flight, [0, 0], [0.4, -3], [1, 0]),
      -6 + 6 * flight,
      -2,
    ),
    face: "keen",
    sway: 0.8 - flight,
  };
}

function drawSpeedLines(ctx: Context2D, frame: number): void {
  for (const row of [0, 1]) line(ctx, `${PAPER}90`, 0.6, [-8 - ((frame + row) % 3), -3 - row * 3], [-13, -3 - row * 3]);
}

/** Seen only on the skill panel: in a match a ploder is gone within its tick. */
function ploder(rays: readonly [from: number, to: number], color: string): Pose {
  return {
    hands: pair(5.5, -12, -5, -12),
    face: "startled",
    behind: (ctx) => {
      oval(ctx, 0, -9, 10, 10, `${color}50`);
      for (let ray = 0; ray < 10; ray++) {
        placed(ctx, 0, -9, (ray * TURN) / 10, 1, () => {
          for (const side of [-1.6, 1.6]) line(ctx, color, 1, [rays[0], side], [rays[1], 0]);
        });
      }
    },
  };
}

/** For each activity, a pose for each of its frames (LN1). */
export const ANIMATIONS: Readonly<Record<Exclude<ActivityName, "nothing">, Animation>> = {
  walker: [11, (frame) => ({ ...stride((frame - 3) / 8, frame === 0 ? 1 : 3.2, 1.8), tilt: 0.06 })],
  runner: [7, (frame) => ({ ...stride(frame / 6, 5, 3), tilt: 0.35, behind: (ctx) => drawSpeedLines(ctx, frame) })],
  faller: [6, faller],
  tumbler: [15, tumbler],
  stunner: [18, stunner],
  lander: [2, (frame) => ({ stretch: 0.72 + 0.16 * frame, shift: [0, 1], hands: bothSides(7, -5), face: "blink" })],
  splatter: [18, splatter],
  burner: [10, burner],
  drowner: [10, drowner],
  exiter: [11, exiter],
  climber: [20, climber],
  ascender: [6, ascender],
  floater: [18, floater],
  jumper: [16, jumper],
  imploder: [1, () => ploder([12, 9], "#8fe3ff")],
  exploder: [1, () => ploder([9, 13], "#ff9330")],
  ...WORK,
};
