import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { Timeline } from "../../../client-sdk/web/watch/timeline.js";
import { TimelinePlayer } from "../../../client-sdk/web/watch/timeline-player.js";
import {
  type CourseMap,
  type Input,
  InputSchedule,
  type Lineup,
  NO_HANDICAP,
  NUKE,
  SeededRandom,
} from "../../../shared/index.js";
import { KINDS, loadBundled } from "../../support/kinds.js";

const LAST_TICK = 500;

const lineup: Lineup = {
  players: (["red", "blue"] as const).map((color, number) => ({ number, color, name: color, handicap: NO_HANDICAP })),
  permutation: [0, 1],
};

describe.each(KINDS)("a timeline of a $kind course", ({ map: id, randomAction }) => {
  let map: CourseMap;
  const random = new SeededRandom(7);
  const inputs: Input[] = Array.from({ length: 60 }, (_, index) => ({
    tick: 20 + index * 7,
    player: random.below(2),
    action: randomAction(random),
  }));

  /** The checksum at each tick, by plain stepping. */
  function straightRun(given: readonly Input[]) {
    const [course, schedule] = [map.start(lineup), new InputSchedule(given)];
    const checksums = [course.checksum()];
    while (checksums.length <= LAST_TICK) {
      course.step(schedule.at(course.race.tick + 1));
      checksums.push(course.checksum());
    }
    return checksums;
  }

  beforeAll(async () => {
    map = (await loadBundled(id))[0].course;
  });

  test("any order of seeks gives the course of a straight run", () => {
    const truth = straightRun(inputs);
    const seeks = fc.array(fc.oneof(fc.nat(LAST_TICK), fc.constantFrom(149, 150, 151, 300)), { maxLength: 8 });
    const holds = fc.property(seeks, fc.boolean(), (ticks, isSurveyed) => {
      const timeline = new Timeline(map, { lineup, inputs });
      for (const { tick } of isSurveyed ? timeline.playAhead() : []) if (tick === LAST_TICK) break;
      for (const tick of ticks) expect(timeline.seek(tick).checksum()).toBe(truth[tick]);
    });
    fc.assert(holds, { seed: 1, numRuns: 30 });
  });

  test("taking back one player's later inputs keeps the other's, and no stale checkpoint", () => {
    const timeline = new Timeline(map, { lineup, inputs });
    const before = timeline.seek(LAST_TICK).checksum();
    timeline.seek(100);
    timeline.takeBack(1);
    const truth = straightRun(inputs.filter(({ player, tick }) => player === 0 || tick <= 100));
    expect(truth[LAST_TICK]).not.toBe(before);
    expect(timeline.seek(LAST_TICK).checksum()).toBe(truth[LAST_TICK]);
  });

  test("an input given after a rewind changes what follows, and the survey ends with the course", () => {
    const timeline = new Timeline(map, { lineup, inputs: [] });
    timeline.seek(LAST_TICK);
    timeline.seek(100);
    for (const player of [0, 1]) timeline.give(player, NUKE);
    const end = timeline.seek(LAST_TICK);
    expect(end.isOver).toBe(true);
    expect(Array.from(timeline.playAhead(), ({ tick }) => tick).at(-1)).toBe(end.race.tick);
  });

  test("a player keeps its pace, skips a stall, and is silent while seeking", () => {
    const playback = new TimelinePlayer(new Timeline(map, { lineup, inputs }));
    const heard: number[] = [];
    playback.onEvent(({ tick }) => heard.push(tick));
    let now = 0;
    const playFor = (frames: number) => {
      for (let frame = 0; frame < frames; frame++) {
        now += 125;
        playback.frame(now);
      }
      return playback.timeline.course;
    };
    playback.frame(now);
    expect(playFor(8).race.tick).toBe(15);
    playback.shiftSpeed(2);
    expect(playFor(8).race.tick).toBe(75);
    now += 60_000;
    expect(playFor(1).race.tick).toBe(90);
    playback.setPaused(true);
    expect(playFor(8).race.tick).toBe(90);
    playback.seek(400);
    expect(heard.length).toBeGreaterThan(0);
    expect(Math.max(...heard)).toBeLessThanOrEqual(90);
  });
});
