import type { Color } from "../../../sdk/index.js";
import { drawFigure } from "../lix/figure.js";
import { ANIMATIONS } from "../lix/poses.js";
import { GOLD, INK, oval, PAPER, placed, shape } from "../paint.js";
import type { Context2D } from "../viewport.js";

// Each faces right, stands on the origin and is about 20 high.

/** A member wears the first hat that its name suggests, and otherwise one by its number. */
const HATS: readonly (readonly [names: RegExp, outline: string, fill: string])[] = [
  [/copy|ranger|lookout|archer/i, "M-6 1Q-3-6 2-4L7 1Q0-.4-6 1ZM-2-3Q-6-8-8-7Q-6-3-3-2Z", "#4d9a4a"],
  [
    /knight|guard|fighter|warrior/i,
    "M-5 3Q-6-4.5 0-4.5Q5-4.5 5 .6L-2 .4L-2.4 4ZM-1-4.4Q-3-9-7-6Q-4-6-3-3.6Z",
    "#c3ccdd",
  ],
  [/witch|wizard|mage/i, "M-7.5 1.4L-3.6-.8L-3-6L-5.5-9Q2-9 3.6-1L7.5 1Q0 .2-7.5 1.4Z", "#6a48b8"],
  [/thief|rogue|bosun/i, "M-4.6 2Q-5-3.6 0-3.4Q4-3.2 4.6 .4Q-1 0-4.6 2L-8 5L-8.4 1.6Z", "#6f86b0"],
  [/captain|admiral/i, "M-7.5 1Q-5-1-3.5-4Q0-6.5 3.5-4Q5-1 7.5 .6Q0-.4-7.5 1Z", "#4a68c0"],
  [/cook|baker/i, "M-3.6 .8V-3Q-7-5-4-7.4Q-2-8 0-7Q2-9 4.4-7Q6-4.6 3.4-3V.4Z", PAPER],
  [/porter|squire/i, "M-7.5 1.4L-3.8-.6Q-3-4.4 0-4.4Q3-4.4 3.8-.8L7.5 .8Q0 .2-7.5 1.4Z", "#d9b25b"],
];

/** `stride` counts the frames of its walk, and is absent while it stands. */
export function drawMember(ctx: Context2D, color: Color, name: string, number: number, stride?: number): void {
  const [, outline, fill] = HATS.find(([names]) => names.test(name)) ?? HATS[number % HATS.length];
  const pose = stride === undefined ? {} : ANIMATIONS.walker[1](3 + (stride % 8));
  drawFigure(ctx, pose, { color });
  placed(ctx, 0.2, -14.6 + (pose.shift?.[1] ?? 0), 0, 1, () => shape(ctx, outline, fill, INK));
}

function drawRat(ctx: Context2D): void {
  shape(ctx, "M-6-3Q-11-2-10-8", undefined, "#e8a0a8", 1.1);
  shape(ctx, "M-7 0Q-8-9 0-8.5Q4-8 9.5-2.5Q6 0-7 0Z", "#7d7285", INK);
  oval(ctx, 1.5, -9, 2, 2.2, "#e8a0a8", INK);
  oval(ctx, 4.6, -4.8, 0.9, 0.9, "#ff4040");
  oval(ctx, 9.4, -2.6, 0.9, 0.9, INK);
}

function drawSkeleton(ctx: Context2D): void {
  const bones = "M0-11V-4L-2.4 0M0-4L2.4 0M-3-9H3M-2.4-6.6H2.4M3-9L6.5-6";
  shape(ctx, bones, undefined, INK, 2.8);
  shape(ctx, bones, undefined, PAPER, 1.4);
  shape(ctx, "M6-5L7-16L8.4-17.6L9-15.6L7.6-5Z", "#c3ccdd", INK, 0.6);
  shape(ctx, "M-2.6-10.4V-12Q-5-13-4.6-16Q-4-19.6 .4-19.6Q5-19.4 5-15.4Q5-13 3.2-12V-10.4Z", PAPER, INK);
  for (const x of [-0.8, 2.8]) oval(ctx, x, -15.2, 1.2, 1.4, "#a3182a");
}

function drawBrute(ctx: Context2D, hide: string): void {
  shape(ctx, "M6-5L8-15Q10.5-18 12-14.5L7.6-4.4Z", "#8a5a30", INK);
  shape(ctx, "M-4-14L-6-19.5L-1.6-16ZM4-14L6-19.5L1.6-16Z", PAPER, INK, 0.6);
  shape(ctx, "M-5 0L-6.6-6Q-7-16.5 0-16.5Q7-16.5 6.6-6L5 0H1.6L0-2L-1.6 0Z", hide, INK, 0.8);
  shape(ctx, "M-3.4-13L.2-11.2Q-3-9-3.4-13ZM5.2-13L1.8-11.2Q5-9 5.2-13Z", GOLD, INK, 0.5);
  shape(ctx, "M-2.6-7.6H4.4Q4-4.6 .9-4.6Q-2.2-4.6-2.6-7.6Z", INK);
  shape(ctx, "M-1.8-7.6L-1-5.8L-.2-7.6ZM2-7.6L2.8-5.8L3.6-7.6Z", PAPER);
}

function drawPerson(ctx: Context2D, isOutlaw: boolean): void {
  if (isOutlaw) shape(ctx, "M5-5Q6-12 10-15Q10.4-9 6.6-4.4Z", "#c3ccdd", INK, 0.6);
  shape(ctx, "M-5 0Q-5-10 0-10Q5-10 5 0Z", isOutlaw ? "#4a3550" : "#4f8fa8", INK);
  shape(ctx, "M-4.4-3.6H4.4", undefined, isOutlaw ? "#c9303e" : "#ead9b5", 1.3);
  oval(ctx, 0.3, -13, 4.2, 4, "#f0c49b", INK);
  shape(
    ctx,
    "M-4.2-13Q-4.6-18 .3-17.8Q4-17.8 4.6-14.6Q-1-15.4-4.2-13L-7-11V-14.4Z",
    isOutlaw ? "#c9303e" : "#7a4a26",
    INK,
    0.6,
  );
  for (const x of [0.6, 3]) oval(ctx, x, -12.8, 0.6, 0.8, INK);
  shape(
    ctx,
    isOutlaw ? "M-.6-14.2L1.4-13.5M2.4-13.5L4-14.2M.6-10.4H2.8" : "M.6-10.9Q1.8-10 2.8-10.9",
    undefined,
    INK,
    0.6,
  );
}

/** A world names its NPCs and says nothing of their looks, so the name decides. */
export function drawNpc(ctx: Context2D, name: string, isHostile: boolean): void {
  if (/\b(rats?|mouse|mice)\b/i.test(name)) drawRat(ctx);
  else if (/skeleton|undead|\bbones?\b/i.test(name)) drawSkeleton(ctx);
  else if (!isHostile || /pirate|bandit|robber|thie[fv]|guard|raider/i.test(name)) drawPerson(ctx, isHostile);
  else drawBrute(ctx, /troll|orc|goblin|ogre/i.test(name) ? "#6b8f4a" : "#a8434f");
}
