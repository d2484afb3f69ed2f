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

/** For these a client forces the facing that its player saw, so that a lix that has turned since does not take them. */
export const FACING_SKILLS: readonly Skill[] = [
  "walker",
  "jumper",
  "batter",
  "builder",
  "platformer",
  "basher",
  "miner",
];
