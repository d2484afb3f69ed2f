import type { Rectangle } from "../level.js";
import type { GadgetContent } from "./content.js";
import { noteKeyCase, readValue, warnOfUnknownKey } from "./fields.js";
import type { Frames } from "./frames.js";
import { enforce, LIMITS } from "./limits.js";
import { type Line, noteIndent, readLines } from "./lines.js";
import { Report } from "./report.js";

export type GadgetKind = GadgetContent["kind"];
export type GadgetSuffix = "H" | "G" | "T" | "W" | "F";

/** What a gadget does, from its suffix and its definition file (TL11 to TL17). */
export interface Definition {
  readonly kind: GadgetKind;
  /** From the frame's corner. For a hatch, only its corner counts. */
  readonly trigger: Rectangle;
  readonly openingFrame: number;
  readonly flingX: number;
  readonly flingY: number;
  readonly fixedDirection: boolean;
}

interface Axis {
  anchor: number;
  size: number;
  centered: boolean;
}

interface Draft {
  kind: GadgetKind;
  x: Axis;
  y: Axis;
  /** Lix keeps both in one value. */
  openingFrameOrFlingX: number;
  flingY: number;
  fixedDirection: boolean;
}

type Effect = (draft: Draft, value: number, frames: Frames) => void;

const FIRE_REACH_PIXELS = 12;
const half = (value: number): number => value >> 1;
const flinger = ({ kind }: Draft): GadgetKind => (kind === "catapult" ? kind : "steam");

/** What each key of a definition does (TL13). */
const EFFECTS = new Map<string, Effect>(
  Object.entries<Effect>({
    "#TRIGGER_AREA_POSITION_ABSOLUTE_X": ({ x }, anchor) => Object.assign(x, { anchor, centered: false }),
    "#TRIGGER_AREA_POSITION_ABSOLUTE_Y": ({ y }, anchor) => Object.assign(y, { anchor, centered: false }),
    "#TRIGGER_AREA_POSITION_FROM_CENTER_X": ({ x }, n, { frameWidth }) =>
      Object.assign(x, { anchor: half(frameWidth) + n, centered: true }),
    "#TRIGGER_AREA_POSITION_FROM_CENTER_Y": ({ y }, n, { frameHeight }) =>
      Object.assign(y, { anchor: half(frameHeight) + n, centered: true }),
    "#TRIGGER_AREA_POSITION_FROM_BOTTOM_Y": ({ y }, n, { frameHeight }) =>
      Object.assign(y, { anchor: frameHeight - 2 + n, centered: true }),
    "#TRIGGER_AREA_SIZE_X": ({ x }, n) => Object.assign(x, { size: Math.max(n, 0) }),
    "#TRIGGER_AREA_SIZE_Y": ({ y }, n) => Object.assign(y, { size: Math.max(n, 0) }),
    "#HATCH_OPENING_FRAME": (draft, n) => Object.assign(draft, { kind: "hatch", openingFrameOrFlingX: n }),
    "#FLING_SPEED_X": (draft, n) => Object.assign(draft, { kind: flinger(draft), openingFrameOrFlingX: n }),
    "#FLING_SPEED_Y": (draft, n) => Object.assign(draft, { kind: flinger(draft), flingY: n }),
    "#FLING_NONPERMANENT": (draft) => Object.assign(draft, { kind: "catapult" }),
    "#FLING_IGNORE_X_ORIENTATION": (draft) => Object.assign(draft, { kind: flinger(draft), fixedDirection: true }),
  }),
);
const KEYS_WITHOUT_NUMBER = ["#FLING_NONPERMANENT", "#FLING_IGNORE_X_ORIENTATION"];

/** The trigger area that each type of gadget has without a definition (TL12). */
function defaults(suffix: GadgetSuffix, { frameWidth: w, frameHeight: h }: Frames): Draft {
  const from = (anchor: number, size: number): Axis => ({ anchor, size, centered: false });
  const around = (anchor: number, size: number): Axis => ({ anchor, size, centered: true });
  const bySuffix: Record<GadgetSuffix, Pick<Draft, "kind" | "x" | "y">> = {
    H: { kind: "hatch", x: from(half(w), 0), y: from(Math.max(20, h - 24), 0) },
    G: { kind: "goal", x: around(half(w), 12), y: around(h - 2, 12) },
    T: { kind: "trap", x: around(half(w), 4), y: around(Math.floor((4 * h) / 5), 6) },
    W: { kind: "water", x: from(0, w), y: from(20, h - 20) },
    F: { kind: "fire", x: from(0, w), y: from(0, h) },
  };
  return { ...bySuffix[suffix], openingFrameOrFlingX: suffix === "H" ? 1 : 0, flingY: 0, fixedDirection: false };
}

/**
 * Lix's own definitions switch single lines off by indenting them. So indented lines count only in a file
 * whose keys are all indented, which cannot be meant that way.
 */
export function readDefinition(suffix: GadgetSuffix, frames: Frames, file: Uint8Array, report: Report): Definition {
  enforce(LIMITS.definitionBytes, file.length);
  const keyLines = (heard: Report): Line[] => [...readLines(file, heard)].filter(({ text }) => /^#[^\s#]/.test(text));
  const lines = keyLines(report);
  const unindented = lines.filter(({ indented }) => !indented);
  const definition = applyLines(unindented.length > 0 ? unindented : lines, suffix, frames, report);

  const switchedOff = unindented.length > 0 ? lines.find(({ indented }) => indented) : undefined;
  if (switchedOff) {
    const unheard = new Report("tile");
    const withAll = unheard.attempt(() => applyLines(keyLines(unheard), suffix, frames, unheard));
    if (JSON.stringify(withAll) !== JSON.stringify(definition)) {
      report.warn("indented-line", switchedOff.number, "indented lines among unindented ones are ignored, as in Lix");
    }
  }
  return definition;
}

function applyLines(lines: readonly Line[], suffix: GadgetSuffix, frames: Frames, report: Report): Definition {
  const draft = defaults(suffix, frames);
  for (const line of lines) {
    const written = `#${line.word()}`;
    const key = written.toUpperCase();
    const effect = EFFECTS.get(key);
    if (!effect) {
      if (key !== "#TYPE") warnOfUnknownKey(written, EFFECTS.keys(), line, report);
      continue;
    }
    noteIndent(line, report);
    noteKeyCase(written, key, line, report);
    const value = KEYS_WITHOUT_NUMBER.includes(key) ? 0 : readValue(line, key, report);
    enforce(LIMITS.definitionValue, Math.abs(value), line.number);
    effect(draft, value, frames);
  }
  return finish(draft);
}

/** Turns anchors and sizes into the trigger rectangle, and settles the kind (TL14, TL15). */
function finish({ kind, x, y, openingFrameOrFlingX, flingY, fixedDirection }: Draft): Definition {
  const edge = ({ anchor, size, centered }: Axis): number => (centered ? anchor - half(size) : anchor);
  const height = kind === "fire" ? y.size + FIRE_REACH_PIXELS : y.size;
  return {
    kind,
    trigger: { x: edge(x), y: edge(y), width: x.size, height: Math.max(height, 0) },
    openingFrame: openingFrameOrFlingX,
    flingX: openingFrameOrFlingX,
    flingY,
    fixedDirection,
  };
}
