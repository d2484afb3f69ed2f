import type { LevelSettings, Rectangle } from "../level.js";

/** A gadget's frames as one PNG, with no grid: frame (column, row) starts at (column × width, row × height). */
export interface GadgetSheet {
  readonly file: string;
  readonly frameWidth: number;
  readonly frameHeight: number;
  readonly columns: number;
  readonly rows: number;
  /** For each row, the frames before its first blank one (TL10). */
  readonly rowLengths: readonly number[];
}

interface DrawnGadget {
  /** Among the gadgets of its kind, in the order of the level file. */
  readonly index: number;
  readonly tile: string;
  /** The top left corner of its frame. */
  readonly x: number;
  readonly y: number;
  readonly sheet: GadgetSheet;
}

export interface HatchContent extends DrawnGadget {
  readonly kind: "hatch";
  readonly spawnX: number;
  readonly spawnY: number;
  readonly facesLeft: boolean;
  /** The frame that shows in tick 55 (TL31). */
  readonly openingFrame: number;
}

export interface TriggerContent extends DrawnGadget {
  readonly kind: "goal" | "water" | "fire" | "trap" | "steam" | "catapult";
  /** On the map, neither wrapped nor cut off. */
  readonly trigger: Rectangle;
  /** 0 for all but traps and catapults. */
  readonly busyTicks: number;
}

export type GadgetContent = HatchContent | TriggerContent;

/** The `map.json` of a Lix level: all that a client needs to draw it. */
export interface LixMapContent extends LevelSettings {
  readonly version: 1;
  readonly kind: "lix";
  /** The file of the terrain's picture. Its alpha is 0 exactly where the map is air. */
  readonly land: string;
  /** The file of the steel mask: opaque white where the map is steel, and transparent elsewhere. */
  readonly steel: string;
  /** In drawing order (TL30), with the hatches and goals that seating may drop. */
  readonly gadgets: readonly GadgetContent[];
}
