import { type Color, inColorOrder, type Match, type PlayerState } from "../../sdk/index.js";

export interface Member {
  readonly id: string;
  readonly player: PlayerState;
}

export interface ColorGroup {
  readonly color: Color;
  readonly members: readonly Member[];
}

export function membersOf(match: Match): Member[] {
  return [...match.state.players.entries()].map(([id, player]) => ({ id, player }));
}

export function spectatorsOf(match: Match): Member[] {
  return membersOf(match).filter(({ player }) => player.spectator);
}

/** The colors in play, each with its players. */
export function teamsOf(match: Match): ColorGroup[] {
  const seated = membersOf(match).filter(({ player }) => !player.spectator);
  return inColorOrder(seated.map(({ player }) => player.color as Color)).map((color) => ({
    color,
    members: seated.filter(({ player }) => player.color === color),
  }));
}

/** Undefined for a spectator. */
export function ownColor(match: Match): Color | undefined {
  return (match.me?.color || undefined) as Color | undefined;
}
