import { type Color, type GadgetContent, inColorOrder } from "../../../sdk/index.js";
import { doorOf } from "./gadgets.js";

/** Doors closer than this on both axes would hide each other's badges. */
const SAME_DOOR_PIXELS = 10;

export interface Doorplate {
  readonly gadget: GadgetContent;
  colors: Color[];
}

/** One plate for each hatch and exit. Race maps often stack several on one spot, and those share a plate. */
export function doorplatesOf(
  gadgets: readonly GadgetContent[],
  ownersOf: (gadget: GadgetContent) => Color[],
): Doorplate[] {
  const plates: Doorplate[] = [];
  for (const gadget of gadgets) {
    if (gadget.kind !== "hatch" && gadget.kind !== "goal") continue;
    const shared = plates.find((plate) => isSameDoor(plate.gadget, gadget));
    if (shared) shared.colors = inColorOrder([...shared.colors, ...ownersOf(gadget)]);
    else plates.push({ gadget, colors: ownersOf(gadget) });
  }
  return plates;
}

function isSameDoor(a: GadgetContent, b: GadgetContent): boolean {
  const [first, second] = [doorOf(a), doorOf(b)];
  return a.kind === b.kind && Math.max(Math.abs(first.x - second.x), Math.abs(first.y - second.y)) < SAME_DOOR_PIXELS;
}
