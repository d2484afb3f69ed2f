import type { Pose, Spot } from "./figure.js";

export type Animation = readonly [frameCount: number, pose: (frame: number) => Pose];

/** The value at `time`, on straight lines between keyframes. */
export function between(time: number, ...keys: (readonly [time: number, value: number])[]): number {
  const next = keys.findIndex(([at]) => at > time);
  if (next <= 0) return keys[next === 0 ? 0 : keys.length - 1][1];
  const [[start, from], [end, to]] = [keys[next - 1], keys[next]];
  return from + ((to - from) * (time - start)) / (end - start);
}

/** Two hands or two feet. */
export function pair(farX: number, farY: number, nearX: number, nearY: number): [Spot, Spot] {
  return [
    [farX, farY],
    [nearX, nearY],
  ];
}

export function bothSides(x: number, y: number): [Spot, Spot] {
  return pair(x, y, -x, y);
}
