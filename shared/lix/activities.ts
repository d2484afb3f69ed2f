/** What a lix can be doing, with Lix's numbers (LN1). */
export const Activity = {
  nothing: 0,
  faller: 1,
  tumbler: 2,
  stunner: 3,
  lander: 4,
  splatter: 5,
  burner: 6,
  drowner: 7,
  exiter: 8,
  walker: 9,
  runner: 10,
  climber: 11,
  ascender: 12,
  floater: 13,
  imploder: 14,
  exploder: 15,
  blocker: 16,
  builder: 17,
  shrugger: 18,
  platformer: 19,
  shrugger2: 20,
  basher: 21,
  miner: 22,
  digger: 23,
  jumper: 24,
  batter: 25,
  cuber: 26,
} as const;

export type ActivityName = keyof typeof Activity;

/** The names of the activities, by number. */
export const ACTIVITIES = Object.keys(Activity) as readonly ActivityName[];

/** A set of activities, one bit for each. */
export type ActivitySet = number;

export function setOf(...names: readonly ActivityName[]): ActivitySet {
  return names.reduce((set, name) => set | (1 << Activity[name]), 0);
}

export function isIn(set: ActivitySet, activity: number): boolean {
  return ((set >> activity) & 1) !== 0;
}

export const HEALTHY = ~setOf("nothing", "splatter", "burner", "drowner", "exiter", "imploder", "exploder", "cuber");
export const BLOCKABLE = HEALTHY & ~setOf("climber", "ascender", "blocker", "batter");
export const BRICKLAYERS = setOf("builder", "platformer");

// The classes, which say in which pass of a tick a lix acts (TK2). A batter is a flinger for one frame.
export const PLODERS = setOf("imploder", "exploder");
export const BLOCKERS = setOf("blocker");
export const REMOVERS = setOf("basher", "miner", "digger");
export const ADDERS = setOf("builder", "platformer", "cuber");
