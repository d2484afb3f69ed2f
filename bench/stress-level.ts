import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Workspace } from "../server/cli/workspace.js";
import { checkMap } from "../server/maps/checking.js";
import { readBytes } from "../server/maps/disk.js";
import { formatOfKind } from "../server/maps/formats.js";
import { levelText, tileLine } from "../shared/lix/files/level-writer.js";
import { LixMap, type LixWorld } from "../shared/lix/index.js";
import { NO_HANDICAP, PLAYER_COLORS, SeededRandom } from "../shared/race/index.js";

const WIDTH = 2048;
const HEIGHT = 416;
const GROUND_Y = 128;
const GROUND_PIXELS = 128;
const STEEL_PIXELS = 32;
const DIGGING_TICKS = 600;
const DIGGING_SKILLS = ["digger", "basher", "miner", "builder", "platformer"] as const;

/** Writes a level on which eight colors come out at once and walk for ever, on earth over steel. Returns its id. */
export function writeStressLevel(folder: string, lixPerColor: number): string {
  const row = (tile: string, step: number, y: number): string[] =>
    Array.from({ length: WIDTH / step }, (_, index) => tileLine(`lixrace/${tile}`, index * step, y));
  const settings = {
    $ENGLISH: "Stress",
    "#INTENDED_NUMBER_OF_PLAYERS": 8,
    "#SIZE_X": WIDTH,
    "#SIZE_Y": HEIGHT,
    "#TORUS_X": 1,
    "#SECONDS": 10,
    "#INITIAL": lixPerColor,
    "#SPAWN_INTERVAL": 1,
    ...Object.fromEntries([...DIGGING_SKILLS, "exploder"].map((skill) => [`#${skill.toUpperCase()}`, -1])),
  };
  const text = levelText(settings, [
    ...row("meadow/hatch.H", WIDTH / PLAYER_COLORS.length, GROUND_Y - 60),
    tileLine("lixrace/meadow/exit.G", 128, 0),
    ...row("meadow/ground", GROUND_PIXELS, GROUND_Y),
    ...row("steel/2x2.S", STEEL_PIXELS, GROUND_Y + 96),
  ]);
  writeFileSync(join(folder, `stress-${lixPerColor}.txt`), text);
  return `local/stress-${lixPerColor}`;
}

/** The stress level after 40 seconds in which a lix has begun to dig or build in every tick. */
export function dugUpWorld(folder: string, lixPerColor: number): LixWorld {
  writeStressLevel(folder, lixPerColor);
  const file = join(folder, `stress-${lixPerColor}.txt`);
  const { map } = checkMap(formatOfKind("lix"), readBytes(file), new Workspace({ maps: folder }).tilesFor(file));
  if (!(map instanceof LixMap)) throw new Error("the bundled tiles are missing");
  const players = PLAYER_COLORS.map((color, number) => ({ number, name: color, color, handicap: NO_HANDICAP }));
  const world = map.start({ players, permutation: players.map(({ number }) => number) });
  const random = new SeededRandom(1);
  for (let tick = 1; tick <= DIGGING_TICKS; tick++) {
    const action = { type: "assign", lix: random.below(lixPerColor), skill: random.pick(DIGGING_SKILLS) } as const;
    world.step([{ tick, player: random.below(players.length), action }]);
  }
  return world;
}
