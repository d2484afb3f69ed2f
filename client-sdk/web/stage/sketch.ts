import { exitPositions, type Seating } from "../../sdk/index.js";
import { type Area, clamp, type Point, wrap } from "./camera.js";
import type { Lens } from "./lens.js";
import { drawLabel, GOLD, INK, setStroke } from "./paint.js";

interface Landmark {
  readonly at: Point;
  /** Such as `Exit A C`. */
  readonly text: string;
  readonly isExit: boolean;
}

/** A still picture of a map, for the lobby. */
export interface Sketch {
  readonly area: Area;
  draw(lens: Lens, colors: number): Landmark[];
}

const TAG_HEIGHT = 19;

/** The hatches and exits that a seating keeps, each with the letters of its starting positions. */
export function landmarksOf(seating: Seating, hatches: readonly Point[], exits: readonly Point[]): Landmark[] {
  const letters = (positions: number[]): string => positions.map((position) => "ABCDEFGHI"[position]).join("");
  const hatchPositions = (hatch: number): number[] =>
    seating.positions.flatMap((dealt, position) => (dealt.hatches.includes(hatch) ? [position] : []));
  return [
    ...hatches
      .slice(0, seating.hatchesKept)
      .map((at, hatch) => ({ at, isExit: false, text: `Start ${letters(hatchPositions(hatch))}` })),
    ...exits
      .slice(0, seating.exitsKept)
      .map((at, exit) => ({ at, isExit: true, text: `Exit ${letters(exitPositions(seating, exit))}` })),
  ];
}

/** A tag that stays inside the picture: above a start, and below an exit, so that neighbors do not cover each other. */
export function drawLandmark({ pen, area, scale, pixelRatio }: Lens, { at, text, isExit }: Landmark): void {
  const zoom = scale / pixelRatio;
  const x = (area.torusX ? wrap(at.x, area.width) : at.x) * zoom;
  const y = (area.torusY ? wrap(at.y, area.height) : at.y) * zoom;
  const color = isExit ? "#6fe08a" : GOLD;
  const width = 10 + text.length * 6.6;
  const middleX = clamp(x, width / 2 + 1, area.width * zoom - width / 2 - 1);
  const middleY = clamp(y + (isExit ? 16 : -20), TAG_HEIGHT / 2 + 1, area.height * zoom - TAG_HEIGHT / 2 - 1);
  pen.save();
  pen.scale(pixelRatio, pixelRatio);
  pen.beginPath();
  pen.moveTo(middleX - 5, middleY);
  pen.lineTo(x, y);
  pen.lineTo(middleX + 5, middleY);
  pen.fillStyle = color;
  pen.fill();
  pen.beginPath();
  pen.roundRect(middleX - width / 2, middleY - TAG_HEIGHT / 2, width, TAG_HEIGHT, 5);
  pen.fillStyle = INK;
  pen.fill();
  setStroke(pen, color, 1.5);
  pen.stroke();
  drawLabel(pen, text, middleX, middleY + 0.5, 11, color);
  pen.restore();
}
