import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { loadWorld } from "../../../shared/party/files/load.js";
import { sightOf } from "../../../shared/party/index.js";
import { partyKind } from "../../../shared/party/kind.js";
import { PartyMap } from "../../../shared/party/map.js";
import { InputSchedule, NO_HANDICAP, PLAYER_COLORS } from "../../../shared/race/index.js";
import { PROJECT_ROOT } from "../../support/cli.js";

export const BUNDLED_WORLDS = ["overland-sprint", "port-run", "dungeon-crawl"];
export const readProjectFile = (path) => readFileSync(join(PROJECT_ROOT, path));
export const bytesOf = (text) => new TextEncoder().encode(text);

/** A place from its rows, which are given in one text with spaces between them. */
const place =
  (kind) =>
  (rows, extra = {}) => ({ kind, grid: `${rows.split(" ").join("\n")}\n`, ...extra });
export const wilderness = place("wilderness");
export const room = place("dungeon");
export const arena = place("combat");
export const town = (rows, parent?) => place("town")(rows, { parent });

/** A tile of the wilderness `w`. */
export const w = (x, y = 0) => ["w", x, y];

export const ship = (...at) => ({ name: "ship", mask: ["water"], at });
export const enemy = (at, character = {}, extra = {}) => ({
  name: "wolves",
  at,
  hostile: true,
  characters: [{ name: "wolf", hp: 1, damage: 1, ...character }],
  ...extra,
});
export const monk = (...at) => ({ name: "a monk", at });
export const portal = (from, to, auto = true) => ({ from, to, auto });
export const member = (name, extra = {}) => ({ name, hp: 10, damage: 1, ...extra });
export const partyOf = (...members) => ({ mask: ["land"], largest: members.length, members });
export const pair = partyOf(member("Ann"), member("Bob"));

/** A world file with one walker, who starts at the top left of the wilderness `w`. `.` is grass, `~` sea and `#` wall. */
export function worldYaml({ places, ...rest }) {
  return stringify(
    {
      format: 1,
      title: "Test",
      players: 1,
      ticksPerAction: 1,
      party: partyOf(member("Ann")),
      terrains: {
        grass: { class: "land", combat: "field" },
        sea: { class: "water", combat: "field" },
        wall: { class: "rock", combat: "field" },
      },
      legend: { ".": "grass", "~": "sea", "#": "wall" },
      places: { field: arena("... ... ..."), ...places },
      starts: [["w", 0, 0]],
      ...rest,
    },
    { aliasDuplicateObjects: false },
  );
}

export function mapOfFile(bytes) {
  const { world, problems } = loadWorld(bytes, { searchRoutes: false });
  if (!world) throw new Error(problems.map(({ message }) => message).join("\n"));
  return new PartyMap(world);
}

export const bundledWorld = (name) => mapOfFile(readProjectFile(`maps/${name}.yaml`));
export const mapOf = (world) => mapOfFile(bytesOf(worldYaml(world)));

/** Player `n` has the `n`th color. */
export function lineupOf(count, { permutation = [...Array(count).keys()], handicaps = [] } = {}) {
  const players = PLAYER_COLORS.slice(0, count).map((color, number) => ({
    number,
    name: color,
    color,
    handicap: { ...NO_HANDICAP, ...handicaps[number] },
  }));
  return { players, permutation };
}

const WAYS = { n: "north", e: "east", s: "south", w: "west" };

/** `e` is a step east; others are a verb and its values, such as `attack e`, `blink 2 0` or `mode solo 1`. */
export function action(text) {
  if (text === "nuke") return { type: "nuke" };
  const [verb, a, b] = text in WAYS ? ["step", text] : text.split(" ");
  const fields =
    {
      enter: { side: WAYS[a] },
      teleport: { name: a },
      blink: { x: Number(a), y: Number(b) },
      mode: { mode: a, member: b && Number(b) },
    }[verb] ??
    (a && { direction: WAYS[a] });
  const parsed = partyKind.parseAction({ verb, ...fields });
  if ("error" in parsed) throw new Error(parsed.error);
  return parsed.action;
}

/** A race whose parties have just set out. */
export class Game {
  course;
  events = [];

  constructor(world, lineup = lineupOf(1)) {
    this.course = mapOf(world).start(lineup);
    this.idle(15);
  }

  /** One tick. Each argument is the commands of one player, with commas between them. */
  tick(...commands) {
    const tick = this.course.race.tick + 1;
    const inputs = commands.flatMap((texts, player) =>
      texts ? texts.split(", ").map((text) => ({ tick, player, action: action(text) })) : [],
    );
    const events = this.course.step(inputs);
    this.events.push(...events);
    return events.filter(({ type }) => type === "outcome");
  }

  /** One command a tick. Returns the code of the last outcome. */
  do(commands, player = 0) {
    const outcomes = commands.split(", ").flatMap((text) => this.tick(...Array(player).fill(""), text));
    return outcomes.at(-1)?.code;
  }

  idle(ticks) {
    for (let tick = 0; tick < ticks; tick++) this.tick();
  }

  get message() {
    return this.events.findLast(({ type }) => type === "outcome").message;
  }

  sight(team = 0) {
    return sightOf(this.course, team);
  }

  /** Such as `w 1,0`, `w 1,0 ship`, or with a tile for each member `cave 1,0 0,0 -`. */
  where(team = 0) {
    const { place, token, members } = this.sight(team);
    const points = token ? [token] : members.map(({ at }) => at);
    const name = place.kind === "combat" ? "combat" : place.name;
    return [name, ...points.map(point), ...(token?.vehicle ? [token.vehicle.name] : [])].join(" ");
  }

  /** The points of `npcs` or `vehicles` in the party's place. */
  tilesOf(things, team = 0) {
    return this.sight(team)[things].map(point).join(" ");
  }
}

const point = (at) => (at ? `${at.x},${at.y}` : "-");

/** Bots play every color to the end. Each action lands `lag()` ticks late, in the order sent. */
export function raceBots(map, lineup, { level = "hard", lag = () => 0, ticksMax = 5000 } = {}) {
  const course = map.start(lineup);
  const bots = lineup.players.map(({ color, number }) =>
    partyKind.createBot(map, { color, level, seed: number, people: [] }),
  );
  const schedule = new InputSchedule();
  const events = [];
  while (!course.isOver && course.race.tick < ticksMax) {
    for (const [player, bot] of bots.entries()) {
      for (const action of bot.decide(course)) schedule.add({ tick: course.race.tick + 1 + lag(), player, action });
    }
    events.push(...course.step(schedule.at(course.race.tick + 1)));
  }
  return { course, events, inputs: schedule.all(), statuses: course.parties.map(({ status }) => status) };
}
