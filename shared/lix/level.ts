import type { Skill } from "./skills.js";

export const AIR = 0;
export const EARTH = 1;
export const STEEL = 2;

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface PlacedGadget {
  /** The name of its tile, for drawing. */
  readonly tile: string;
  /** The top left corner of its frame. */
  readonly x: number;
  readonly y: number;
}

export interface Hatch extends PlacedGadget {
  /** Where a new lix's foot is put: wrapped, and x even (SP5). */
  readonly spawnX: number;
  readonly spawnY: number;
  readonly facesLeft: boolean;
}

export interface Gadget extends PlacedGadget {
  /** On the map, neither wrapped nor cut off (TL15). */
  readonly trigger: Rectangle;
}

export interface Trap extends Gadget {
  readonly busyTicks: number;
}

export interface Steam extends Gadget {
  readonly flingX: number;
  readonly flingY: number;
  /** If false, `flingX` counts in the direction that the lix faces (TL17). */
  readonly fixedDirection: boolean;
}

export type Catapult = Trap & Steam;

/** A level's settings after Lix's defaults and clamps (LF10, LF11). */
export interface LevelSettings {
  readonly title: string;
  readonly author: string;
  readonly intendedPlayers: number;
  readonly background: readonly [red: number, green: number, blue: number];
  readonly width: number;
  readonly height: number;
  readonly torusX: boolean;
  readonly torusY: boolean;
  readonly initial: number;
  readonly required: number;
  readonly spawnInterval: number;
  readonly overtimeSeconds: number;
  readonly skills: Readonly<Record<Skill, number>>;
  /** The ploder that the skill panel offers (LF17). */
  readonly ploder: "imploder" | "exploder";
}

/** Each kind in the order of the level file, before seating drops any. */
export interface Gadgets {
  readonly hatches: readonly Hatch[];
  readonly goals: readonly Gadget[];
  readonly traps: readonly Trap[];
  readonly water: readonly Gadget[];
  readonly fire: readonly Gadget[];
  readonly steam: readonly Steam[];
  readonly catapults: readonly Catapult[];
}

/** A level with its tiles painted: all that the physics need. */
export interface Level extends LevelSettings, Gadgets {
  /** `AIR`, `EARTH` or `STEEL` for each pixel, row by row. */
  readonly terrain: Uint8Array;
}
