import {
  AIR,
  type Color,
  FUSE_TICKS,
  type GadgetContent,
  type LixState,
  SAFE_FALL_PIXELS,
  type TerrainView,
  TICKS_PER_SECOND,
} from "../../../sdk/index.js";
import type { Point } from "../camera.js";
import {
  drawBadge,
  drawBrackets,
  drawLabel,
  GOLD,
  INK,
  line,
  oval,
  PAPER,
  placed,
  shape,
  stillPicture,
} from "../paint.js";
import type { Context2D, Viewport } from "../viewport.js";
import type { Aim } from "./aim.js";
import { doorOf } from "./gadgets.js";

// What is drawn over the map to tell the player something.

const BADGE_PIXELS = 10;
const SNAP_PIXELS = 14;
const FUSE_SIGN = { size: 16, resolution: 4, cells: (2 * FUSE_TICKS) / TICKS_PER_SECOND };
const FUSE_CELL_PIXELS = FUSE_SIGN.size * FUSE_SIGN.resolution;
const GOOD = "#6fe08a";
const BAD = "#ff7a7a";

/** The colors that own a hatch or an exit, in rows of up to four. */
export function drawOwners(viewport: Viewport, gadget: GadgetContent, colors: readonly Color[]): void {
  const door = doorOf(gadget);
  const y = gadget.kind === "hatch" ? door.y - 24 : Math.max(gadget.y - 4, door.y - 54);
  const top = viewport.area.torusY ? y : Math.max(y, colors.length > 4 ? 20 : 7);
  viewport.around({ x: door.x, y: top }, 30, (ctx) => {
    for (const [index, color] of colors.entries()) {
      const row = Math.floor(index / 4);
      const inRow = Math.min(4, colors.length - row * 4);
      drawBadge(ctx, color, ((index % 4) - (inRow - 1) / 2) * (BADGE_PIXELS + 1.5), -row * 13, BADGE_PIXELS);
    }
  });
}

/** A grate that drops over an exit's door. `lowered` goes from 0 to 1. */
export function drawGrate(viewport: Viewport, exit: GadgetContent, lowered: number): void {
  viewport.around(doorOf(exit), 40, (ctx) => {
    const bottom = -30 + 30 * lowered;
    ctx.fillStyle = `${INK}b0`;
    ctx.fillRect(-13, -30, 26, bottom + 30);
    for (const [color, width] of [[INK, 3] as const, ["#b9c0d0", 1.6] as const]) {
      for (let x = -12; x <= 12; x += 6) line(ctx, color, width, [x, -30], [x, bottom]);
      for (let y = bottom - 5; y > -30; y -= 20) line(ctx, color, width, [-14, y], [14, y]);
    }
    if (lowered < 1) return;
    oval(ctx, 0, -15, 6.5, 6.5, "#e23a3a", INK);
    line(ctx, PAPER, 2.4, [-3.4, -15], [3.4, -15]);
  });
}

/** Bombs with the seconds left on them. They are pictures, since a nuke lights hundreds. */
export class FuseSigns {
  private readonly strip = stillPicture(FUSE_SIGN.cells * FUSE_CELL_PIXELS, FUSE_CELL_PIXELS, drawFuseStrip);

  draw(viewport: Viewport, lix: LixState): void {
    const { size, resolution } = FUSE_SIGN;
    const seconds = Math.ceil((FUSE_TICKS + 1 - lix.fuse) / TICKS_PER_SECOND);
    const cell = (seconds - 1) * 2 + ((lix.fuse >> 1) & 1);
    const at = { x: lix.x + 1 - size / 2, y: lix.y - (lix.activity === "floater" ? 41 : 33) };
    viewport.picture(this.strip, { x: cell * FUSE_CELL_PIXELS, y: 0 }, { width: size, height: size }, at, resolution);
  }
}

function drawFuseStrip(ctx: Context2D): void {
  const { size, resolution, cells } = FUSE_SIGN;
  for (let cell = 0; cell < cells; cell++) {
    const [seconds, flickers] = [1 + (cell >> 1), cell % 2 === 1];
    placed(ctx, (cell + 0.5) * size * resolution, 10 * resolution, 0, resolution, () => {
      line(ctx, PAPER, 1, [2, -4], [3.6, -6.4]);
      oval(ctx, 0, 0, 4.8, 4.8, seconds === 1 && flickers ? "#e23a3a" : "#2c2640", PAPER);
      placed(ctx, 4, -7, flickers ? 0.8 : 0, 1, () => shape(ctx, "M0-3L.8-.8L3 0L.8 .8L0 3L-.8 .8L-3 0L-.8-.8Z", GOLD));
      drawLabel(ctx, `${seconds}`, 0, 0.5, 7.5);
    });
  }
}

export function describeLix({ activity, bricksLeft, queued, canRun, canClimb, canFloat }: LixState): string {
  const job = activity === "shrugger2" ? "shrugger" : activity;
  const bricks = job === "builder" || job === "platformer" ? ` ${bricksLeft}${queued > 0 ? ` +${queued}` : ""}` : "";
  const abilities = [canRun && "runs", canClimb && "climbs", canFloat && "floats"].filter(Boolean);
  return [job + bricks, ...abilities].join(" · ");
}

/** Frames the lix that a click would go to, with an arrow for the way that it faces. */
export function drawAim(viewport: Viewport, { lix, assignment }: Aim, hasCaption: boolean): void {
  const color = assignment ? GOLD : "#b5aacf";
  const zoom = viewport.scale / viewport.pixelRatio;
  viewport.sign({ x: lix.x + 1, y: lix.y - 7 }, 200, (ctx) => {
    const [across, down] = [8 * zoom + 2, 11.5 * zoom + 2];
    drawBrackets(ctx, across, down, color, 2);
    if (hasCaption) drawLabel(ctx, describeLix(lix), 0, down + 13, 12, assignment ? PAPER : color);
    if (lix.facing === "left") ctx.scale(-1, 1);
    placed(ctx, across + 4, 0, 0, 1, () => shape(ctx, "M0-6L8 0L0 6Z", color, INK, 1.5));
  });
}

/** Shows how far a lix can fall from the floor nearest to the pointer. */
export function drawRuler(viewport: Viewport, terrain: TerrainView, pointer: Point): void {
  const [x, y] = [Math.floor(pointer.x), Math.floor(pointer.y)];
  const rows = Array.from({ length: 2 * SNAP_PIXELS }, (_, step) => y + (step % 2 === 0 ? step / 2 : -(step + 1) / 2));
  const top = rows.find((row) => terrain.at(x, row) !== AIR && terrain.at(x, row - 1) === AIR) ?? y;
  const depth = (SAFE_FALL_PIXELS * viewport.scale) / viewport.pixelRatio;
  viewport.sign({ x, y: top }, depth + 120, (ctx) => {
    drawBand(ctx, 0, depth, GOOD);
    drawBand(ctx, depth, 24, BAD);
    for (const [color, width] of [[INK, 4] as const, [PAPER, 2] as const]) {
      for (const level of [0, depth]) line(ctx, color, width, [-90, level], [90, level]);
    }
    drawLabel(ctx, "safe down to here", 0, depth - 11, 12, GOOD);
    drawLabel(ctx, "splat", 0, depth + 13, 12, BAD);
  });
}

function drawBand(ctx: Context2D, top: number, height: number, color: string): void {
  ctx.fillStyle = `${color}38`;
  ctx.fillRect(-90, top, 180, height);
}
