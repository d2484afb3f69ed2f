/** The fifteen skills, in Lix's order. */
export const SKILLS = [
  "walker",
  "runner",
  "climber",
  "floater",
  "imploder",
  "exploder",
  "blocker",
  "builder",
  "platformer",
  "basher",
  "miner",
  "digger",
  "jumper",
  "batter",
  "cuber",
] as const;

export type Skill = (typeof SKILLS)[number];

export const INFINITE = -1;
