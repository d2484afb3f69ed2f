// Small Lix levels and games made on the spot. This runs in a browser too.
import { AIR, EARTH, type Level, LixMap, type LixWorld, SKILLS, STEEL } from "../../shared/lix/index.js";
import {
  COLORS,
  drawPermutation,
  HANDICAP_FRACTIONS,
  type Lineup,
  NO_HANDICAP,
  NUKE,
  SeededRandom,
} from "../../shared/race/index.js";

/** Left, top, width, height and material. */
type Block = readonly [number, number, number, number, number];

/** The row in which a lix stands on the floor of a plain level. */
export const FLOOR_Y = 118;

export const hatchAt = (spawnX: number, spawnY: number, facesLeft = false) => ({
  tile: "hatch",
  x: spawnX,
  y: spawnY,
  spawnX,
  spawnY,
  facesLeft,
});

export const gadgetAt = (x: number, y: number, width: number, height: number) => ({
  tile: "gadget",
  x,
  y,
  trigger: { x, y, width, height },
});

export const everySkill = (count: number) => Object.fromEntries(SKILLS.map((skill) => [skill, count]));

/** Unless changed: 320 by 160 pixels, a floor, one lix that starts on it at x = 40, no goal, and infinite skills. */
export function makeLevel(changes: Partial<Level> = {}, blocks: Block[] = [[0, FLOOR_Y + 2, 320, 20, EARTH]]): Level {
  const { width = 320, height = 160 } = changes;
  const terrain = new Uint8Array(width * height);
  for (const [left, top, across, down, material] of blocks) {
    for (let y = top; y < Math.min(top + down, height); y++) {
      terrain.fill(material, y * width + left, y * width + Math.min(left + across, width));
    }
  }
  return {
    title: "Test",
    author: "",
    intendedPlayers: 1,
    background: [0, 0, 0],
    width,
    height,
    torusX: false,
    torusY: false,
    initial: 1,
    required: 1,
    spawnInterval: 10,
    overtimeSeconds: 0,
    skills: everySkill(-1),
    ploder: "exploder",
    hatches: [hatchAt(40, FLOOR_Y)],
    goals: [],
    traps: [],
    water: [],
    fire: [],
    steam: [],
    catapults: [],
    terrain,
    ...changes,
  };
}

/** One player for each color, numbered from 0. */
export function lineupOf(...colors): Lineup {
  return {
    players: colors.map((color, number) => ({ number, name: color, color, handicap: NO_HANDICAP })),
    permutation: [...new Set(colors)].map((_, position) => position),
  };
}

/** Crowded with blocks and gadgets of every kind, some of them across an edge. */
export function randomLevel(random: SeededRandom): Level {
  const width = 160 + 2 * random.below(50);
  const height = 160 + random.below(50);
  const some = (least: number, most: number, make) =>
    Array.from({ length: least + random.below(most - least + 1) }, make);
  const gadget = () =>
    gadgetAt(random.below(width + 20) - 20, random.below(height + 10) - 20, random.below(30), random.below(30));
  const fling = () => ({
    flingX: random.below(49) - 24,
    flingY: random.below(49) - 24,
    fixedDirection: random.chance(0.5),
  });
  const busy = () => ({ busyTicks: random.below(20) });
  const material = () => random.pick([EARTH, EARTH, EARTH, STEEL, AIR]);
  const block = () => [
    random.below(width),
    40 + random.below(height),
    1 + random.below(90),
    1 + random.below(40),
    material(),
  ];
  return makeLevel(
    {
      width,
      height,
      torusX: random.chance(0.5),
      torusY: random.chance(0.4),
      initial: 5 + random.below(15),
      spawnInterval: 1 + random.below(12),
      overtimeSeconds: random.pick([0, 3, 30, 30]),
      skills: Object.fromEntries(SKILLS.map((skill) => [skill, random.pick([-1, -1, 0, 3, 10])])),
      hatches: some(1, 4, () => hatchAt(2 * random.below(width / 2), random.below(height - 40), random.chance(0.5))),
      goals: some(0, 4, gadget),
      water: some(0, 1, gadget),
      fire: some(0, 1, gadget),
      traps: some(0, 3, () => ({ ...gadget(), ...busy() })),
      steam: some(0, 2, () => ({ ...gadget(), ...fling() })),
      catapults: some(0, 3, () => ({ ...gadget(), ...fling(), ...busy() })),
    },
    [[0, height - 24, width, 24, EARTH], ...some(5, 25, block)],
  );
}

function randomLineup(random: SeededRandom): Lineup {
  const lineup = lineupOf(...Array.from({ length: 1 + random.below(9) }, () => random.pick(COLORS)));
  const fraction = () => random.pick(HANDICAP_FRACTIONS);
  const handicap = () => ({ lix: fraction(), skills: fraction(), score: fraction(), delay: random.below(40) });
  return {
    players: lineup.players.map((player) => (random.chance(0.2) ? { ...player, handicap: handicap() } : player)),
    permutation: drawPermutation(lineup.permutation.length, (limit) => random.below(limit)),
  };
}

/** A level, its players and their inputs, of which many are ones that the rules ignore. */
export function randomGame(seed: number) {
  const random = new SeededRandom(seed);
  const level = randomLevel(random);
  const lineup = randomLineup(random);
  const inputsAt = (tick: number) => {
    const hand = new SeededRandom(seed ^ Math.imul(tick, 0x9e3779b1));
    const players = [...lineup.players.keys(), lineup.players.length].filter(() => hand.chance(0.3));
    return players.map((player) => {
      const facing = hand.pick([undefined, undefined, "left", "right"]);
      const assign = { type: "assign", lix: hand.below(level.initial + 2) - 1, skill: hand.pick(SKILLS), facing };
      return { tick, player, action: hand.chance(0.002) ? NUKE : assign };
    });
  };
  const map = new LixMap(level);
  const step = (world: LixWorld) => world.step(inputsAt(world.race.tick + 1));
  return { level, map, lineup, step, world: map.start(lineup) };
}

/** The checksum of a random game after every 25th tick. */
export function checksumsOfGame(seed: number) {
  const { world, step } = randomGame(seed);
  return Array.from({ length: 16 }, () => {
    for (let ticks = 0; ticks < 25; ticks++) step(world);
    return world.checksum();
  });
}

/** Each pixel's answer, row by row. */
export function pixelsOf(terrain, read: "at" | "builderAt") {
  const { width, height } = terrain;
  const pixels = new Int8Array(width * height);
  for (let index = 0; index < pixels.length; index++)
    pixels[index] = terrain[read](index % width, Math.floor(index / width));
  return pixels;
}

/** The first index at which two lists differ, or -1. A matcher would take far longer over so many pixels. */
export function firstDifference(a, b) {
  return a.length === b.length ? a.findIndex((value, index) => value !== b[index]) : Math.min(a.length, b.length);
}
