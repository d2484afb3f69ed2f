import type { GadgetContent } from "../../../sdk/index.js";
import { clamp, wrap } from "../camera.js";

const HATCH_OPENING_TICK = 55;

/** The frame of its sheet that a gadget shows in a tick (TL31). */
export function gadgetFrame(gadget: GadgetContent, tick: number, firedTick?: number): [column: number, row: number] {
  const { columns, rows, rowLengths } = gadget.sheet;
  const numbered = (frame: number): [number, number] => [frame % columns, Math.floor(frame / columns)];
  if (gadget.kind === "hatch") {
    return numbered(clamp(tick - HATCH_OPENING_TICK + gadget.openingFrame, 0, columns * rows - 1));
  }
  if (gadget.kind !== "trap" && gadget.kind !== "catapult") return numbered(tick % (columns * rows));
  const readyTick = firedTick === undefined ? 0 : firedTick + gadget.busyTicks;
  const isBusy = firedTick !== undefined && tick < readyTick;
  // A sheet of one row has the resting frame, and then those of the firing (TL18).
  if (rows === 1) return [isBusy ? tick - firedTick + 1 : 0, 0];
  return isBusy ? [tick - firedTick, 1] : [wrap(tick - readyTick, Math.max(1, rowLengths[0])), 0];
}
