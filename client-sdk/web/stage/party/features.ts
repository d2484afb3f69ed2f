import type { Color, Direction } from "../../../sdk/index.js";
import type { Point } from "../camera.js";
import { drawBadge, GOLD, INK, line, oval, PAPER, placed, setStroke, shape, TURN } from "../paint.js";
import type { Context2D } from "../viewport.js";
import { TILE } from "./tile-art.js";

// What stands on a tile and is no creature. Each is drawn around the tile's middle.

const WOOD = "#b9803f";
/** Any other vehicle is drawn as a ship. */
const CARTS = /cart|wagon|carriage|coach|chariot|sled/i;
const RAFTS = /\braft/i;

export function middleOf({ x, y }: Point): Point {
  return { x: (x + 0.5) * TILE, y: (y + 0.5) * TILE };
}

export function drawTown(ctx: Context2D): void {
  oval(ctx, 0, 10, 16, 5.5, "#14101f50");
  shape(ctx, "M-4 8V-11H5V8Z", "#d9d2c4", INK, 0.9);
  shape(ctx, "M-6-11L.5-21L7-11Z", "#4f6fb5", INK, 0.9);
  shape(ctx, "M-.5-8H1.5V-4H-.5Z", INK);
  for (const [x, roof] of [[-8, "#c9573d"] as const, [8, "#d98a3d"] as const]) {
    placed(ctx, x, 12, 0, 1, () => {
      shape(ctx, "M-6 0V-9H6V0Z", "#f3e4c0", INK, 0.9);
      shape(ctx, "M-8-8L0-16L8-8Z", roof, INK, 0.9);
      shape(ctx, "M-1.8 0V-4Q0-6.4 1.8-4V0Z", "#6b4429");
    });
  }
}

/** One that fires when it is stepped on is a whirl. One that must be entered is a stair. */
export function drawPortal(ctx: Context2D, isAuto: boolean, tick: number): void {
  if (!isAuto) {
    shape(ctx, "M-13 13V-4Q-13-15 0-15Q13-15 13-4V13Z", "#b7b0c4", INK, 1);
    shape(ctx, "M-9 13V-3Q-9-11 0-11Q9-11 9-3V13Z", "#1d1433", INK, 0.8);
    for (const [step, color] of ["#c9a6ff", "#9468e0", "#603fa8", "#3b2770"].entries()) {
      line(ctx, color, 2.6, [-7 + step, 10.5 - step * 4], [7 - step, 10.5 - step * 4]);
    }
    return;
  }
  oval(ctx, 0, 0, 15, 15, "#bd6bff55");
  oval(ctx, 0, 0, 12, 12, "#2a1650", "#d9b3ff");
  for (let arm = 0; arm < 3; arm++) {
    placed(ctx, 0, 0, tick * 0.22 + (arm * TURN) / 3, 1, () =>
      shape(ctx, "M0 0Q8-3 7 4Q6 9-1 10.5Q12 10 10.5 1Q8-7 0 0Z", arm === 0 ? "#8fe3ff" : "#c58bff"),
    );
  }
  oval(ctx, 0, 0, 1.8, 1.8, PAPER);
}

/** A checkered gate under the colors that own it. */
export function drawExit(ctx: Context2D, colors: readonly Color[], isOpen: boolean, tick: number): void {
  if (isOpen) oval(ctx, 0, 3, 16 + Math.sin(tick / 3), 13 + Math.sin(tick / 3), `${GOLD}70`);
  for (let square = 0; square < 18; square++) {
    const [column, row] = [square % 6, Math.floor(square / 6)];
    ctx.fillStyle = (column + row) % 2 === 0 ? PAPER : INK;
    ctx.fillRect(column * 4 - 12, row * 4 + 1, 4, 4);
  }
  for (const [color, width] of [[INK, 4.6] as const, [isOpen ? GOLD : "#8a8296", 2.8] as const]) {
    shape(ctx, "M-13 13V-8Q0-20 13-8V13", undefined, color, width);
    if (!isOpen) shape(ctx, "M-6.5-12V13M0-14V13M6.5-12V13M-13 1H13", undefined, color, width - 1.4);
  }
  for (const [index, color] of colors.entries()) {
    const row = Math.floor(index / 4);
    const inRow = Math.min(4, colors.length - row * 4);
    drawBadge(ctx, color, ((index % 4) - (inRow - 1) / 2) * 11, -17 - row * 12, 10);
  }
}

const ANGLES: Readonly<Record<Direction, number>> = { east: 0, south: TURN / 4, west: TURN / 2, north: -TURN / 4 };

/** Seen from above, so that it shows which way it faces. */
export function drawVehicle(ctx: Context2D, name: string, facing: Direction, sail = PAPER): void {
  placed(ctx, 0, 3, ANGLES[facing], 1, () => {
    if (CARTS.test(name)) {
      shape(ctx, "M-9-10H0V10H-9Z", "#4a3526", INK);
      shape(ctx, "M6-4H15M6 4H15", undefined, WOOD, 1.6);
      shape(ctx, "M-13-7.5H7V7.5H-13Z", WOOD, INK, 1);
    } else if (RAFTS.test(name)) {
      for (const y of [-7.5, -2.5, 2.5, 7.5]) {
        line(ctx, INK, 6, [-11, y], [13 - Math.abs(y) / 2, y]);
        line(ctx, WOOD, 4.4, [-11, y], [13 - Math.abs(y) / 2, y]);
      }
      shape(ctx, "M-7-10V10M6-10V10", undefined, "#ead9b5", 1);
    } else {
      shape(ctx, "M-14-6.5Q4-12 16 0Q4 12-14 6.5Z", "#7a4a26", INK, 1);
      shape(ctx, "M-12-4.8Q3-9 12.4 0Q3 9-12 4.8Z", "#dcae6c");
    }
  });
  if (CARTS.test(name) || RAFTS.test(name)) return;
  ctx.save();
  if (facing === "west") ctx.scale(-1, 1);
  line(ctx, INK, 1.6, [3, 3], [3, -19]);
  shape(ctx, "M3.6-18Q16-11 14-2Q8-4 3.6-2Z", sail, INK, 0.9);
  ctx.restore();
}

export function drawHitPoints(ctx: Context2D, share: number, color: string): void {
  ctx.beginPath();
  ctx.roundRect(-11, 13, 22, 3, 1.5);
  setStroke(ctx, INK, 1.6);
  ctx.stroke();
  ctx.fillStyle = "#4b3f72";
  ctx.fill();
  ctx.fillStyle = color;
  ctx.fillRect(-11, 13, 22 * share, 3);
}
