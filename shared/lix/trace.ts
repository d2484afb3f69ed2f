import type { Recording } from "../race/recording.js";
import type { LixAction } from "./actions.js";
import { overtimeNumber, stateHash, TerrainHasher } from "./hashes.js";
import type { LixState } from "./lix-state.js";
import type { LixMap } from "./map.js";
import { Playback } from "./playback.js";
import { SKILLS } from "./skills.js";
import type { LixWorld } from "./world.js";

/** A block of lines for the starting tick and for each tick after it. The terrain has a line when it has changed. */
export function* traceLix(map: LixMap, recording: Recording<LixAction>): Generator<string> {
  const playback = new Playback(map, recording);
  const { world } = playback;
  const terrainHasher = new TerrainHasher(world.terrain);
  let terrainShown: string | undefined;
  while (true) {
    const terrain = terrainHasher.current();
    const lines = [
      `tick ${world.race.tick} hash ${stateHash(world)} overtime ${overtimeNumber(world.race)}`,
      ...(terrain === terrainShown ? [] : [`terrain ${terrain}`]),
      ...world.race.setup.teams.flatMap((_, team) => [colorLine(world, team), ...world.lixOf(team).map(lixLine)]),
    ];
    terrainShown = terrain;
    yield `${lines.join("\n")}\n`;
    if (playback.outcome !== undefined) return;
    playback.step();
  }
}

function colorLine(world: LixWorld, team: number): string {
  const { race } = world;
  const counts = `saved ${race.points(team)} hatch ${world.waiting(team)} spawned ${world.spawned(team)}`;
  const skills = SKILLS.map((_, skill) => world.skillsLeft(team, skill));
  return `color ${race.setup.teams[team].color} ${counts} skills ${skills.join(" ")}`;
}

function lixLine({ number, x, y, facing, activity, frame, canRun, canClimb, canFloat, fuse }: LixState): string {
  const abilities = `${canRun ? "r" : ""}${canClimb ? "c" : ""}${canFloat ? "f" : ""}` || "-";
  return `lix ${number} ${x} ${y} ${facing === "left" ? "L" : "R"} ${activity} ${frame} ${abilities} ${fuse}`;
}
