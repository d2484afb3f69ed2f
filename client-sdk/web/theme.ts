import type { Color } from "../sdk/index.js";

export interface ColorLook {
  readonly label: string;
  /** As `#rrggbb`. */
  readonly fill: string;
  /** Readable on `fill`. */
  readonly ink: string;
  /** An SVG path in a square of `MARK_SIZE`. It tells the colors apart for a player who cannot by hue. */
  readonly mark: string;
}

export const MARK_SIZE = 16;

const DARK = "#14101f";
const LIGHT = "#ffffff";

export const COLOR_LOOKS: Readonly<Record<Color, ColorLook>> = {
  garden: { label: "Garden", fill: "#3fd6b4", ink: DARK, mark: "M2 14C1 6 6 2 14 2C14 10 10 15 2 14Z" },
  red: { label: "Red", fill: "#f5484f", ink: LIGHT, mark: "M8 15L2 8.5A3.7 3.7 0 0 1 8 4A3.7 3.7 0 0 1 14 8.5Z" },
  orange: { label: "Orange", fill: "#ff9330", ink: DARK, mark: "M8 1.5L15 14H1Z" },
  yellow: {
    label: "Yellow",
    fill: "#ffe14a",
    ink: DARK,
    mark: "M8 .5L10.2 5.5L15.6 6L11.5 9.7L12.7 15L8 12.2L3.3 15L4.5 9.7L.4 6L5.8 5.5Z",
  },
  green: { label: "Green", fill: "#52cf55", ink: DARK, mark: "M6 1H10V6H15V10H10V15H6V10H1V6H6Z" },
  blue: { label: "Blue", fill: "#4493ff", ink: LIGHT, mark: "M8 2A6 6 0 0 1 8 14A6 6 0 0 1 8 2Z" },
  purple: { label: "Purple", fill: "#bd6bff", ink: LIGHT, mark: "M8 .5L14 8L8 15.5L2 8Z" },
  grey: { label: "Grey", fill: "#c5c9d4", ink: DARK, mark: "M2.5 2.5H13.5V13.5H2.5Z" },
  black: { label: "Black", fill: "#403c50", ink: LIGHT, mark: "M10 0L2.5 9.5H7L5.5 16L13.5 6H9Z" },
};
