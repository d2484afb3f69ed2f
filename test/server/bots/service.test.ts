import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { afterAll, describe, expect, test, vi } from "vitest";
import { Forecast } from "../../../server/bots/forecast.js";
import { inlineBotService } from "../../../server/bots/inline.js";
import { BotPlayers } from "../../../server/bots/players.js";
import { openBotService } from "../../../server/bots/service.js";
import type { LoadedMap } from "../../../server/maps/loaded-map.js";
import type { MatchBots } from "../../../server/match/bots.js";
import {
  type Course,
  type CourseMap,
  type Input,
  InputSchedule,
  NUKE,
  plainLineup,
} from "../../../shared/race/index.js";
import { bundled } from "../../shared/lix/bot/matches.js";
import { bundledWorld } from "../../shared/party/support.js";

const loaded = (hash: string, course: CourseMap) => ({ ref: { hash }, course }) as LoadedMap;
const LIX = loaded("first-steps", bundled("first-steps").map);
const PARTY = loaded("port-run", bundledWorld("port-run"));
const WAIT = { timeout: 60_000 };

const errors: string[] = [];
const service = openBotService({
  threads: 1,
  logger: pino({ level: "error" }, { write: (line) => errors.push(line) }),
});
afterAll(() => service.close());

/** Plays as a room does, until the first player has scored or the match is over. */
async function playOn(course: Course, bots: MatchBots, pause: () => Promise<unknown> = () => sleep(4)) {
  const schedule = new InputSchedule();
  while (!course.isOver && course.race.points(0) === 0 && !course.race.hasNuked(0)) {
    const played = schedule.at(course.race.tick + 1);
    course.step(played);
    for (const input of bots.decide(course, played))
      schedule.add({ ...input, tick: Math.max(input.tick, course.race.tick + 1) });
    await pause();
  }
  bots.stop();
  return schedule.all();
}

describe("in threads", () => {
  test("lobbies on one map share a search, hear of its progress, and a later one finds it done", async () => {
    const heard: number[] = [];
    const [first, second] = [
      service.prepare(LIX, 2, () => {}),
      service.prepare(LIX, 2, () => heard.push(second.progress)),
    ];
    expect(second.progress).toBe(0);
    first.cancel();
    await vi.waitUntil(() => second.progress === 1, WAIT);
    expect(heard).toEqual([...new Set(heard)].sort());
    expect(heard.at(-1)).toBe(1);
    second.cancel();
    const [later, otherSeating] = [2, 3].map((colors) => service.prepare(LIX, colors, () => {}));
    expect([later.progress, otherSeating.progress]).toEqual([1, 0]);
    otherSeating.cancel();
  });

  test.each([LIX, PARTY])("a bot takes over $ref.hash in mid-play, as after a recovery, and scores", async (map) => {
    const lineup = plainLineup(2);
    const course = map.course.start(lineup);
    while (course.race.tick < 200) course.step([]);
    await playOn(course, service.start(map, lineup, ["hard", undefined], 1));
    expect(course.race.points(0)).toBeGreaterThan(0);
    expect(errors).toEqual([]);
  });

  test("bots that fail again and again resign, and the log says why", async () => {
    const broken = loaded("broken", { kind: "lix", pack: () => new Uint8Array(3) } as CourseMap);
    const search = service.prepare(broken, 2, () => {});
    await vi.waitUntil(() => search.progress === 1, WAIT);
    search.cancel();
    const lineup = plainLineup(2);
    const inputs = await playOn(LIX.course.start(lineup), service.start(broken, lineup, ["easy", undefined], 1));
    expect(inputs).toMatchObject([{ player: 0, action: NUKE }]);
    expect(errors.splice(0).join()).toContain("packed Lix map");
  });
});

describe("inline", () => {
  const { players, permutation } = plainLineup(2);
  const lineup = { players: [...players, { ...players[0], number: 2 }], permutation };
  const inputsOf = (map: LoadedMap) =>
    playOn(
      map.course.start(lineup),
      inlineBotService().start(map, lineup, ["easy", undefined, "normal"], 5),
      setImmediate,
    );

  test.each([LIX, PARTY])("the best bot of a color plays $ref.hash for it, the same way each time", async (map) => {
    const inputs = await inputsOf(map);
    expect(new Set(inputs.map(({ player }) => player))).toEqual(new Set([2]));
    expect(await inputsOf(map)).toEqual(inputs);
  });
});

test("a forecast shows the bots each tick once, and takes in what people do", () => {
  const lineup = plainLineup(2);
  const players = new BotPlayers(LIX.course, { lineup, levels: [], seed: 1, openings: [] });
  const seen: string[] = [];
  vi.spyOn(players, "decide").mockImplementation(({ race }) => {
    seen.push(`${race.tick}${race.hasNuked(1) ? " nuked" : ""}`);
    return [];
  });
  const forecast = new Forecast(LIX.course.start(lineup), players);
  for (const played of [[], [{ tick: 2, player: 1, action: NUKE }], []] as Input[][]) {
    forecast.confirm(played);
    while (forecast.decideNext(2));
  }
  expect(seen).toEqual(["1", "2", "3", "4 nuked", "5 nuked"]);
});
