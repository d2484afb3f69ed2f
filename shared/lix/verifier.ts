import { exactValue } from "../race/fraction.js";
import type { Race } from "../race/race.js";
import type { Recording } from "../race/recording.js";
import { standings } from "../race/standings.js";
import type { LixAction } from "./actions.js";
import { stateHash, TerrainHasher } from "./hashes.js";
import type { LixMap } from "./map.js";
import { MATCH_IDLE_TICKS_MAX, Playback, type PlaybackEnd } from "./playback.js";

const CHECKPOINT_INTERVAL_TICKS = 100;

export interface LixVerdict {
  /** One color has solved the level, or a match of several has come to its end. */
  readonly ok: boolean;
  readonly summary: string;
  readonly columns: Record<string, unknown>;
}

/** The first tick at which each came to pass. */
interface Milestones {
  overtime_tick: number | null;
  overtime_end_tick: number | null;
  all_out_tick: number | null;
}

/** Hashing takes longer than playing. Without `hashes`, the columns lack them and the checkpoints. */
export function verifyLix(map: LixMap, recording: Recording<LixAction>, { hashes = true } = {}): LixVerdict {
  const playback = new Playback(map, recording);
  const { world } = playback;
  const { race } = world;
  const terrainHasher = hashes ? new TerrainHasher(world.terrain) : undefined;
  const checkpoints: string[] = [];
  const milestones: Milestones = { overtime_tick: null, overtime_end_tick: null, all_out_tick: null };
  while (playback.outcome === undefined) {
    playback.step();
    if (race.overtimeHasBegun) milestones.overtime_tick ??= race.tick;
    if (race.timeIsUp) milestones.overtime_end_tick ??= race.tick;
    if (playback.allAreOutOfLix) milestones.all_out_tick ??= race.tick;
    if (terrainHasher && race.tick % CHECKPOINT_INTERVAL_TICKS === 0) {
      checkpoints.push(`${race.tick}:${stateHash(world)}:${terrainHasher.current()}`);
    }
  }
  const { outcome } = playback;
  const { ok, summary, columns } = playback.hasOneColor
    ? judgeProof(race, outcome)
    : judgeMatch(race, outcome, milestones);
  if (!terrainHasher) return { ok, summary, columns: { ...columns, final_tick: race.tick } };
  const ending = { final_tick: race.tick, final_hash: stateHash(world), final_terrain: terrainHasher.current() };
  return { ok, summary, columns: { ...columns, ...ending, checkpoints } };
}

function judgeProof(race: Race, verdict: PlaybackEnd): LixVerdict {
  const saved = race.points(0);
  const required = race.setup.requiredPoints;
  return {
    ok: verdict === "solved",
    summary: `${verdict} at tick ${race.tick}: ${saved} saved, ${required} required`,
    columns: { verdict, saved, required },
  };
}

function judgeMatch(race: Race, outcome: PlaybackEnd, milestones: Milestones): LixVerdict {
  const { teams } = race.setup;
  const ok = outcome === "finished";
  const ranking = standings(race)
    .map(({ color }) => `${color} ${exactValue(race.score(race.teamOfColor(color)))}`)
    .join(", ");
  const ending = ok
    ? `finished at tick ${race.tick}`
    : `unfinished at tick ${race.tick}, ${MATCH_IDLE_TICKS_MAX} ticks after the last input`;
  return {
    ok,
    summary: `${ending}: ${ranking}`,
    columns: {
      colors: teams.map(({ color }) => color),
      saved: teams.map((_, team) => race.points(team)),
      scores: teams.map((_, team) => exactValue(race.score(team))),
      ...milestones,
    },
  };
}
