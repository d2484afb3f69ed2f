import type { Gadget, Gadgets, Hatch, Steam, Trap } from "../level.js";
import type { GadgetKind } from "./definition.js";
import { busyTicks } from "./frames.js";
import { type Space, wrapPoint } from "./geometry.js";
import type { GadgetPlacement } from "./layout.js";

export function ofKind(kind: GadgetKind, placements: readonly GadgetPlacement[]): GadgetPlacement[] {
  return placements.filter(({ tile }) => tile.kind === kind);
}

/** The seven lists that the physics work with (LF23). */
export function listGadgets(placements: readonly GadgetPlacement[], space: Space): Gadgets {
  return {
    hatches: ofKind("hatch", placements).map((placement) => toHatch(placement, space)),
    goals: ofKind("goal", placements).map(toGadget),
    traps: ofKind("trap", placements).map(toTrap),
    water: ofKind("water", placements).map(toGadget),
    fire: ofKind("fire", placements).map(toGadget),
    steam: ofKind("steam", placements).map(toSteam),
    catapults: ofKind("catapult", placements).map((placement) => ({ ...toTrap(placement), ...toSteam(placement) })),
  };
}

/** Lix spawn at the trigger point, on an even column, and 2 pixels further left if they face left (TL16). */
export function toHatch({ name, tile: { trigger }, x, y, facesLeft }: GadgetPlacement, space: Space): Hatch {
  const spawn = wrapPoint({ x: x + trigger.x - (facesLeft ? 2 : 0), y: y + trigger.y }, space);
  return { tile: name, x, y, spawnX: spawn.x & ~1, spawnY: spawn.y, facesLeft };
}

function toGadget({ name, tile: { trigger }, x, y }: GadgetPlacement): Gadget {
  return { tile: name, x, y, trigger: { ...trigger, x: x + trigger.x, y: y + trigger.y } };
}

export function toTrap(placement: GadgetPlacement): Trap {
  return { ...toGadget(placement), busyTicks: busyTicks(placement.tile.frames) };
}

function toSteam(placement: GadgetPlacement): Steam {
  const { flingX, flingY, fixedDirection } = placement.tile;
  return { ...toGadget(placement), flingX, flingY, fixedDirection };
}
