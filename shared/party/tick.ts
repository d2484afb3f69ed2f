import type { Color } from "../race/colors.js";
import type { Input } from "../race/course.js";
import type { Race } from "../race/race.js";
import { act } from "./act.js";
import { type Command, type PartyAction, plainCommand } from "./commands.js";
import { type Outcome, type PartyEvent, refused } from "./outcomes.js";
import { leaveVehicle } from "./party-context.js";
import { breakOffCombat } from "./rounds.js";
import { isInRace, livingMembers, type Party, type PartyStatus, type Situation, tokensOf } from "./state.js";
import type { Spot, World } from "./world.js";

/** A party that stands still for this long in a combat has fled (C7). */
const IDLE_TICKS_MAX = 150;

const OUT_OF_RACE = refused("out-of-race", "The party is out of the race.");

/** The exits on a tile, of those that the seating has kept (SE5). */
export function exitsOn(world: World, race: Race, spot: Spot): number[] {
  return race.setup.exitOwners.flatMap((_, exit) => (world.data.exits[exit] === spot ? [exit] : []));
}

/** One party's share of a tick. */
export class PartyTick {
  private readonly party: Party;

  constructor(
    private readonly situation: Situation,
    private readonly race: Race,
    private readonly team: number,
    private readonly events: PartyEvent[],
  ) {
    this.party = situation.party;
  }

  /** Sets out if it is time, and carries out the command that has been waiting. */
  begin(): void {
    const { party } = this;
    if (this.race.tick < party.readyTick) return;
    if (party.status === "waiting") {
      party.status = "racing";
      for (const member of party.hp.keys()) this.events.push({ type: "spawned", ...this.stamp(), member });
    }
    const { queued } = party;
    party.queued = null;
    if (queued) this.carryOut(queued.player, queued.command);
  }

  /**
   * R2. A command that comes too soon waits, so that a late packet loses no step. Only the newest one does, so that a
   * held key leaves no backlog.
   */
  take({ player, action }: Input<PartyAction>): void {
    const { party } = this;
    if (action.type === "nuke") {
      if (isInRace(party)) this.leaveRace("resigned");
      this.race.pressNuke(this.team);
      return;
    }
    const command = plainCommand(action);
    if (!isInRace(party)) {
      this.answer(player, OUT_OF_RACE, command);
      return;
    }
    party.commandsTaken++;
    if (command.verb === "mode" || this.race.tick >= party.readyTick) {
      this.carryOut(player, command);
    } else {
      this.dropQueued(refused("too-soon", "A later command took this one's place."));
      party.queued = { player, command };
    }
  }

  /** C7. Refused commands do not count, or walking into a wall would hold a pass shut. */
  end(): void {
    const { party, situation } = this;
    const lastActionTick = party.readyTick - situation.world.data.ticksPerAction;
    if (!party.combat || this.race.tick - lastActionTick < IDLE_TICKS_MAX) return;
    breakOffCombat(situation);
    this.answer(party.commander, refused("fled-idle", "The party stood still for too long, and has fled."));
  }

  private carryOut(player: number, command: Command): void {
    const { party, situation } = this;
    const living = livingMembers(party);
    const outcome = act(situation, command);
    this.answer(player, outcome, command);
    if (!outcome.acted) return;
    party.readyTick = this.race.tick + situation.world.data.ticksPerAction;
    party.commander = player;
    for (const member of living)
      if (party.hp[member] === 0) this.events.push({ type: "died", ...this.stamp(), member });
    if (outcome.code === "game-over") this.leaveRace("dead");
    else if (!tokensOf(party)) this.enterExits();
  }

  /** At an exit each living member scores as one lix would, and the party is out of the race (R4). */
  private enterExits(): void {
    const { race, party } = this;
    const exits = exitsOn(this.situation.world, race, party.spot);
    if (exits.length === 0) return;
    for (const member of livingMembers(party)) {
      const scorers = race.enterExits(this.team, exits).map((team) => race.setup.teams[team].color);
      this.events.push({ type: "scored", ...this.stamp(), member, scorers });
    }
    this.leaveRace("finished");
  }

  /** R5. A party that finishes takes its vehicle along: left on the exit, it would block the next one (M5). */
  private leaveRace(status: PartyStatus): void {
    const { party, situation } = this;
    breakOffCombat(situation);
    if (status !== "finished") leaveVehicle(situation);
    party.status = status;
    this.dropQueued(OUT_OF_RACE);
    this.race.markDone(this.team);
  }

  private dropQueued(why: Outcome): void {
    const { queued } = this.party;
    if (queued) this.answer(queued.player, why, queued.command);
    this.party.queued = null;
  }

  private answer(recipient: number, { code, message }: Outcome, command?: Command): void {
    this.events.push({ type: "outcome", ...this.stamp(), recipient, code, message, ...(command && { command }) });
  }

  private stamp(): { tick: number; color: Color } {
    return { tick: this.race.tick, color: this.race.setup.teams[this.team].color };
  }
}
