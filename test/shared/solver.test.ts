import { describe, expect, test } from "vitest";
import { courseKind } from "../../shared/courses.js";
import { EARTH, LixMap, STEEL } from "../../shared/lix/index.js";
import { type Course, type Input, plainLineup, type SolverOptions } from "../../shared/race/index.js";
import { everySkill, FLOOR_Y, gadgetAt, hatchAt, makeLevel, randomGame } from "../support/lix-levels.js";
import { BUNDLED, bundled } from "./lix/bot/matches.js";
import { BUNDLED_WORLDS, bundledWorld } from "./party/support.js";

function solverOf(course: Course, options: Partial<SolverOptions> = {}) {
  return courseKind(course.map.kind).createSolver(course, { color: course.race.setup.teams[0].color, ...options });
}

function firstRun(course: Course, options: Partial<SolverOptions> = {}) {
  const solver = solverOf(course, options);
  while (!solver.best?.solved && !solver.isFinished && solver.work < 2_000_000) solver.advance(1000);
  return { solver, run: solver.best ?? expect.unreachable("no run was found") };
}

function playedTo(start: Course, inputs: readonly Input[], lastTick: number) {
  const course = start.clone();
  while (course.race.tick < lastTick && !course.isOver) {
    course.step(inputs.filter(({ tick }) => tick === course.race.tick + 1));
  }
  return course;
}

const MAPS = [...BUNDLED, ...BUNDLED_WORLDS.map((name) => ({ name, map: bundledWorld(name) }))];

describe.each(MAPS)("on $name the solver", ({ map }) => {
  test("solves the time trial in the tick that it says", () => {
    const course = map.start(plainLineup(1));
    const { run } = firstRun(course);
    expect(run.solved).toBe(true);
    expect(playedTo(course, run.inputs, run.lastPointTick).race.solvedTick).toBe(run.tick);
  });

  test("scores from the last starting position", () => {
    const course = map.start(plainLineup(map.info.players));
    const team = map.info.players - 1;
    const { run } = firstRun(course, { color: course.race.setup.teams[team].color });
    const pointsAt = (tick: number) => playedTo(course, run.inputs, tick).race.points(team);
    expect([pointsAt(Number(run.tick) - 1), pointsAt(run.lastPointTick)]).toEqual([0, run.points]);
  });
});

describe("the solver", () => {
  const start = () => bundled("boiler-room").map.start(plainLineup(2));

  test("gives the same run for the same seed and work, however that is dealt out", () => {
    const runAfter = (seed: number, portions: number) => {
      const solver = solverOf(start(), { seed });
      for (let portion = 0; portion < portions; portion++) solver.advance(100_000 / portions);
      return solver.best ?? expect.unreachable();
    };
    expect(runAfter(1, 125)).toEqual(runAfter(1, 1));
    expect(runAfter(2, 1)).not.toEqual(runAfter(1, 1));
  });

  test("goes on from the middle of a match, keeps to its pace, and lets the course be played on", () => {
    const course = playedTo(start(), [], 120);
    const [before, solver] = [course.clone(), solverOf(course, { clickTicks: 7, firstTick: 150 })];
    for (let step = 0; step < 200; step++) {
      course.step([]);
      solver.advance(1000);
    }
    const { inputs, lastPointTick } = solver.best ?? expect.unreachable();
    const gaps = inputs.map(({ tick }, index) => tick - (inputs[index - 1]?.tick ?? 143));
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(7);
    expect(playedTo(before, inputs, lastPointTick).race.points(0)).toBe(1);
  });

  test("brings a crowd home, and keeps no assignment that it could do without", () => {
    const course = bundled("four-furnaces").map.start(plainLineup(1));
    const { solver } = firstRun(course);
    solver.advance(1_000_000);
    const { inputs, points } = solver.best ?? expect.unreachable();
    expect([solver.isFinished, points >= 8]).toEqual([true, true]);
    const solvesWithout = (input: Input) =>
      playedTo(
        course,
        inputs.filter((other) => other !== input),
        4000,
      ).race.solvedTick !== undefined;
    expect(inputs.filter(solvesWithout)).toEqual([]);
  });

  test("takes a battle's only way home, though it costs the rest of the crowd", () => {
    const skills = { ...everySkill(0), digger: 1, floater: 1 };
    const level = {
      height: 400,
      initial: 100,
      overtimeSeconds: 60,
      skills,
      hatches: [hatchAt(40, 38), hatchAt(260, 38)],
    };
    const goals = [gadgetAt(0, 370, 100, 12), gadgetAt(220, 370, 100, 12)];
    const walls = [0, 100, 210, 310].map((left) => [left, 0, 10, 400, STEEL] as const);
    const map = new LixMap(
      makeLevel({ ...level, goals }, [[0, 40, 320, 10, EARTH], [0, 380, 320, 20, STEEL], ...walls]),
    );
    expect(firstRun(map.start(plainLineup(2))).run.points).toBe(1);
  });

  test("blasts a tunnel with one lix after another", () => {
    const skills = { ...everySkill(0), exploder: -1 };
    const level = {
      initial: 40,
      spawnInterval: 30,
      overtimeSeconds: 60,
      skills,
      goals: [gadgetAt(260, FLOOR_Y - 8, 12, 12)],
    };
    const steel = [
      [0, FLOOR_Y + 2, 320, 20, STEEL],
      [0, 0, 10, 160, STEEL],
    ] as const;
    const { run } = firstRun(new LixMap(makeLevel(level, [[100, 0, 120, 120, EARTH], ...steel])).start(plainLineup(1)));
    expect(run.solved).toBe(true);
    expect(run.inputs.length).toBeGreaterThan(3);
  });

  test("gives only runs that hold, on random levels with every kind of gadget", () => {
    let solved = 0;
    for (let seed = 0; seed < 40; seed++) {
      const { world } = randomGame(seed);
      const solver = solverOf(world, { seed });
      solver.advance(10_000);
      if (!solver.best) continue;
      solved++;
      const { inputs, lastPointTick, points } = solver.best;
      expect(playedTo(world, inputs, lastPointTick).race.points(0), `seed ${seed}`).toBe(points);
    }
    expect(solved).toBeGreaterThan(10);
  });

  test.each([MAPS[0], MAPS[MAPS.length - 1]])("refuses a color that does not play $name", ({ map }) => {
    expect(() => solverOf(map.start(plainLineup(2)), { color: "black" })).toThrow("black does not play");
  });
});
