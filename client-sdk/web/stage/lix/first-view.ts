import type { LevelOutline } from "../../../sdk/index.js";
import { type Area, type Camera, clamp, type Point, shortestWay } from "../camera.js";

/** Below this, lix are too small to tell their jobs. */
const READABLE_ZOOM = 1.5;
const FIRST_ZOOM_MAX = 4;
/** A map that is cut off by no more than this is as good as whole. */
const CROP_MAX = 1.12;
/** The map pixels that should be in sight of a map that does not fit. */
const SIGHT = { width: 360, height: 400 };
const HATCH_MARGIN_CSS_PIXELS = 80;

/** All of a small map, and of a large one as much as leaves the lix easy to read. */
export function firstZoom(camera: Camera): number {
  const { area, screen } = camera;
  const whole = camera.stepAtMost(Math.min(camera.fittingZoom * CROP_MAX, FIRST_ZOOM_MAX));
  if (whole >= READABLE_ZOOM) return whole;
  const byHeight = clamp(screen.height / Math.min(area.height, SIGHT.height), READABLE_ZOOM, FIRST_ZOOM_MAX);
  return Math.max(whole, camera.stepAtMost(Math.min(byHeight, screen.width / SIGHT.width)));
}

/** Between a team's hatches and a little ahead of them (TL32), or at the first if they do not fit on one screen. */
export function homeOf(hatches: LevelOutline["hatches"], camera: Camera): Point {
  const { area, screen, zoom } = camera;
  const lead = Math.min(64, screen.width / zoom / 4);
  const points = hatches.map(({ spawnX, spawnY, facesLeft }) => ({
    x: spawnX + (facesLeft ? -lead : lead),
    y: spawnY + 32,
  }));
  const ways = points.map((point) => wayBetween(points[0], point, area));
  const mean = (axis: keyof Point): number => ways.reduce((sum, way) => sum + way[axis], 0) / ways.length;
  const fits = (axis: keyof Point, length: number): boolean =>
    ways.every((way) => Math.abs(way[axis] - mean(axis)) * zoom < length / 2 - HATCH_MARGIN_CSS_PIXELS);
  if (!fits("x", screen.width) || !fits("y", screen.height)) return points[0];
  return { x: points[0].x + mean("x"), y: points[0].y + mean("y") };
}

function wayBetween(from: Point, to: Point, { width, height, torusX, torusY }: Area): Point {
  return { x: shortestWay(from.x, to.x, width, torusX), y: shortestWay(from.y, to.y, height, torusY) };
}
