import { FNV_PRIME, FNV_START, fnvPrimeToThe, hexOfHash } from "../../race/fnv.js";
import type { LevelOutline } from "../compiled-level.js";
import { EARTH, STEEL } from "../level.js";
import { SKILLS } from "../skills.js";
import type { BuiltLevel } from "./build-level.js";
import { isTooLarge } from "./checks.js";
import { area, forEachPixel } from "./geometry.js";

const FNV_PRIME_TO_THE_FOURTH = fnvPrimeToThe(4);
const EACH_BYTE = 0x01010101;

/** The figures of `lixrace check --json`. Two programs that agree on them load the level alike. */
export function levelColumns(built: BuiltLevel | undefined, hasErrors: boolean): Record<string, unknown> {
  if (!built) return { status: "unreadable" };
  const { level } = built;
  const terrain = built.planes.toPixels();
  const triggers = markTriggers(level);
  const steelPixels = countPixels(terrain, STEEL);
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
    solid_pixels: countPixels(terrain, EARTH) + steelPixels,
    steel_pixels: steelPixels,
    terrain_hash: hashBytes(terrain),
    trigger_pixels: triggers.counts,
    trigger_hash: hashBytes(triggers.marks),
    spawns: level.hatches.map(({ spawnX, spawnY, facesLeft }) => `${spawnX}:${spawnY}:${facesLeft ? "L" : "R"}`),
  };
}

/** The gravest of the faults by which Lix sorts its levels (LF34). */
function statusOf({ level, terrainList, gadgets, hasMissingTiles }: BuiltLevel, hasErrors: boolean): string {
  if (hasMissingTiles) return "missing-tiles";
  if (level.hatches.length === 0) return terrainList.length + gadgets.length === 0 ? "empty" : "no-hatch";
  if (hasErrors) return "unreadable";
  if (level.goals.length === 0) return "no-goal";
  return isTooLarge(level) ? "too-large" : "ok";
}

/** Earth and steel are one bit each, so a multiplication adds up four pixels' bits. */
function countPixels(terrain: Uint8Array, material: typeof EARTH | typeof STEEL): number {
  const words = wordsOf(terrain);
  const mask = material * EACH_BYTE;
  let sum = 0;
  for (let index = 0; index < words.length; index++) sum += Math.imul(words[index] & mask, EACH_BYTE) >>> 24;
  for (const pixel of terrain.subarray(words.length * 4)) sum += pixel & material;
  return sum / material;
}

/** One bit for each kind of trigger area, and the pixels that each kind covers. */
function markTriggers(level: LevelOutline): { marks: Uint8Array; counts: number[] } {
  const marks = new Uint8Array(area(level));
  const kinds = [level.goals, level.fire, level.water, level.traps, level.steam, level.catapults];
  const counts = kinds.map((gadgets, kind) => {
    let count = 0;
    for (const { trigger } of gadgets) {
      forEachPixel(trigger, level, (x, y) => {
        const index = y * level.width + x;
        if ((marks[index] & (1 << kind)) === 0) count++;
        marks[index] |= 1 << kind;
      });
    }
    return count;
  });
  return { marks, counts };
}

/** FNV-1a. Most pixels are 0, and four of those in a row come to one multiplication. */
function hashBytes(bytes: Uint8Array): string {
  const words = wordsOf(bytes);
  let hash = FNV_START;
  for (let index = 0; index < words.length; index++) {
    if (words[index] === 0) hash = Math.imul(hash, FNV_PRIME_TO_THE_FOURTH);
    else for (let at = index * 4; at < index * 4 + 4; at++) hash = Math.imul(hash ^ bytes[at], FNV_PRIME);
  }
  for (const byte of bytes.subarray(words.length * 4)) hash = Math.imul(hash ^ byte, FNV_PRIME);
  return hexOfHash(hash);
}

/** Four pixels at a time, without the last few. */
function wordsOf(bytes: Uint8Array): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
}
