import type { LevelOutline } from "../../../sdk/index.js";
import { type Area, type Camera, clamp, type Point, shortestWay } from "../camera.js";

/** Below this, lix are too small to tell their jobs, and above it too little of a map is in sight. */
const ZOOM_RANGE = [1.5, 4] as const;
/** A map that is cut off by no more than this is as good as whole. */
const CROP_MAX = 1.12;
const HATCH_MARGIN_CSS_PIXELS = 80;

/** All of a small map, and of a large one as much as leaves the lix easy to read. */
export function firstZoom(camera: Camera): number {
  const whole = camera.stepAtMost(camera.fittingZoom * CROP_MAX);
  return whole >= ZOOM_RANGE[0]
    ? Math.min(whole, ZOOM_RANGE[1])
    : camera.stepAtMost(clamp(camera.screen.width / 500, 1, 2));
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
