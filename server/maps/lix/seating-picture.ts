import type { LevelOutline } from "../../../shared/lix/compiled-level.js";
import type { BuiltLevel } from "../../../shared/lix/files/build-level.js";
import { overlap, type Point, wrapPoint } from "../../../shared/lix/files/geometry.js";
import { blankPicture, blend, type Picture, paint, rgba } from "../../../shared/lix/files/raster.js";
import type { Rectangle } from "../../../shared/lix/level.js";
import { seat } from "../../../shared/race/index.js";
import { drawPlate, fill } from "./lettering.js";
import { drawScene } from "./scene.js";

const BLACK = rgba(0, 0, 0);
const WHITE = rgba(255, 255, 255);
const GREY = rgba(96, 96, 96);
const DARK_RED = rgba(144, 24, 24);
const SHADE = rgba(0, 0, 0, 100);
/** These tell starting positions apart. Which color gets which position is drawn for each match. */
const POSITION_TINTS = [
  rgba(255, 214, 64),
  rgba(96, 208, 255),
  rgba(255, 128, 160),
  rgba(128, 232, 112),
  rgba(255, 160, 72),
  rgba(192, 160, 255),
  rgba(96, 240, 208),
  rgba(208, 192, 160),
];
/** Labels grow with the map, so that they can be read when all of it is on a screen. */
const MAP_PIXELS_PER_DOT = 400;
const LABEL_TRIES = 24;
const LABELS_AVOIDED_MAX = 256;

interface Marker extends Point {
  readonly name: string;
  /** None if seating drops it. */
  readonly positions: readonly number[];
}

/** The map with a label on each hatch and exit: `h0` or `e0`, then its starting positions as letters, or `off`. */
export function drawSeating(built: BuiltLevel, colorCount: number): Picture {
  const picture = drawScene(built);
  for (let index = 0; index < picture.pixels.length; index++)
    picture.pixels[index] = blend(SHADE, picture.pixels[index]);
  const scale = Math.max(2, Math.round(Math.sqrt(picture.pixels.length) / MAP_PIXELS_PER_DOT));

  const taken: Rectangle[] = [];
  const labels = listMarkers(built.level, colorCount).map((marker) => {
    const label = drawLabel(marker, scale);
    const place = findPlace(label, marker, taken.slice(-LABELS_AVOIDED_MAX), picture);
    taken.push(place);
    return { marker, label, place };
  });
  // Last to first, so that a hatch in play shows on top of a dropped one in the same spot.
  for (const { marker, place } of labels.toReversed()) drawPointer(picture, marker, place, scale);
  for (const { label, place } of labels) paint(picture, label, place);
  return picture;
}

function listMarkers(level: LevelOutline, colorCount: number): Marker[] {
  const { positions } = seat(level.hatches.length, level.goals.length, colorCount);
  const marker = (point: Point, list: "hatches" | "exits", index: number): Marker => {
    const { x, y } = wrapPoint(point, level);
    return {
      x: clamp(x, level.width - 1),
      y: clamp(y, level.height - 1),
      name: `${list[0]}${index}`,
      positions: positions.flatMap((share, position) => (share[list].includes(index) ? [position] : [])),
    };
  };
  return [
    ...level.hatches.map(({ spawnX: x, spawnY: y }, index) => marker({ x, y }, "hatches", index)),
    ...level.goals.map(({ trigger: { x, y, width, height } }, index) =>
      marker({ x: x + (width >> 1), y: y + (height >> 1) }, "exits", index),
    ),
  ];
}

function drawLabel({ name, positions }: Marker, scale: number): Picture {
  const tint = (position: number): number => POSITION_TINTS[position % POSITION_TINTS.length];
  const letters = positions.map((position) => drawPlate("ABCDEFGHI"[position], BLACK, tint(position), scale));
  const plates =
    positions.length > 0
      ? [drawPlate(name, BLACK, WHITE, scale), ...letters]
      : [drawPlate(name, WHITE, GREY, scale), drawPlate("off", WHITE, DARK_RED, scale)];
  const label = blankPicture(
    plates.reduce((sum, { width }) => sum + width, 2),
    plates[0].height + 2,
  );
  label.pixels.fill(BLACK);
  let x = 1;
  for (const plate of plates) {
    paint(label, plate, { x, y: 1 });
    x += plate.width;
  }
  return label;
}

/** Above the marker if that is free, and else ever further below and above. Authors often stack their exits. */
function findPlace(
  { width, height }: Picture,
  marker: Point,
  taken: readonly Rectangle[],
  picture: Picture,
): Rectangle {
  const flat = { width: picture.width, height: picture.height, torusX: false, torusY: false };
  const places = Array.from({ length: LABEL_TRIES }, (_, attempt) => {
    const gap = (height >> 1) + (attempt >> 1) * height;
    const y = attempt % 2 === 0 ? marker.y - gap - height : marker.y + gap;
    return { x: clamp(marker.x - (width >> 1), picture.width - width), y, width, height };
  }).filter(({ y }) => y >= 0 && y + height <= picture.height);
  return places.find((place) => !taken.some((other) => overlap(place, other, flat))) ?? places[0];
}

function drawPointer(picture: Picture, { x, y, positions }: Marker, label: Rectangle, scale: number): void {
  const color = positions.length > 0 ? WHITE : GREY;
  const dot = (radius: number): Rectangle => ({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
  fill(picture, dot(2 * scale), BLACK);
  fill(picture, dot(2 * scale - 1), color);
  fill(picture, { x: x - 1, y: Math.min(y, label.y), width: 2, height: Math.abs(y - label.y) }, color);
}

function clamp(value: number, max: number): number {
  return Math.max(0, Math.min(value, max));
}
