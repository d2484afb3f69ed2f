import type { Color } from "../../../sdk/index.js";
import { COLOR_LOOKS, MARK_SIZE } from "../../theme.js";
import { darker, INK, lighter, line, oval, PAPER, placed, rimOf, shape } from "../paint.js";
import type { Context2D } from "../viewport.js";

// A lix is a bean with a sprout on its head. It faces right, and counts in map pixels from the ground under its foot.

export type Spot = readonly [x: number, y: number];
type Face = "calm" | "blink" | "keen" | "startled" | "dazed" | "glad";

export interface Pose {
  /** How far the body is from where it stands at rest. */
  readonly shift?: Spot;
  /** Of the body about its middle, clockwise. */
  readonly tilt?: number;
  /** The body's height, as a share of its height at rest. It gets wider as it gets flatter. */
  readonly stretch?: number;
  /** The far one, then the near one. */
  readonly feet?: readonly [Spot, Spot];
  readonly hands?: readonly [Spot, Spot];
  readonly face?: Face;
  /** How far the sprout is blown back. */
  readonly sway?: number;
  /** Takes the place of the body's color. */
  readonly tint?: string;
  /** Runs first, and may also move or cut off all that follows. */
  behind?(ctx: Context2D, fill: string): void;
  /** Between the body and the near hand. */
  holding?(ctx: Context2D, fill: string): void;
}

export interface Dress {
  readonly color: Color;
  readonly canRun?: boolean;
  readonly canClimb?: boolean;
  readonly canFloat?: boolean;
}

interface Skin {
  readonly fill: string;
  readonly shade: string;
  readonly rim: string;
}

const BODY_MIDDLE_Y = -9;
const BODY = "M0-6.6C3.6-6.6 4.9-3 4.9 1C4.9 4.6 2.8 6 0 6C-2.8 6-4.7 4.6-4.7 1C-4.7-3-3.4-6.6 0-6.6Z";
const BODY_SHADE = "M-4.5-1.5C-5.2 4-3 6 0 6C1.6 6 2.8 5.6 3.6 4.7C-1 5.6-3.6 3.4-4.5-1.5Z";
const STANDING_FEET: readonly [Spot, Spot] = [
  [1.8, 0],
  [-1.6, 0],
];
const HANGING_HANDS: readonly [Spot, Spot] = [
  [5, -5],
  [-4.6, -4.6],
];

export function drawFigure(ctx: Context2D, pose: Pose, dress: Dress): void {
  const { shift = [0, 0], tilt = 0, stretch = 1, feet = STANDING_FEET, hands = HANGING_HANDS } = pose;
  const fill = pose.tint ?? COLOR_LOOKS[dress.color].fill;
  const skin = { fill, shade: darker(fill, 0.28), rim: rimOf(dress.color) };
  const [middleX, middleY] = [shift[0], shift[1] + BODY_MIDDLE_Y + 6 * (1 - stretch)];
  const joint = (x: number, y: number): Spot => [
    middleX + x * Math.cos(tilt) - y * stretch * Math.sin(tilt),
    middleY + x * Math.sin(tilt) + y * stretch * Math.cos(tilt),
  ];
  ctx.save();
  pose.behind?.(ctx, fill);
  drawArm(ctx, joint(2, 1), hands[0], skin.shade, skin.rim);
  drawLeg(ctx, joint(1.4, 4.6), feet[0], skin, dress);
  drawLeg(ctx, joint(-1.4, 4.6), feet[1], skin, dress);
  placed(ctx, middleX, middleY, tilt, 1, () => {
    ctx.scale(1 + (1 - stretch) * 0.8, stretch);
    drawBody(ctx, pose, dress, skin);
  });
  pose.holding?.(ctx, fill);
  // An arm that reaches forward begins in front, so as to hide neither the face nor the mark.
  drawArm(ctx, joint(hands[1][0] > middleX + 2 ? 3.9 : -3.4, 0.8), hands[1], lighter(fill, 0.15), skin.rim);
  ctx.restore();
}

function drawArm(ctx: Context2D, shoulder: Spot, hand: Spot, fill: string, rim: string): void {
  line(ctx, rim, 2.1, shoulder, hand);
  oval(ctx, hand[0], hand[1], 1.05, 1.05, fill, rim);
  line(ctx, fill, 1.1, shoulder, hand);
}

function drawLeg(ctx: Context2D, hip: Spot, [x, y]: Spot, { shade, rim }: Skin, { canRun }: Dress): void {
  line(ctx, rim, 2.2, hip, [x, y - 1]);
  line(ctx, shade, 1.2, hip, [x, y - 1]);
  oval(ctx, x + 0.7, y - 1.1, canRun ? 2.2 : 1.7, canRun ? 1.1 : 0.85, canRun ? PAPER : shade, rim);
}

function drawBody(ctx: Context2D, { face = "calm", sway = 0 }: Pose, dress: Dress, { fill, shade, rim }: Skin): void {
  if (dress.canFloat) drawPack(ctx);
  if (dress.canRun) placed(ctx, -3.6, -0.6, -sway * 0.5, 1, () => shape(ctx, SCARF_TAILS, "#7ff0ff", INK, 0.6));
  placed(ctx, -0.3, dress.canClimb ? -7.2 : -6.3, -0.25 - sway, 1, () => {
    shape(
      ctx,
      "M0 0C-.4-1.4-2.4-1-4.2-2.6C-2.4-4.6 .8-3.6 0 0ZM0 0C-.2-2.2 1.2-3.2 2.6-3C2.6-1.4 1.4-.6 0 0Z",
      lighter(fill, 0.35),
      rim,
      0.6,
    );
  });
  shape(ctx, BODY, fill);
  shape(ctx, BODY_SHADE, shade);
  shape(ctx, BODY, undefined, rim, 0.8);
  // In its own dark ink, a mark would look like a mouth.
  placed(ctx, -1.7, 0.2, 0, 5 / MARK_SIZE, () =>
    shape(ctx, COLOR_LOOKS[dress.color].mark, PAPER, darker(fill, 0.7), 1.3),
  );
  if (dress.canRun) shape(ctx, "M-4.7-1.6Q0 .2 4.8-.9L4.9 .3Q0 1.5-4.8-.1Z", "#7ff0ff", INK, 0.45);
  if (dress.canClimb) shape(ctx, "M-4.6-3.4C-4.6-9.4 4-9.6 4.3-5.6L6-5.3L5.8-4.7Q0-5.2-4.6-3.4Z", "#f4f1ea", INK, 0.65);
  if (dress.canClimb) shape(ctx, "M-1.2-7.7Q-2.2-6.2-2-4.6", undefined, "#ff6a2b", 1.3);
  drawFace(ctx, face);
}

const SCARF_TAILS = "M0-1L-3-2.6L-6.6-1.8L-4.4-.6L-6.2 1.2L-2.6 1.2L0 .6Z";

/** A floater carries its umbrella rolled up on its back. */
function drawPack(ctx: Context2D): void {
  placed(ctx, -5.3, 0, -0.22, 1, () => {
    shape(ctx, "M0-4V-7.4Q0-8.8-1.5-8.2", undefined, INK, 1.7);
    shape(ctx, "M0-4V-7.4Q0-8.8-1.5-8.2", undefined, PAPER, 0.8);
    shape(ctx, "M-2-4.6H2L1.2 2L0 6L-1.2 2Z", "#ff8fd0", INK, 0.6);
    shape(ctx, "M-1.5-2.2L1.5-3M-1.1 .8L1.1 0", undefined, PAPER, 0.9);
  });
}

const SHUT_EYES: Partial<Record<Face, string>> = {
  blink: "M-.4-2.7Q.8-1.9 2-2.7M3-2.7Q3.8-2 4.6-2.7",
  glad: "M-.4-2.2Q.8-4.2 2-2.2M2.9-2.2Q3.8-4 4.6-2.2",
  dazed: "M-.2-4L1.8-2M1.8-4L-.2-2M2.9-3.9L4.5-2.1M4.5-3.9L2.9-2.1",
};

function drawFace(ctx: Context2D, face: Face): void {
  const height = face === "startled" ? 2.2 : 1.85;
  oval(ctx, 3.8, -2.9, 1.25, height - 0.15, PAPER, INK);
  oval(ctx, 0.9, -2.9, 1.6, height, PAPER, INK);
  const shut = SHUT_EYES[face];
  if (shut) {
    shape(ctx, shut, undefined, INK, 0.7);
    return;
  }
  const pupil = face === "startled" ? 0.55 : 0.9;
  oval(ctx, 1.55, -2.8, pupil * 0.95, pupil * 1.2, INK);
  oval(ctx, 4.3, -2.8, pupil * 0.75, pupil * 1.15, INK);
  if (face === "keen") shape(ctx, "M-.8-5L2.2-3.9M3.1-3.9L5-4.8", undefined, INK, 1);
}
