import { SKILLS, type Skill } from "../skills.js";

/** The two ploders' names in files are misleading (LF16). */
export function skillFileName(skill: Skill): string {
  if (skill === "imploder") return "EXPLODER";
  return skill === "exploder" ? "EXPLODER2" : skill.toUpperCase();
}

export const SKILL_BY_FILE_NAME: ReadonlyMap<string, Skill> = new Map([
  ...SKILLS.map((skill) => [skillFileName(skill), skill] as const),
  ["IMPLODER", "imploder"],
]);

/** Numbers that have no bearing on play (LF11). */
export const DISPLAY_KEYS: ReadonlySet<string> = new Set([
  "#INTENDED_NUMBER_OF_PLAYERS",
  "#BACKGROUND_RED",
  "#BACKGROUND_GREEN",
  "#BACKGROUND_BLUE",
]);

export const LEVEL_KEYS: ReadonlySet<string> = new Set([
  ...["$ENGLISH", "$GERMAN", "$AUTHOR", "$BUILT", "$TAG", "$BEGIN_TILE_GROUP", "$END_TILE_GROUP"],
  ...["#SIZE_X", "#SIZE_Y", "#TORUS_X", "#TORUS_Y", "#INITIAL", "#REQUIRED", "#SPAWN_INTERVAL", "#RATE", "#SECONDS"],
  ...DISPLAY_KEYS,
  ...[...SKILL_BY_FILE_NAME.keys()].map((name) => `#${name}`),
]);

/** Earlier versions of Lix wrote these, so they deserve no warning (LF13, LF18, RP3). */
export const RETIRED_KEYS: ReadonlySet<string> = new Set([
  ...["#START_X", "#START_Y", "#SPAWN_INTERVAL_FAST", "#NOTHING", "#STUNNER", "#BURNER"],
  ...["$HINT_ENGLISH", "$HINT_GERMAN", "$TUTORIAL_ENGLISH", "$TUTORIAL_GERMAN"],
  ...["$BUILT_REQUIRED", "$LEVEL_BUILT", "#VERSION_REQUIRED"],
]);

/** RP1. A level may hold these, as any replay with a level inside is a level (LF39). */
export const REPLAY_KEYS: ReadonlySet<string> = new Set([
  "$FILENAME",
  "$LEVEL_BUILT_REQUIRED",
  "$GAME_VERSION_REQUIRED",
  "$PERMUTATION",
]);
