import type { GadgetContent } from "../../../sdk/index.js";
import type { Point } from "../camera.js";
import type { Viewport } from "../viewport.js";
import { type LevelArt, pictureOf } from "./art.js";
import { gadgetFrame } from "./gadget-frames.js";

/** How many of a level's hatches and exits the seating has kept. */
interface Kept {
  readonly hatchesKept: number;
  readonly exitsKept: number;
}

export function keptGadgets({ content }: LevelArt, { hatchesKept, exitsKept }: Kept): GadgetContent[] {
  return content.gadgets.filter(({ kind, index }) => {
    return kind === "hatch" ? index < hatchesKept : kind !== "goal" || index < exitsKept;
  });
}

export function drawGadget(
  viewport: Viewport,
  art: LevelArt,
  gadget: GadgetContent,
  tick: number,
  firedTick?: number,
): void {
  const { file, frameWidth: width, frameHeight: height } = gadget.sheet;
  const [column, row] = gadgetFrame(gadget, tick, firedTick);
  viewport.picture(pictureOf(art, file), { x: column * width, y: row * height }, { width, height }, gadget);
}

/** Where lix come out of a hatch, or the foot of an exit's door. */
export function doorOf(gadget: GadgetContent): Point {
  if (gadget.kind === "hatch") return { x: gadget.spawnX + 1, y: gadget.spawnY };
  const { x, y, width, height } = gadget.trigger;
  return { x: x + width / 2, y: y + height / 2 + 2 };
}
