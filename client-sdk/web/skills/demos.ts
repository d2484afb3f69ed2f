import {
  EARTH,
  INFINITE,
  type Level,
  type LixEvent,
  LixMap,
  type LixWorld,
  NO_HANDICAP,
  SKILLS,
  type Skill,
  STEEL,
} from "../../sdk/index.js";

/** Left, top, width and height in pixels. */
export type Block = readonly [x: number, y: number, width: number, height: number];

/** A tiny level in which one skill saves the day. */
export interface Demo {
  readonly size?: readonly [width: number, height: number];
  readonly earth: readonly Block[];
  readonly steel?: readonly Block[];
  /** Points on the ground. */
  readonly start: readonly [x: number, y: number];
  readonly exit: readonly [x: number, y: number];
  /** How many lix set out, and how many ticks apart. */
  readonly crowd?: readonly [count: number, interval: number];
  /** This lix gets the skill when it comes to this x. */
  readonly given: readonly [lix: number, x: number];
}

const SIZE = [180, 100] as const;
const FLOOR: Block = [0, 84, 180, 16];
const SLAB: Block = [0, 32, 180, 20];
const ALONG_THE_FLOOR = { start: [14, 84], exit: [160, 84] } as const;
const TOWARD_A_CLIFF = { earth: [[0, 84, 150, 16]], start: [70, 84], exit: [22, 84] } as const;
const gap = (from: number, to: number): Block[] => [
  [0, 84, from, 16],
  [to, 84, 180 - to, 16],
];

export const DEMOS: Readonly<Record<Skill, Demo>> = {
  walker: { ...TOWARD_A_CLIFF, given: [0, 136] },
  jumper: { ...ALONG_THE_FLOOR, earth: gap(76, 106), given: [0, 72] },
  runner: { ...ALONG_THE_FLOOR, earth: [FLOOR], crowd: [2, 14], given: [1, 26] },
  climber: { earth: [FLOOR, [90, 36, 90, 48]], start: [14, 84], exit: [156, 36], given: [0, 50] },
  floater: {
    size: [306, 170],
    earth: [
      [0, 26, 120, 12],
      [0, 160, 306, 10],
    ],
    start: [50, 26],
    exit: [200, 160],
    given: [0, 90],
  },
  batter: { earth: [FLOOR, [110, 68, 70, 16]], start: [14, 84], exit: [164, 68], crowd: [2, 5], given: [1, 20] },
  imploder: { ...ALONG_THE_FLOOR, earth: [[90, 20, 12, 64]], steel: [FLOOR], crowd: [3, 18], given: [0, 86] },
  exploder: {
    ...ALONG_THE_FLOOR,
    earth: [[100, 20, 12, 64]],
    steel: [FLOOR, [0, 20, 6, 64]],
    crowd: [3, 9],
    given: [0, 96],
  },
  blocker: { ...TOWARD_A_CLIFF, crowd: [3, 18], given: [0, 136] },
  cuber: {
    ...ALONG_THE_FLOOR,
    earth: [
      [0, 76, 80, 24],
      [80, 92, 16, 8],
      [96, 76, 84, 24],
    ],
    start: [14, 76],
    exit: [160, 76],
    crowd: [3, 26],
    given: [0, 88],
  },
  builder: { earth: [FLOOR, [104, 60, 76, 24]], start: [14, 84], exit: [156, 60], given: [0, 54] },
  platformer: { ...ALONG_THE_FLOOR, earth: gap(64, 116), given: [0, 60] },
  basher: { ...ALONG_THE_FLOOR, earth: [FLOOR, [64, 30, 56, 54]], given: [0, 56] },
  miner: { earth: [SLAB, FLOOR], start: [14, 32], exit: [160, 84], given: [0, 50] },
  digger: { earth: [SLAB, FLOOR], start: [14, 32], exit: [160, 84], given: [0, 80] },
};

function levelOf(skill: Skill, { size = SIZE, earth, steel = [], start, exit, crowd = [1, 1] }: Demo): Level {
  const [width, height] = size;
  const terrain = new Uint8Array(width * height);
  for (const [material, blocks] of [[EARTH, earth] as const, [STEEL, steel] as const]) {
    for (const [x, top, across, down] of blocks) {
      for (let y = top; y < top + down; y++) terrain.fill(material, y * width + x, y * width + x + across);
    }
  }
  const place = { tile: "", x: 0, y: 0 };
  return {
    ...{ title: skill, author: "", intendedPlayers: 1, background: [0, 0, 0], overtimeSeconds: 0 },
    ...{ width, height, terrain, torusX: false, torusY: false },
    ...{ initial: crowd[0], spawnInterval: crowd[1], required: 1 },
    skills: Object.fromEntries(SKILLS.map((each) => [each, INFINITE])) as Level["skills"],
    ploder: skill === "imploder" ? skill : "exploder",
    hatches: [{ ...place, spawnX: start[0], spawnY: start[1] - 2, facesLeft: false }],
    goals: [{ ...place, trigger: { x: exit[0] - 4, y: exit[1] - 8, width: 8, height: 12 } }],
    ...{ traps: [], water: [], fire: [], steam: [], catapults: [] },
  };
}

/** Plays a demo by the real rules, from the tick in which its first lix appears. */
export class DemoRun {
  readonly world: LixWorld;
  /** The tick in which the skill was given. */
  givenTick: number | undefined;

  constructor(
    private readonly skill: Skill,
    private readonly demo: Demo = DEMOS[skill],
  ) {
    const players = [{ number: 0, name: "", color: "garden", handicap: NO_HANDICAP }] as const;
    this.world = new LixMap(levelOf(skill, demo)).start({ players, permutation: [0] });
    while (this.world.spawned(0) === 0) this.step();
  }

  step(): readonly LixEvent[] {
    const { skill, world } = this;
    const [lix, x] = this.demo.given;
    const tick = world.race.tick + 1;
    const isDue =
      this.givenTick === undefined && (world.lix(0, lix)?.x ?? 0) >= x && world.canAssign(0, { lix, skill });
    if (isDue) this.givenTick = tick;
    return world.step(isDue ? [{ tick, player: 0, action: { type: "assign", lix, skill } }] : []);
  }
}
