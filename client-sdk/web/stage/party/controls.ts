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
export interface ShownParty {
  readonly course: PartyCourse;
  readonly team: number;
  readonly sight: PartySight;
}

interface Destination {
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

const possibleByParty = new WeakMap<ShownParty, readonly Command[]>();

/** Finding them plays every command on a copy, and a held key asks in each frame. */
export function possibleIn(shown: ShownParty): readonly Command[] {
  const possible = possibleByParty.get(shown) ?? possibleCommands(shown.course, shown.team);
  possibleByParty.set(shown, possible);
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
export class PartyControls {
  destination: Destination | undefined;
  private presses: ((shown: ShownParty) => Command)[] = [];
  private heading: Direction = "north";
  private pressedAt = 0;
  private sentTick: number | undefined;

  constructor(private readonly send: (command: Command) => void) {}

  drop(): void {
    this.destination = undefined;
    this.presses = [];
  }

  /** Sends what is due in this frame. */
  advance(shown: ShownParty, held: readonly KeyCommand[], now: number): void {
    const { tick } = shown.course.race;
    if (tick === this.sentTick) return;
    // A rewind may come back to that tick.
    this.sentTick = undefined;
    if (tick + 1 < shown.sight.readyTick) return;
    const command = this.presses.shift()?.(shown) ?? this.repeat(shown, held, now) ?? this.walkOn(shown);
    if (!command) return;
    this.sentTick = tick;
    this.send(command);
  }

  press(key: KeyCommand, withShift: boolean, { sight }: ShownParty, now: number): void {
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
      this.queue((shown) => (withShift ? { verb: "attack", direction } : stepOrAttack(shown, direction)));
    } else {
      this.queue((shown) => this.commandFor(key, shown));
    }
  }

  /** In follow mode only the leader acts, so choosing a member ends that mode. */
  choose(member: number, { mode }: PartySight): void {
    this.send({ verb: "mode", mode: mode === "follow" ? "solo" : mode, member });
  }

  queue(decide: (shown: ShownParty) => Command): void {
    this.destination = undefined;
    this.presses = [...this.presses, decide].slice(-PRESSES_KEPT_MAX);
  }

  /** A tile beyond the edge means to leave on that side. Gives the reason if the click leads to nothing. */
  walkTo(clicked: Point, shown: ShownParty): string | undefined {
    const { course, team, sight } = shown;
    const tile = nearestTile(sight, clicked);
    const isThere = isAt(tile, actingTile(sight) ?? clicked);
    this.drop();
    if (isThere && isAt(tile, clicked)) return this.useOwnTile(shown, tile);
    if (!isThere && pathTo(course, team, tile.x, tile.y).length === 0) return whyNoWay(sight);
    const outward = DIRECTIONS.find(
      (side) => (clicked.x - tile.x) * STEPS[side].x + (clicked.y - tile.y) * STEPS[side].y > 0,
    );
    if (outward) this.destination = { tile, finish: { verb: "step", direction: outward } };
    else if (sight.portals.some((portal) => !portal.auto && isAt(portal, tile)))
      this.destination = { tile, finish: { verb: "enter" } };
    else if (sight.npcs.some((npc) => npc.hostile && isAt(npc, tile)))
      this.destination = { tile, npcCount: sight.npcs.length };
    else this.destination = { tile };
    return undefined;
  }

  private useOwnTile({ sight }: ShownParty, tile: Point): string | undefined {
    const hasUse = [...sight.towns, ...sight.portals, ...sight.vehicles].some((thing) => isAt(thing, tile));
    if (hasUse) this.queue((shown) => this.commandFor("enter", shown));
    return hasUse ? undefined : "You are there already.";
  }

  /** The one that would work, or else one whose refusal says why not. */
  private commandFor(key: KeyCommand, shown: ShownParty): Command {
    const { heading } = this;
    const { sight } = shown;
    const possible = possibleIn(shown);
    const best = (...verbs: Command["verb"][]): Command | undefined => {
      const fitting = possible.filter(({ verb }) => verbs.includes(verb));
      return fitting.find((command) => Object.values(command).includes(heading)) ?? fitting[0];
    };
    const facing = DIRECTIONS.indexOf(sight.token?.vehicle?.facing ?? heading);
    const teleport = sight.teleports.find(({ usesLeft }) => usesLeft > 0) ?? sight.teleports[0];
    switch (key) {
      case "attack":
        return best("attack") ?? { verb: "attack", direction: heading };
      case "enter":
        return best("enter", "board") ?? (isOnTown(sight) ? { verb: "enter", side: heading } : { verb: "enter" });
      case "leave":
        return { verb: "leave-vehicle" };
      case "turn":
        return { verb: "turn", direction: DIRECTIONS[(facing + 1) % DIRECTIONS.length] };
      case "teleport":
        return best("teleport") ?? { verb: "teleport", name: teleport?.name ?? "" };
      default:
        return { verb: "wait" };
    }
  }

  /** A held key repeats only what works, so that walking into a wall is refused once. */
  private repeat(shown: ShownParty, held: readonly KeyCommand[], now: number): Command | undefined {
    const direction = held.map((key) => HEADINGS[key]).findLast(Boolean);
    if (!direction || now - this.pressedAt < REPEAT_DELAY_MS) return undefined;
    const command = stepOrAttack(shown, direction);
    return isPossible(shown, command) ? command : undefined;
  }

  private walkOn(shown: ShownParty): Command | undefined {
    const { course, team, sight } = shown;
    const destination = this.destination && chase(this.destination, sight);
    this.destination = undefined;
    if (!destination) return undefined;
    const { tile, finish, npcCount } = destination;
    if (isAt(tile, actingTile(sight) ?? tile)) return finish;
    const [command, ...rest] = pathTo(course, team, tile.x, tile.y);
    const goesOn = rest.length > 0 || finish !== undefined || npcCount !== undefined;
    if (command && goesOn && isPossible(shown, command)) this.destination = destination;
    return command;
  }
}

function isOnTown({ token, towns }: PartySight): boolean {
  return token !== null && towns.some((town) => isAt(town, token));
}

function whyNoWay({ token, vehicles }: PartySight): string {
  if (token?.vehicle) return `The ${token.vehicle.name} cannot get there. To go on foot, leave it first.`;
  return vehicles.length > 0 ? "No way leads there on foot." : "No way leads there.";
}

function chase(destination: Destination, { npcs }: PartySight): Destination | undefined {
  if (destination.npcCount === undefined) return destination;
  if (destination.npcCount !== npcs.length) return undefined;
  const [nearest] = npcs
    .filter(({ hostile }) => hostile)
    .sort((a, b) => stepsBetween(a, destination.tile) - stepsBetween(b, destination.tile));
  return nearest && { ...destination, tile: nearest };
}

function isPossible(shown: ShownParty, command: Command): boolean {
  return possibleIn(shown).some((possible) => JSON.stringify(possible) === JSON.stringify(command));
}

/** To the rules a step is never an attack (M2), but a player who walks into an enemy means one. */
function stepOrAttack(shown: ShownParty, direction: Direction): Command {
  return isPossible(shown, { verb: "attack", direction }) ? { verb: "attack", direction } : { verb: "step", direction };
}
