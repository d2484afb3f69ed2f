import { AIR, type Level, STEEL } from "../level.js";
import { SKILLS } from "../skills.js";
import type { BuiltLevel } from "./build-level.js";
import { isTooLarge } from "./checks.js";
import { forEachPixel } from "./geometry.js";

/** The figures of `lixrace check --json`. Two programs that agree on them load the level alike. */
export function levelColumns(built: BuiltLevel | undefined, hasErrors: boolean): Record<string, unknown> {
  if (!built) return { status: "unreadable" };
  const { level } = built;
  const triggers = markTriggers(level);
  return {
    status: statusOf(built, hasErrors),
    width: level.width,
    height: level.height,
    torus_x: Number(level.torusX),
    torus_y: Number(level.torusY),
    players: level.intendedPlayers,
    initial: level.initial,
    required: level.required,
    spawn_interval: level.spawnInterval,
    overtime_seconds: level.overtimeSeconds,
    skills: SKILLS.map((skill) => level.skills[skill]),
    hatches: level.hatches.length,
    goals: level.goals.length,
    traps: level.traps.length,
    water: level.water.length,
    fire: level.fire.length,
    steam: level.steam.length,
    catapults: level.catapults.length,
    ...countTerrain(level.terrain),
    terrain_hash: hashBytes(level.terrain),
    trigger_pixels: triggers.counts,
    trigger_hash: hashBytes(triggers.marks),
    spawns: level.hatches.map(({ spawnX, spawnY, facesLeft }) => `${spawnX}:${spawnY}:${facesLeft ? "L" : "R"}`),
  };
}

/** LF34. */
function statusOf({ level, terrainList, gadgets, hasMissingTiles }: BuiltLevel, hasErrors: boolean): string {
  if (hasMissingTiles) return "missing-tiles";
  if (level.hatches.length === 0) return terrainList.length + gadgets.length === 0 ? "empty" : "no-hatch";
  if (hasErrors) return "unreadable";
  if (level.goals.length === 0) return "no-goal";
  return isTooLarge(level) ? "too-large" : "ok";
}

function countTerrain(terrain: Uint8Array): { solid_pixels: number; steel_pixels: number } {
  let solid = 0;
  let steel = 0;
  for (let index = 0; index < terrain.length; index++) {
    if (terrain[index] !== AIR) solid++;
    if (terrain[index] === STEEL) steel++;
  }
  return { solid_pixels: solid, steel_pixels: steel };
}

/** One bit for each kind of trigger area, and the pixels that each kind covers. */
function markTriggers(level: Level): { marks: Uint8Array; counts: number[] } {
  const marks = new Uint8Array(level.terrain.length);
  const kinds = [level.goals, level.fire, level.water, level.traps, level.steam, level.catapults];
  const counts = kinds.map((gadgets, kind) => {
    let count = 0;
    for (const { trigger } of gadgets) {
      forEachPixel(trigger, level, (index) => {
        if ((marks[index] & (1 << kind)) === 0) count++;
        marks[index] |= 1 << kind;
      });
    }
    return count;
  });
  return { marks, counts };
}

/** FNV-1a. */
function hashBytes(bytes: Uint8Array): string {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ bytes[index], 16777619);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
