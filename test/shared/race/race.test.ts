import { describe, expect, test } from "vitest";
import {
  type Fraction,
  InputSchedule,
  mergeHandicaps,
  NO_HANDICAP,
  PLAYER_COLORS,
  Race,
  scaleCount,
  setUpRace,
  standings,
} from "../../../shared/race/index.js";

function raceOf({ colors = 2, exits = 1, overtime = 0, scores = [] as Fraction[] } = {}) {
  const players = PLAYER_COLORS.slice(0, colors).map((color, number) => ({
    number,
    name: color,
    color,
    handicap: { ...NO_HANDICAP, score: scores[number] ?? NO_HANDICAP.score },
  }));
  const layout = { hatchCount: 1, exitCount: exits, overtimeTicks: overtime, requiredPoints: 2 };
  return Race.start(setUpRace(layout, { players, permutation: players.map(({ number }) => number) }), 100);
}

const pointsOf = (race: Race) => race.setup.teams.map((_, team) => race.points(team));

function pass(race: Race, ticks: number) {
  for (let tick = 0; tick < ticks; tick++) race.beginTick();
}

describe("scoring", () => {
  test.each([
    { rule: "SC2: an owner scores alone", team: 2, exits: [0], points: [0, 0, 1, 0] },
    { rule: "SC2: a stranger scores for every owner", team: 1, exits: [0], points: [1, 0, 1, 0] },
    { rule: "SC4: overlapping exits all count", team: 0, exits: [0, 1], points: [1, 1, 0, 1] },
  ])("$rule", ({ team, exits, points }) => {
    const race = raceOf({ colors: 4, exits: 2 });
    race.enterExits(team, exits);
    expect(pointsOf(race)).toEqual(points);
  });

  test("SC4: one runner brings a color at most one point", () => {
    const race = raceOf({ exits: 4 });
    race.enterExits(1, [0, 2]);
    expect(pointsOf(race)).toEqual([1, 0]);
  });

  test("EN4, EN5: exact scores rank, and a tie shares its rank", () => {
    const half: Fraction = [1, 2];
    const race = raceOf({ colors: 4, overtime: 99, scores: [[1, 1], half, half] });
    for (const [team, points] of [7, 15, 14, 0].entries()) {
      for (let point = 0; point < points; point++) race.enterExits(team, [0]);
    }
    expect(standings(race)).toEqual([
      { color: "orange", points: 15, score: 7.5, rank: 1 },
      { color: "red", points: 7, score: 7, rank: 2 },
      { color: "yellow", points: 14, score: 7, rank: 2 },
      { color: "green", points: 0, score: 0, rank: 4 },
    ]);
  });
});

describe("overtime", () => {
  test("OT2, SC6: in a race the first point closes the exits when its tick is over", () => {
    const race = raceOf({ colors: 3 });
    race.enterExits(0, [0]);
    expect([race.timeIsUp, race.exitsAreOpen, race.takesInput(1)]).toEqual([true, true, false]);
    pass(race, 1);
    expect(race.exitsAreOpen).toBe(false);
  });

  test("OT4, OT5: a color that is done calls overtime with its first point", () => {
    const race = raceOf({ overtime: 30 });
    race.pressNuke(0);
    pass(race, 10);
    expect([race.overtimeState, race.overtimeTicksLeft]).toEqual(["idle", 30]);
    race.enterExits(0, [0]);
    pass(race, 29);
    expect([race.overtimeState, race.overtimeTicksLeft, race.exitsAreOpen]).toEqual(["running", 1, true]);
    pass(race, 1);
    expect([race.overtimeState, race.overtimeTicksLeft, race.exitsAreOpen]).toEqual(["over", 0, false]);
  });

  test("OT5: time is up at once when every color is done, with or without points", () => {
    const race = raceOf({ overtime: 30 });
    race.pressNuke(0);
    race.markDone(1);
    expect([race.timeIsUp, race.exitsAreOpen]).toEqual([true, true]);
  });

  test("OT8: closed exits open for the tick in which the last color becomes done", () => {
    const race = raceOf();
    race.enterExits(0, [0]);
    pass(race, 75);
    race.markDone(0);
    expect(race.exitsAreOpen).toBe(false);
    race.markDone(1);
    expect(race.exitsAreOpen).toBe(true);
    pass(race, 1);
    expect(race.exitsAreOpen).toBe(false);
  });

  test("OT1, SG2: a lone color has no race rule, and solves the map with the required points", () => {
    const race = raceOf({ colors: 1, overtime: 30 });
    for (let point = 0; point < 3; point++) {
      pass(race, 5);
      race.enterExits(0, [0]);
    }
    expect([race.solvedTick, race.overtimeState, race.overtimeTicksLeft]).toEqual([110, "idle", 0]);
  });

  test("a clone and a restored race go their own way", () => {
    const race = raceOf();
    const copies = [race.clone(), Race.restore(race.setup, race.save())];
    race.enterExits(0, [0]);
    expect(copies.map(pointsOf)).toEqual([
      [0, 0],
      [0, 0],
    ]);
  });
});

describe("handicaps", () => {
  test("HC2: counts round up, and infinite stays", () => {
    expect([scaleCount(20, [1, 3]), scaleCount(1, [1, 10]), scaleCount(0, [1, 2]), scaleCount(-1, [1, 2])]).toEqual([
      7, 1, 0, -1,
    ]);
  });

  test.each([
    { team: "1/1 1/2", mean: "3/4" },
    { team: "1/1 5/6 1/3", mean: "13/18" },
    { team: "19/20 5/6", mean: "107/120" },
    { team: "19/20 1/7", mean: "19/35" },
    { team: "19/20 ".repeat(50).trim(), mean: "19/20" },
  ])("HC6: the mean of a team is $mean", ({ team, mean }) => {
    const handicaps = team.split(" ").map((text) => ({ ...NO_HANDICAP, lix: text.split("/").map(Number) as never }));
    expect(mergeHandicaps(handicaps).lix.join("/")).toBe(mean);
  });

  test("HC5: delays are averaged, rounding down", () => {
    expect(mergeHandicaps([NO_HANDICAP, { ...NO_HANDICAP, delay: 75 }]).delay).toBe(37);
  });
});

test("IN2: inputs go by tick, then by player, then in the order given", () => {
  const given = ["2 1 a", "1 5 b", "2 0 c", "2 1 d", "2 0 e"].map((text) => text.split(" "));
  const schedule = new InputSchedule(
    given.map(([tick, player, type]) => ({ tick: +tick, player: +player, action: { type } })),
  );
  expect(schedule.all().map(({ action }) => action.type)).toEqual(["b", "c", "e", "a", "d"]);
});
