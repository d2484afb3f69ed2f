import { exitPositions, type Seating } from "../../sdk/index.js";
import { type Area, clamp, type Point, type Size } from "./camera.js";
import { drawLabel, GOLD, INK, setStroke } from "./paint.js";
import type { Context2D, Viewport } from "./viewport.js";

interface Landmark {
  readonly at: Point;
  /** The starting positions that it belongs to. */
  readonly positions: readonly number[];
  readonly isExit: boolean;
}

/** A still picture of a map, for the lobby. */
export interface Sketch {
  readonly area: Area;
  draw(viewport: Viewport, colors: number): Landmark[];
}

interface Tag extends Landmark, Size {
  readonly text: string;
  readonly middle: Point;
}

const TAG_HEIGHT = 19;
const SAME_SPOT_PIXELS = 6;
/** Rows away from its landmark at which a tag is tried, in this order. */
const TAG_ROWS = [1, 2, -1, 3, -2, 4, -3];

/** The hatches and exits that a seating keeps. */
export function landmarksOf(seating: Seating, hatches: readonly Point[], exits: readonly Point[]): Landmark[] {
  const hatchPositions = (hatch: number): number[] =>
    seating.positions.flatMap((dealt, position) => (dealt.hatches.includes(hatch) ? [position] : []));
  return [
    ...hatches
      .slice(0, seating.hatchesKept)
      .map((at, hatch) => ({ at, isExit: false, positions: hatchPositions(hatch) })),
    ...exits
      .slice(0, seating.exitsKept)
      .map((at, exit) => ({ at, isExit: true, positions: exitPositions(seating, exit) })),
  ];
}

/** Tags for landmarks in CSS pixels. Those on one spot share a tag, and where words would collide, letters must do. */
export function layOutTags(landmarks: readonly Landmark[], room: Size): Tag[] {
  const spots: Landmark[] = [];
  for (const { at, isExit, positions } of landmarks) {
    const index = spots.findIndex(
      (spot) => spot.isExit === isExit && Math.hypot(spot.at.x - at.x, spot.at.y - at.y) < SAME_SPOT_PIXELS,
    );
    if (index < 0) spots.push({ at, isExit, positions });
    else spots[index] = { ...spots[index], positions: [...new Set([...spots[index].positions, ...positions])] };
  }
  const worded = spots.map((spot) => tagOf(spot, true, 1, room));
  if (!worded.some((tag, index) => collides(tag, worded.slice(0, index)))) return worded;
  const tags: Tag[] = [];
  for (const spot of spots) {
    const choices = TAG_ROWS.map((row) => tagOf(spot, false, row, room));
    tags.push(choices.find((tag) => !collides(tag, tags)) ?? choices[0]);
  }
  return tags;
}

/** A start's first row is above it, and an exit's below. */
function tagOf(spot: Landmark, hasWord: boolean, row: number, room: Size): Tag {
  const letters = spot.positions
    .map((position) => "ABCDEFGHI"[position])
    .sort()
    .join("");
  const text = hasWord ? `${spot.isExit ? "Exit" : "Start"} ${letters}` : letters;
  const width = 10 + text.length * 6.6;
  const middle = {
    x: clamp(spot.at.x, width / 2 + 1, room.width - width / 2 - 1),
    y: clamp(
      spot.at.y + (spot.isExit ? row : -row) * (TAG_HEIGHT + 1),
      TAG_HEIGHT / 2 + 1,
      room.height - TAG_HEIGHT / 2 - 1,
    ),
  };
  return { ...spot, text, middle, width, height: TAG_HEIGHT };
}

function collides({ middle, width }: Tag, others: readonly Tag[]): boolean {
  return others.some(
    (other) =>
      Math.abs(other.middle.x - middle.x) < (other.width + width) / 2 &&
      Math.abs(other.middle.y - middle.y) < TAG_HEIGHT,
  );
}

export function drawTags(ctx: Context2D, tags: readonly Tag[]): void {
  const colorOf = ({ isExit }: Tag): string => (isExit ? "#6fe08a" : GOLD);
  for (const tag of tags) {
    ctx.beginPath();
    ctx.moveTo(tag.middle.x - 4, tag.middle.y);
    ctx.lineTo(tag.at.x, tag.at.y);
    ctx.lineTo(tag.middle.x + 4, tag.middle.y);
    ctx.fillStyle = colorOf(tag);
    ctx.fill();
  }
  for (const tag of tags) {
    const { middle, width, height, text } = tag;
    ctx.beginPath();
    // Without their words, exits still differ from starts by their round ends.
    ctx.roundRect(middle.x - width / 2, middle.y - height / 2, width, height, tag.isExit ? height / 2 : 2);
    ctx.fillStyle = INK;
    ctx.fill();
    setStroke(ctx, colorOf(tag), 1.5);
    ctx.stroke();
    drawLabel(ctx, text, middle.x, middle.y + 0.5, 11, colorOf(tag));
  }
}
