import {
  CONTROL_MODES,
  type Command,
  DIRECTIONS,
  type Direction,
  type PartyCourse,
  type PartySight,
  pathTo,
  possibleCommands,
} from "../../../sdk/index.js";
import { clamp, type Point } from "../camera.js";
import type { KeyCommand } from "../keys.js";

export const HEADINGS: Partial<Record<KeyCommand, Direction>> = {
  ...{ north: "north", east: "east", south: "south", west: "west" },
  ...{ up: "north", right: "east", down: "south", left: "west" },
};

export const STEPS: Readonly<Record<Direction, Point>> = {
  north: { x: 0, y: -1 },
  east: { x: 1, y: 0 },
  south: { x: 0, y: 1 },
  west: { x: -1, y: 0 },
};

/** The party as one frame shows it. */
export interface Outlook {
  readonly course: PartyCourse;
  readonly team: number;
  readonly sight: PartySight;
}

interface Errand {
  readonly tile: Point;
  /** What to do on getting there. */
  readonly finish?: Command;
  /** For a chase: the NPCs that stood when it began. It ends when one falls. */
  readonly npcCount?: number;
}

/** A short press takes one step, however quick the world. */
const REPEAT_DELAY_MS = 180;
const PRESSES_KEPT_MAX = 2;

const isAt = (a: Point, b: Point): boolean => a.x === b.x && a.y === b.y;
const stepsBetween = (a: Point, b: Point): number => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);

const possibleByOutlook = new WeakMap<Outlook, readonly Command[]>();

/** Finding them plays every command on a copy, and a held key asks in each frame. */
export function possibleIn(outlook: Outlook): readonly Command[] {
  const possible = possibleByOutlook.get(outlook) ?? possibleCommands(outlook.course, outlook.team);
  possibleByOutlook.set(outlook, possible);
  return possible;
}

export function actingTile({ token, members, actor }: PartySight): Point | undefined {
  return token ?? members[actor ?? 0].at ?? undefined;
}

export function nearestTile({ place }: PartySight, { x, y }: Point): Point {
  return { x: clamp(x, 0, place.width - 1), y: clamp(y, 0, place.height - 1) };
}

/**
 * Turns keys and clicks into a party's commands, one for each action. It holds them back until the party is ready,
 * since the rules keep only the newest (R2).
 */
export class Reins {
  errand: Errand | undefined;
  private presses: ((outlook: Outlook) => Command)[] = [];
  private heading: Direction = "north";
  private pressedAt = 0;
  private sentTick: number | undefined;

  constructor(private readonly send: (command: Command) => void) {}

  drop(): void {
    this.errand = undefined;
    this.presses = [];
  }

  /** Sends what is due in this frame. */
  advance(outlook: Outlook, held: readonly KeyCommand[], now: number): void {
    const { tick } = outlook.course.race;
    if (tick === this.sentTick || tick + 1 < outlook.sight.readyTick) return;
    const command = this.presses.shift()?.(outlook) ?? this.repeat(outlook, held, now) ?? this.runErrand(outlook);
    if (!command) return;
    this.sentTick = tick;
    this.send(command);
  }

  press(key: KeyCommand, withShift: boolean, { sight }: Outlook, now: number): void {
    const direction = HEADINGS[key];
    if (key === "mode") {
      this.send({ verb: "mode", mode: CONTROL_MODES[(CONTROL_MODES.indexOf(sight.mode) + 1) % CONTROL_MODES.length] });
    } else if (key === "member") {
      const living = [...sight.members.keys()].filter(
        (member) => sight.members[member].hp > 0 && (sight.token || sight.members[member].at),
      );
      this.choose(living.find((member) => member > (sight.actor ?? 0)) ?? living[0], sight);
    } else if (direction) {
      this.heading = direction;
      this.pressedAt = now;
      this.queue((outlook) => (withShift ? { verb: "attack", direction } : stepOrAttack(outlook, direction)));
    } else {
      this.queue((outlook) => this.commandFor(key, outlook));
    }
  }

  /** In follow mode only the leader acts, so choosing a member ends that mode. */
  choose(member: number, { mode }: PartySight): void {
    this.send({ verb: "mode", mode: mode === "follow" ? "solo" : mode, member });
  }

  queue(decide: (outlook: Outlook) => Command): void {
    this.errand = undefined;
    this.presses = [...this.presses, decide].slice(-PRESSES_KEPT_MAX);
  }

  /** A tile beyond the edge means to leave on that side. False if no way leads there. */
  walkTo(clicked: Point, { course, team, sight }: Outlook): boolean {
    const tile = nearestTile(sight, clicked);
    const isThere = isAt(tile, actingTile(sight) ?? clicked);
    this.drop();
    if (!isThere && pathTo(course, team, tile.x, tile.y).length === 0) return false;
    const outward = DIRECTIONS.find(
      (side) => (clicked.x - tile.x) * STEPS[side].x + (clicked.y - tile.y) * STEPS[side].y > 0,
    );
    if (outward) this.errand = { tile, finish: { verb: "step", direction: outward } };
    else if (sight.portals.some((portal) => !portal.auto && isAt(portal, tile)))
      this.errand = { tile, finish: { verb: "enter" } };
    else if (sight.npcs.some((npc) => npc.hostile && isAt(npc, tile)))
      this.errand = { tile, npcCount: sight.npcs.length };
    else this.errand = { tile };
    return true;
  }

  /** The one that would work, or else one whose refusal says why not. */
  private commandFor(key: KeyCommand, outlook: Outlook): Command {
    const { heading } = this;
    const { sight } = outlook;
    const possible = possibleIn(outlook);
    const best = (...verbs: Command["verb"][]): Command | undefined => {
      const fitting = possible.filter(({ verb }) => verbs.includes(verb));
      return fitting.find((command) => Object.values(command).includes(heading)) ?? fitting[0];
    };
    const facing = DIRECTIONS.indexOf(sight.token?.vehicle?.facing ?? heading);
    switch (key) {
      case "attack":
        return best("attack") ?? { verb: "attack", direction: heading };
      case "enter":
        return best("enter", "board") ?? { verb: "enter" };
      case "leave":
        return { verb: "leave-vehicle" };
      case "turn":
        return { verb: "turn", direction: DIRECTIONS[(facing + 1) % DIRECTIONS.length] };
      case "teleport":
        return best("teleport") ?? { verb: "teleport", name: sight.teleports[0]?.name ?? "" };
      default:
        return { verb: "wait" };
    }
  }

  /** A held key repeats only what works, so that walking into a wall is refused once. */
  private repeat(outlook: Outlook, held: readonly KeyCommand[], now: number): Command | undefined {
    const direction = held.map((key) => HEADINGS[key]).findLast(Boolean);
    if (!direction || now - this.pressedAt < REPEAT_DELAY_MS) return undefined;
    const command = stepOrAttack(outlook, direction);
    return isPossible(outlook, command) ? command : undefined;
  }

  private runErrand(outlook: Outlook): Command | undefined {
    const { course, team, sight } = outlook;
    const errand = this.errand && chase(this.errand, sight);
    this.errand = undefined;
    if (!errand) return undefined;
    const { tile, finish, npcCount } = errand;
    if (isAt(tile, actingTile(sight) ?? tile)) return finish;
    const [command, ...rest] = pathTo(course, team, tile.x, tile.y);
    const goesOn = rest.length > 0 || finish !== undefined || npcCount !== undefined;
    if (command && goesOn && isPossible(outlook, command)) this.errand = errand;
    return command;
  }
}

function chase(errand: Errand, { npcs }: PartySight): Errand | undefined {
  if (errand.npcCount === undefined) return errand;
  if (errand.npcCount !== npcs.length) return undefined;
  const [nearest] = npcs
    .filter(({ hostile }) => hostile)
    .sort((a, b) => stepsBetween(a, errand.tile) - stepsBetween(b, errand.tile));
  return nearest && { ...errand, tile: nearest };
}

function isPossible(outlook: Outlook, command: Command): boolean {
  return possibleIn(outlook).some((possible) => JSON.stringify(possible) === JSON.stringify(command));
}

/** To the rules a step is never an attack (M2), but a player who walks into an enemy means one. */
function stepOrAttack(outlook: Outlook, direction: Direction): Command {
  return isPossible(outlook, { verb: "attack", direction })
    ? { verb: "attack", direction }
    : { verb: "step", direction };
}
