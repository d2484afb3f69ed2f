import { type Color, inColorOrder, type Match, type PlayerState } from "../../sdk/index.js";

export interface RosterEntry {
  readonly id: string;
  readonly player: PlayerState;
}

export interface Team {
  readonly color: Color;
  readonly members: readonly RosterEntry[];
}

export function membersOf(match: Match): RosterEntry[] {
  return [...match.state.players.entries()].map(([id, player]) => ({ id, player }));
}

export function spectatorsOf(match: Match): RosterEntry[] {
  return membersOf(match).filter(({ player }) => player.spectator);
}

/** The colors in play, each with its players. */
export function teamsOf(match: Match): Team[] {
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

/** Whether someone in the lobby is ready, and this player is not. */
export function isAwaited(match: Match): boolean {
  const { phase, me, sessionId } = match;
  if (phase !== "lobby" || !me || me.spectator || me.ready) return false;
  return membersOf(match).some(({ id, player }) => id !== sessionId && player.ready && !player.bot);
}
