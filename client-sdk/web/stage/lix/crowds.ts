import type { LixState, LixWorld } from "../../../sdk/index.js";

/** By the number of colors in front. Any farther, and a lix would seem to stand inside a wall. */
const PEEK_PIXELS = [0, 3, 5, 7];

/**
 * Each team's lix in drawing order, with `own` last. Colors that share a hatch walk in step, so a rival's lix that
 * another color's would hide is set back to peek out. One's own are always where the rules have them.
 */
export function crowdsOf(world: LixWorld, own: number): LixState[][] {
  const rivals = [...world.race.setup.teams.keys()].filter((team) => team !== own);
  /** For each place and facing: the last team seen there, and how many were before it. */
  const stacks = new Map<number, { team: number; depth: number }>();
  const peek = (lix: LixState, team: number): LixState => {
    const place = lix.y * 0x4000 + lix.x + (lix.facing === "left" ? 1 : 0);
    const stack = stacks.get(place);
    if (!stack) stacks.set(place, { team, depth: 0 });
    else if (stack.team !== team) Object.assign(stack, { team, depth: stack.depth + 1 });
    if (!stack?.depth) return lix;
    const pixels = PEEK_PIXELS[Math.min(stack.depth, PEEK_PIXELS.length - 1)];
    return { ...lix, x: lix.x + (lix.facing === "left" ? pixels : -pixels) };
  };
  return [own, ...rivals].map((team) => world.lixOf(team).map((lix) => peek(lix, team))).reverse();
}
