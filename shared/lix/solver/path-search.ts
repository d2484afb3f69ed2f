import FlatQueue from "flatqueue";
import type { SeededRandom } from "../../race/random.js";
import type { Work } from "../../race/solver.js";
import { Activity, ADDERS, isIn, REMOVERS, setOf } from "../activities.js";
import { basePriority, QUEUING_PRIORITY, REFUSED } from "../assignment.js";
import { mix } from "../bytes.js";
import type { LixEvent } from "../events.js";
import { SAFE_FALL_PIXELS } from "../jobs/faller.js";
import { isOnItsFeet } from "../jobs/walker.js";
import type { Lix } from "../lix.js";
import { Flag } from "../lix-record.js";
import { SKILLS, type Skill } from "../skills.js";
import type { WorldState } from "../state.js";
import { type Click, clickOn, isPersonal, type Order } from "./click.js";
import type { Distances } from "./distances.js";
import { Sandbox, type Saved } from "./sandbox.js";
import type { Pace, Style } from "./style.js";
import { couldWork } from "./surroundings.js";
import type { Tips } from "./tips.js";

const WORKING = ADDERS | REMOVERS | setOf("shrugger", "shrugger2", "blocker");
const FALLING = setOf("faller", "tumbler", "jumper");
const STANDING = setOf("shrugger", "shrugger2", "blocker");
const SACRIFICES: readonly Skill[] = ["blocker", "cuber", "exploder", "imploder", "batter"];
const REGION_SHIFT = 6;
/** A try ends after this many cells that were reached as well before, or this many ticks with no new cell. */
const KNOWN_CELLS_MAX = 3;
const PATIENCE_TICKS = { alone: 400, together: 80, afterSacrifice: 500 };
/** Bounds the memory of a search, to about 40 MB. A node with terrain of its own counts for several. */
const NODES_MAX = 80_000;
const NODES_PER_TERRAIN = 5;
const ADVANCES_MAX = 30;
const WORK_PER_PAUSE = 300;

export interface PathRequest {
  readonly world: WorldState;
  readonly team: number;
  /** The lix to steer. With several, one can block or blast for the others. */
  readonly steered: readonly number[];
  /** The later orders of the other lix. */
  readonly others: readonly Order[];
  /** The tick of the team's latest click. */
  readonly lastClickTick: number;
  readonly exits: readonly number[];
  readonly distances: Distances;
  readonly tips: Tips;
  readonly style: Style;
  readonly pace: Pace;
  readonly random: SeededRandom;
  /** Only a path that arrives by this tick is wanted. */
  readonly lastTick: number;
}

export interface Path {
  readonly clicks: readonly Click[];
  /** The lix that gets there, and when. */
  readonly lix: number;
  readonly tick: number;
}

/** A path that stops short of the exits. */
export interface Advance extends Path {
  readonly distance: number;
  readonly region: number;
}

/** The clicks that lead to a moment, latest first. */
interface Trail {
  readonly click?: Click;
  readonly previous?: Trail;
  readonly tick: number;
  readonly price: number;
  /** The uses left of each skill, less those that other lix will need. */
  readonly stock: readonly number[];
  /** Tells apart trails that have spent other skills. */
  readonly spent: number;
  /** A bit for each steered lix that has had a personal skill. */
  readonly favored: number;
}

/** The cheapest known arrival in a cell: a square of the map, with a facing, abilities and a job. */
interface Node {
  /** Dropped once the cell has been reached more cheaply. */
  saved?: Saved;
  readonly trail: Trail;
  /** An index into the steered lix. */
  readonly who: number;
  readonly cost: number;
  readonly rank: number;
  readonly region: number;
  readonly blocks: boolean;
  /** For how many ticks the lix stayed in the cell, and why it left. */
  ticks: number;
  ending: "onward" | "wall" | "edge" | "tip";
  tries: number;
}

/** What one try remembers of a steered lix. */
interface Watch {
  cell: number;
  dir: number;
  node?: Node;
}

/**
 * Looks for a way to an exit for one lix, or a few. It is a best-first search over the real physics: it takes the most
 * promising node, plays on from it with each skill that could help, and keeps every cell that it reaches more cheaply.
 */
export class PathSearch {
  work = 0;
  private readonly sandbox: Sandbox;
  private readonly queue = new FlatQueue<Node>();
  private readonly nodes = new Map<number, Node>();
  private readonly triesByRegion = new Map<number, number>();
  private readonly busyTicks = new Set<number>();
  private readonly watches: Watch[];
  private readonly skills: readonly Skill[];
  private trail: Trail;
  private size = 0;
  private reportedWork = 0;
  private readonly nearestByRegion = new Map<number, Omit<Advance, "clicks"> & { readonly trail: Trail }>();
  private found?: Path;
  /** The cheapest arrival at an exit so far, without and with personal skills. */
  private readonly bounds = [Infinity, Infinity];

  constructor(private readonly request: PathRequest) {
    const { world, team, steered, others, pace, style } = request;
    this.sandbox = new Sandbox(world, team, steered, others);
    this.watches = steered.map(() => ({ cell: 0, dir: 0 }));
    for (const { tick } of others) {
      for (let near = 1 - pace.clickTicks; near < pace.clickTicks; near++) this.busyTicks.add(tick + near);
    }
    const stock = SKILLS.map((skill) => {
      const left = world.skillsLeft(team, skill);
      return left < 0 ? Infinity : left - others.filter((order) => order.skill === skill).length;
    });
    this.skills = SKILLS.filter((skill, index) => {
      return stock[index] > 0 && style.prices[index] < Infinity && (steered.length > 1 || !SACRIFICES.includes(skill));
    });
    this.trail = { tick: request.lastClickTick, price: 0, stock, spent: 0, favored: 0 };
    const first = {
      saved: this.sandbox.save(),
      trail: this.trail,
      who: 0,
      cost: 0,
      rank: 0,
      region: -1,
      blocks: false,
    };
    this.queue.push({ ...first, ticks: 1, ending: "tip", tries: 0 }, 0);
  }

  /** The next path that is cheaper than those before, or undefined once the search has run out of ideas or room. */
  *next(): Work<Path | undefined> {
    const { queue, request } = this;
    this.found = undefined;
    while (!this.found && queue.length > 0 && this.size < NODES_MAX) {
      const queuedAs = queue.peekValue() as number;
      const node = queue.pop() as Node;
      this.work += 0.3;
      if (!node.saved || node.cost >= this.boundOf(node.trail, node.who)) continue;
      // Its region has been tried since it was queued.
      if (this.priorityOf(node) <= queuedAs + 4 * request.style.crowding) this.expand(node, node.saved);
      if (node.tries < request.style.triesMax) queue.push(node, this.priorityOf(node));
      const work = this.work - this.reportedWork;
      if (work < WORK_PER_PAUSE) continue;
      this.reportedWork = this.work;
      yield work;
    }
    yield this.work - this.reportedWork + 1;
    this.reportedWork = this.work;
    return this.found;
  }

  /** For each region that took a click to reach, the path that has got nearest to an exit there. The nearest first. */
  get advances(): Advance[] {
    const nearest = [...this.nearestByRegion.values()]
      .filter(({ trail }) => trail.click)
      .sort((a, b) => a.distance - b.distance);
    return nearest.slice(0, ADVANCES_MAX).map(({ trail, ...rest }) => ({ ...rest, clicks: clicksOf(trail) }));
  }

  private priorityOf({ rank, tries, region }: Node): number {
    const { retry, crowding } = this.request.style;
    return rank + retry * tries + crowding * (this.triesByRegion.get(region) ?? 0);
  }

  private isFavored(trail: Trail, who: number): number {
    return this.request.style.leadsCrowd ? (trail.favored >> who) & 1 : 0;
  }

  private boundOf(trail: Trail, who: number): number {
    return Math.min(this.bounds[0], this.bounds[this.isFavored(trail, who)]);
  }

  private expand(node: Node, saved: Saved): void {
    const { random, tips, pace } = this.request;
    node.tries++;
    this.triesByRegion.set(node.region, (this.triesByRegion.get(node.region) ?? 0) + 1);
    if (!tips.isEmpty && (node.region < 0 || random.chance(0.1))) this.play(node, saved, 0, undefined, true);
    if (node.ending === "tip") this.play(node, saved, 0, undefined, false);
    for (const skill of this.skills) {
      if (node.trail.stock[SKILLS.indexOf(skill)] <= 0 || !random.chance(chanceToTry(skill, node))) continue;
      const latest = Math.max(0, node.ticks - 1 - (node.ending === "onward" ? 0 : pace.marginTicks));
      const isLastMoment = node.ending !== "onward" && node.tries === 1 && random.chance(0.6);
      this.play(
        node,
        saved,
        isLastMoment ? latest : random.below(latest + 1),
        skill,
        !tips.isEmpty && random.chance(0.8),
      );
    }
  }

  /** One try: waits, gives the skill, and goes on for as long as that leads somewhere new. */
  private play(from: Node, saved: Saved, delay: number, skill: Skill | undefined, followsTips: boolean): void {
    const { sandbox, watches, request } = this;
    const isAlone = watches.length === 1;
    sandbox.load(saved);
    this.trail = from.trail;
    let order: Click | undefined;
    for (let waited = 0; waited < delay; waited++) sandbox.step(undefined);
    this.work += 0.5 + delay * sandbox.workPerTick;
    if (skill) {
      const lix = this.select(from.who);
      order = couldWork(lix, skill) ? this.click(lix, from.who, skill) : undefined;
      if (!order) return;
    }
    for (const watch of watches) {
      watch.cell = 0;
      watch.node = undefined;
    }
    const patience = isAlone ? PATIENCE_TICKS.alone : PATIENCE_TICKS.together;
    const waitsLong = !isAlone && (!skill || SACRIFICES.includes(skill));
    let lastTick = sandbox.tick + (waitsLong ? PATIENCE_TICKS.afterSacrifice : patience);
    let knownCells = skill ? 0 : -KNOWN_CELLS_MAX;
    while (sandbox.tick < lastTick && sandbox.tick < request.lastTick && (!isAlone || knownCells < KNOWN_CELLS_MAX)) {
      const events = sandbox.step(order);
      this.work += sandbox.workPerTick;
      if (events.length > 0 && this.noteArrivals(events)) return;
      order = undefined;
      for (let who = 0; who < watches.length; who++) {
        const lix = this.select(who);
        if (!lix.healthy) {
          if (isAlone) return;
          continue;
        }
        const news = this.look(lix, who);
        if (news === "new") [knownCells, lastTick] = [0, Math.max(lastTick, sandbox.tick + patience)];
        else if (news === "known") knownCells++;
        order ??= this.react(lix, who, followsTips);
      }
    }
  }

  private select(who: number): Lix {
    return this.sandbox.world.actor.select(this.request.team, this.request.steered[who]);
  }

  /** Adds a click for the coming tick to the trail, if the rules, the stock and the pace allow it. */
  private click(lix: Lix, who: number, skill: Skill): Click | undefined {
    const { pace, style } = this.request;
    const { trail } = this;
    const index = SKILLS.indexOf(skill);
    const tick = this.sandbox.tick + 1;
    const priority = basePriority(lix, skill);
    if (priority === REFUSED || (priority === QUEUING_PRIORITY && skill === "builder") || trail.stock[index] <= 0) {
      return undefined;
    }
    if (tick - trail.tick < pace.clickTicks || this.busyTicks.has(tick) || style.prices[index] === Infinity) {
      return undefined;
    }
    const click = clickOn(lix, skill);
    const isCounted = trail.stock[index] < Infinity;
    this.trail = {
      click,
      previous: trail,
      tick,
      price: trail.price + style.prices[index] + 3 * Math.max(0, pace.easyClickTicks - (tick - trail.tick)),
      stock: isCounted ? trail.stock.with(index, trail.stock[index] - 1) : trail.stock,
      spent: trail.stock[index] <= style.scarceStock ? (trail.spent + mix(index, 1)) | 0 : trail.spent,
      favored: isPersonal(skill) ? trail.favored | (1 << who) : trail.favored,
    };
    return click;
  }

  /** What is given without a choice: a floater against a deadly fall, and what a tip says. */
  private react(lix: Lix, who: number, followsTips: boolean): Click | undefined {
    if (isIn(FALLING, lix.activity) && !lix.has(Flag.canFloat)) {
      const fallen = lix.fallen + lix.speedY * (1 + this.request.pace.marginTicks);
      if (fallen > SAFE_FALL_PIXELS) return this.click(lix, who, "floater");
    }
    const skill = followsTips ? this.request.tips.skillFor(lix) : undefined;
    const click = skill && this.click(lix, who, skill);
    const watch = this.watches[who];
    if (click && watch.node) {
      watch.node.ending = "tip";
      watch.node = undefined;
    }
    return click;
  }

  /** Makes a node if the lix has just come into a cell, and more cheaply than any before. */
  private look(lix: Lix, who: number): "new" | "known" | undefined {
    const watch = this.watches[who];
    const walks = isOnItsFeet(lix);
    // An arrival that cannot be clicked yet must not shut out one that can.
    const isReady = this.sandbox.tick + 1 - this.trail.tick >= this.request.pace.clickTicks;
    const cell = isReady && (walks || isIn(WORKING, lix.activity)) ? this.cellOf(lix, who, walks) : 0;
    const { node } = watch;
    if (cell === watch.cell) {
      if (node) node.ticks++;
      return undefined;
    }
    if (node && lix.dir !== watch.dir) node.ending = "wall";
    else if (node && lix.activity === Activity.faller) node.ending = "edge";
    watch.cell = cell;
    watch.dir = lix.dir;
    watch.node = undefined;
    if (cell === 0) return undefined;
    const { sandbox, trail } = this;
    const { style, distances, world } = this.request;
    const cost = (sandbox.tick - world.race.tick) * style.hurry + trail.price;
    const rival = this.nodes.get(cell);
    this.work += 0.1;
    if ((rival && rival.cost <= cost) || cost >= this.boundOf(trail, who)) return "known";
    if (rival) rival.saved = undefined;
    const detour =
      (walks || isIn(STANDING, lix.activity) ? 0 : style.interruption) + style.favor * this.isFavored(trail, who);
    const distance = distances.at(lix.x, lix.y);
    const rank = cost + style.greed * distance + detour;
    const region = ((lix.y >> REGION_SHIFT) << 10) + (lix.x >> REGION_SHIFT) + (1 << 20);
    if (walks && distance < (this.nearestByRegion.get(region)?.distance ?? Infinity)) {
      this.nearestByRegion.set(region, { trail, lix: lix.number, tick: sandbox.tick, distance, region });
    }
    const saved = sandbox.save();
    const blocks = lix.activity === Activity.blocker;
    watch.node = { saved, trail, who, cost, rank, region, blocks, ticks: 1, ending: "onward", tries: 0 };
    this.nodes.set(cell, watch.node);
    this.queue.push(watch.node, this.priorityOf(watch.node));
    this.size += walks ? 1 : NODES_PER_TERRAIN;
    this.work += walks ? 1 : 4;
    return "new";
  }

  private cellOf(lix: Lix, who: number, walks: boolean): number {
    const { cellPixels, cellOffset } = this.request.style;
    const square = ((((lix.y + cellOffset) / cellPixels) | 0) << 12) + (((lix.x + cellOffset) / cellPixels) | 0);
    const abilities = +lix.has(Flag.canRun) + 2 * +lix.has(Flag.canClimb) + 4 * +lix.has(Flag.canFloat);
    const job = walks ? 0 : lix.activity;
    const state = (job << 6) + (abilities << 3) + (this.isFavored(this.trail, who) << 2) + lix.dir + 1;
    return (mix(mix(this.trail.spent, square), state) >> 1) | 1;
  }

  /** Returns whether the try is over. */
  private noteArrivals(events: readonly LixEvent[]): boolean {
    const { world, team, steered, exits, style } = this.request;
    const { race, compiled } = world;
    for (const event of events) {
      if (event.type !== "scored" || event.color !== race.setup.teams[team].color) continue;
      const who = steered.indexOf(event.lix);
      const isThere = compiled.gadgets.at(event.x, event.y).goals.some((goal) => exits.includes(goal));
      const cost = (event.tick - race.tick) * style.hurry + this.trail.price;
      if (who < 0 || !isThere || cost >= this.boundOf(this.trail, who)) continue;
      this.bounds[this.isFavored(this.trail, who)] = cost;
      this.found = { clicks: clicksOf(this.trail), lix: event.lix, tick: event.tick };
    }
    return this.sandbox.world.race.timeIsUp;
  }
}

function clicksOf(last: Trail): Click[] {
  const clicks: Click[] = [];
  for (let trail: Trail | undefined = last; trail?.click; trail = trail.previous) clicks.push(trail.click);
  return clicks.reverse();
}

/** Most skills are worth most at a wall or an edge, and some nowhere else. */
function chanceToTry(skill: Skill, { ending, blocks }: Node): number {
  // A blocker blasts just where it stands, while a walker has gone on by the time that its fuse has burned.
  if (blocks) return skill === "exploder" || skill === "imploder" ? 1 : 0;
  const isOpenGround = ending === "onward";
  switch (skill) {
    case "climber":
      return ending === "wall" ? 1 : 0.05;
    case "floater":
      return ending === "edge" ? 0.2 : 0.02;
    case "jumper":
    case "basher":
    case "platformer":
    case "runner":
    case "walker":
      return 1;
    case "builder":
      return isOpenGround ? 0.6 : 1;
    case "exploder":
    case "imploder":
    case "blocker":
      return isOpenGround ? 0.3 : 0.6;
    case "miner":
    case "digger":
      return 0.4;
    default:
      return isOpenGround ? 0.1 : 0.6;
  }
}
