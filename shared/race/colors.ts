/** The colors that players choose from (CO2). */
export const PLAYER_COLORS = ["red", "orange", "yellow", "green", "blue", "purple", "grey", "black"] as const;

/** Every color that can play, in color order (CO1). Garden is Lix's color for a lone player. */
export const COLORS = ["garden", ...PLAYER_COLORS] as const;

export type PlayerColor = (typeof PLAYER_COLORS)[number];
export type Color = (typeof COLORS)[number];

/** The different colors among those given, in color order (CO4). */
export function inColorOrder(colors: readonly Color[]): Color[] {
  return COLORS.filter((color) => colors.includes(color));
}
