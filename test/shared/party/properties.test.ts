import { beforeAll, expect, test } from "vitest";
import { mapContent } from "../../../shared/party/content.js";
import { sightOf } from "../../../shared/party/index.js";
import { partyKind } from "../../../shared/party/kind.js";
import { drawPermutation, InputSchedule, SeededRandom } from "../../../shared/race/index.js";
import { ThinParty } from "../../support/thin-party.js";
import { generatedMap, randomAction } from "./generated.js";
import { lineupOf, raceBots } from "./support.js";

const WORLDS = Number(process.env.PARTY_WORLDS ?? 30);
/** Too few for an overtime to run out, which would leave the last tick's commands unanswered. */
const TICKS = 150;

/** Random races on generated worlds, with a copy of the course after each tick. */
const races = [];

beforeAll(() => {
  for (let seed = 0; seed < WORLDS; seed++) {
    const random = new SeededRandom(seed);
    const map = generatedMap(seed);
    const colors = 1 + random.below(4);
    const lineup = lineupOf(colors, { permutation: drawPermutation(colors, (limit) => random.below(limit)) });
    const course = map.start(lineup);
    const race = { seed, map, lineup, inputs: [], events: [], history: [] };
    while (!course.isOver && course.race.tick < TICKS) {
      const tick = course.race.tick + 1;
      const inputs = lineup.players.map((_, player) => ({
        tick,
        player,
        action: randomAction(random, course, player),
      }));
      race.inputs.push(...inputs);
      race.events.push(...course.step(inputs));
      race.history.push(course.clone());
    }
    races.push(race);
  }
});

/** Fails with the seed and tick of the first party in the race for which `holds` is false. */
function always(holds) {
  const failures = races.flatMap(({ seed, history }) =>
    history.flatMap((course) =>
      course.parties.flatMap((_, team) => (holds(course, team) ? [] : [{ seed, tick: course.race.tick }])),
    ),
  );
  expect(failures.slice(0, 1)).toEqual([]);
}

test("no command sequence throws or loops, and the races reach what the other tests are about", () => {
  const codes = races.flatMap(({ events }) => events.map(({ code, type }) => code ?? type));
  const expected = [
    "entered-dungeon",
    "could-not-enter-dungeon",
    "fought-combat",
    "blocked-by-vehicle",
    "died",
    "scored",
  ];
  expect([...new Set(codes)]).toEqual(expect.arrayContaining(expected));
});

test("every command gets exactly one outcome, unless it still waits", () => {
  for (const { seed, inputs, events, history } of races) {
    const last = history.at(-1);
    const sent = inputs.filter(({ action }) => action.type === "command").length;
    const answered =
      events.filter(({ command }) => command).length + last.parties.filter(({ queued }) => queued).length;
    expect({ seed, answered }).toEqual({ seed, answered: sent });
  }
});

test("in a dungeon room every living member has a tile of its own, which it can pass", () => {
  always((course, team) => {
    const { place, members, npcs, terrains } = sightOf(course, team);
    if (place.kind !== "dungeon") return true;
    const { data } = course.map.world;
    const masks = data.members.map(({ mask }) => data.classes.filter((_, bit) => mask & (1 << bit)));
    const stands = ({ hp, at }, index) =>
      hp === 0 ? !at : at && masks[index].includes(terrains[place.terrain[at.y * place.width + at.x]].class);
    const tiles = [...members.flatMap(({ at }) => at ?? []), ...npcs].map(({ x, y }) => `${x},${y}`);
    return members.every(stands) && new Set(tiles).size === tiles.length;
  });
});

test("no vehicle is lost or doubled", () => {
  always(({ commons, parties, map: { world } }) => {
    const crews = [...parties, ...world.data.npcs.filter((_, npc) => commons.npcs[npc] !== "beaten")];
    const empty = commons.vehicles.filter((spot) => spot >= 0);
    const isInOnePlace = (spot, vehicle) =>
      crews.filter((crew) => crew.vehicle === vehicle).length === (spot >= 0 ? 0 : 1);
    return (
      commons.vehicles.every(isInOnePlace) &&
      new Set(empty).size === empty.length &&
      !empty.some((spot) => world.townAt.has(spot))
    );
  });
});

test("an NPC party is in combat exactly while one party fights it", () => {
  always(({ commons, parties }) =>
    commons.npcs.every(
      (status, npc) => parties.filter(({ combat }) => combat?.npc === npc).length === Number(status === "fighting"),
    ),
  );
});

test("clones, snapshots and a replay on the unpacked world all agree, tick for tick", () => {
  for (const { seed, map, lineup, inputs, history } of races) {
    const unpacked = partyKind.unpack(map.pack());
    const schedule = new InputSchedule(inputs);
    let replay = unpacked.start(lineup);
    const checksums = history.map(({ race: { tick } }) => {
      replay = tick % 2 === 0 ? replay.clone() : unpacked.restore(lineup, replay.serialize());
      replay.step(schedule.at(tick));
      return replay.checksum();
    });
    expect({ seed, checksums }).toEqual({ seed, checksums: history.map((course) => course.checksum()) });
    expect(new Set(checksums).size).toBe(checksums.length);
  }
});

test("a nuke by every color ends the race at any tick", () => {
  always((course, team) => {
    if (team > 0) return true;
    const copy = course.clone();
    copy.step(copy.parties.map((_, player) => ({ tick: copy.race.tick + 1, player, action: { type: "nuke" } })));
    return copy.isOver;
  });
});

/** What a client that runs the rules sees, in the thin client's words. */
function drawSight({ place, token, members, rivals, npcs, vehicles, portals, towns }) {
  const aboard = (vehicle) => (vehicle ? ` in ${vehicle.name} ${vehicle.facing}` : "");
  const things = [
    ...(token ? [token, ...rivals] : []).map((party) => ({ ...party, name: party.color + aboard(party.vehicle) })),
    ...members.filter(({ at }) => at).map(({ name, hp, at }) => ({ ...at, name: `${name} (${hp})` })),
    ...npcs.map((npc) => (token ? npc : { ...npc, name: `${npc.name} (${npc.hp})` })),
    ...portals.map((portal) => ({ ...portal, name: "portal" })),
    ...vehicles,
    ...towns,
  ].map(({ name, x, y }) => `${name} ${x},${y}`);
  return { width: place.width, height: place.height, terrain: Array.from(place.terrain), things: things.sort() };
}

test("a thin client that joins at any tick draws what a replica sees", () => {
  const overTheWire = (value) => JSON.parse(JSON.stringify(value));
  for (const { seed, map, lineup, inputs, history } of races) {
    const course = map.start(lineup);
    const schedule = new InputSchedule(inputs);
    const viewer = course.createViewer();
    const thin = new ThinParty(overTheWire(mapContent(map.world)));
    const joinTick = 1 + (seed % 30);
    for (let tick = 1; tick <= history.length; tick++) {
      course.step(schedule.at(tick));
      const changes = viewer.changes();
      if (tick < joinTick) continue;
      thin.apply(overTheWire(tick === joinTick ? viewer.whole() : changes));
      const [drawn, seen] = [thin.draw("red"), drawSight(sightOf(course, 0))].map((picture) => JSON.stringify(picture));
      if (drawn !== seen) expect({ seed, tick, drawn }).toEqual({ seed, tick, drawn: seen });
    }
    expect(thin.tick).toBe(joinTick <= history.length ? course.race.tick : -1);
  }
});

test("a bot solves every world that random play can solve", () => {
  const lineup = lineupOf(1);
  let solved = 0;
  for (const { seed, map } of races) {
    if (raceBots(map, lineup).statuses[0] === "finished") {
      solved++;
      continue;
    }
    const random = new SeededRandom(seed);
    for (let attempt = 0; attempt < 5; attempt++) {
      const course = map.start(lineup);
      for (let tick = 1; tick < 300 && !course.isOver; tick++)
        course.step([{ tick, player: 0, action: randomAction(random, course, 0) }]);
      expect({ seed, points: course.race.points(0) }).toEqual({ seed, points: 0 });
    }
  }
  expect(solved).toBeGreaterThan(WORLDS / 2);
});
