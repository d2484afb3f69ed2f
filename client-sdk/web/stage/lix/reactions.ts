import type { Color, DeathCause, LixEvent } from "../../../sdk/index.js";
import { COLOR_LOOKS } from "../../theme.js";
import type { Effects } from "../effects.js";
import { GOLD, lighter, PAPER } from "../paint.js";
import type { SoundName } from "../sound.js";

const DEATH_SOUNDS: Partial<Record<DeathCause, SoundName>> = {
  splat: "death",
  fire: "death",
  trap: "death",
  edge: "death",
  water: "splash",
};

/** Rivals are heard only where they matter to the player: when they score, or blow something up. */
export function soundOf(event: LixEvent, own: Color): SoundName | undefined {
  if (event.type === "scored") return event.scorers.includes(own) ? "score" : "rivalScore";
  if (event.type === "died" && event.cause === "exploder") return "explosion";
  if (event.color !== own) return undefined;
  switch (event.type) {
    case "assigned":
      return "assign";
    case "died":
      return event.cause === "imploder" ? "implosion" : DEATH_SOUNDS[event.cause];
    case "lastBricks":
      return "lastBricks";
    case "hitSteel":
      return "steel";
    case "batted":
      return event.hits > 0 ? "hit" : undefined;
    case "fired":
      return event.gadget === "catapult" ? "spring" : undefined;
    default:
      return undefined;
  }
}

export function showEffect(effects: Effects, event: LixEvent, own: Color): void {
  if (event.type === "nuked") return;
  const at = { x: event.x + 1, y: event.y - 6 };
  const { fill } = COLOR_LOOKS[event.color];
  if (event.type === "assigned" && event.color === own) effects.ring(at, PAPER, 6, 16);
  if (event.type === "hitSteel") effects.sparks(at, GOLD, 8, 14);
  if (event.type === "batted" && event.hits > 0) effects.ring(at, GOLD, 8, 22);
  if (event.type === "lastBricks" && event.color === own)
    effects.word({ ...at, y: at.y - 14 }, `${event.bricksLeft}`, GOLD);
  if (event.type === "scored") {
    for (const [index, scorer] of event.scorers.entries()) {
      const x = at.x + (index - (event.scorers.length - 1) / 2) * 14;
      effects.word({ x, y: at.y - 14 }, "+1", lighter(COLOR_LOOKS[scorer].fill, 0.3));
    }
  }
  if (event.type !== "died") return;
  if (event.cause === "exploder") effects.blast(at, 25);
  if (event.cause === "imploder") effects.ring(at, "#8fe3ff", 24, 1);
  if (event.cause === "exploder" || event.cause === "imploder") {
    effects.sparks(at, fill, 14, event.cause === "exploder" ? 52 : 20);
  }
}
