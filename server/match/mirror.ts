import { courseKind } from "../../shared/courses.js";
import {
  ExitState,
  HandicapState,
  MapState,
  MatchState,
  OvertimeStatus,
  PlayerState,
  PositionState,
  TeamState,
} from "../../shared/protocol/state.js";
import { type Course, displayScore, type Seating, seat } from "../../shared/race/index.js";
import type { Match } from "./match.js";

/** Copies a match into its synchronized state. Writing a value that is there already sends nothing. */
export class Mirror {
  readonly state: MatchState = new MatchState({ map: new MapState(), overtime: new OvertimeStatus() });
  private revision = -1;
  private seatingKey = "";
  private teams: TeamState[] = [];
  /** By team and skill. Looking 120 counts up in the state's maps would cost more than a tick of the physics. */
  private readonly skillsShown: number[] = [];

  update(match: Match): void {
    const { state } = this;
    const { run } = match;
    if (match.revision !== this.revision) {
      this.revision = match.revision;
      this.updateRoom(match);
      this.updatePlayers(match);
      this.updateSeating(match);
    }
    state.phase = match.phase;
    if (!run) return;
    state.countdown = run.countdown;
    state.pauseReason = run.pauseReason;
    state.checksumTick = run.checked.tick;
    state.checksum = run.checked.checksum;
    if (this.teams.length === 0) this.addTeams(run.play.course);
    this.updateRace(run.play.course);
  }

  private updateRoom({ matchId, group, rules, map, run }: Match): void {
    const { solo, grace } = rules;
    this.state.assign({ matchId, code: group.code, round: group.round, isPrivate: rules.private, solo, grace });
    this.state.map.assign({ ...map.ref, botsKnowRoute: courseKind(map.course.kind).botsKnowRoute(map.routes) });
    if (!run) this.state.overtime.ticksLeft = solo ? 0 : map.course.info.overtimeTicks;
  }

  private updatePlayers({ group, audience }: Match): void {
    const { players } = this.state;
    for (const id of [...players.keys()]) {
      if (!group.members.has(id)) players.delete(id);
    }
    for (const { id, name, color, spectator, ready, bot, handicap, wins } of group.members.values()) {
      const player = players.get(id) ?? new PlayerState({ handicap: new HandicapState() });
      player.name = name;
      player.color = spectator ? "" : color;
      player.spectator = spectator;
      player.ready = ready;
      player.connected = bot !== undefined || audience.has(id);
      player.host = group.host === id;
      player.bot = bot !== undefined;
      player.botLevel = bot ?? "";
      player.wins = wins;
      player.handicap.lix = handicap.lix.join("/");
      player.handicap.skills = handicap.skills.join("/");
      player.handicap.score = handicap.score.join("/");
      player.handicap.delay = handicap.delay;
      if (!players.has(id)) players.set(id, player);
    }
  }

  private updateSeating({ map, group }: Match): void {
    const { hatchCount, exitCount } = map.course.info;
    const { colorCount } = group;
    const key = [hatchCount, exitCount, colorCount].join();
    if (key === this.seatingKey) return;
    this.seatingKey = key;
    this.state.seating.clear();
    if (colorCount === 0) return;
    for (const position of seat(hatchCount, exitCount, colorCount).positions) {
      this.state.seating.push(withGadgets(new PositionState(), position));
    }
  }

  private addTeams({ race }: Course): void {
    const { teams, exitOwners } = race.setup;
    this.teams = teams.map((team) => {
      const shown = withGadgets(new TeamState({ position: team.position }), team);
      this.state.teams.set(team.color, shown);
      return shown;
    });
    for (const owners of exitOwners) {
      const exit = new ExitState();
      exit.colors.push(...owners.map((team) => teams[team].color));
      this.state.exits.push(exit);
    }
  }

  private updateRace(course: Course): void {
    const { state } = this;
    const { race } = course;
    const { skillNames } = course.map;
    state.tick = race.tick;
    state.overtime.ticksLeft = race.overtimeTicksLeft;
    if (state.overtime.state !== race.overtimeState) {
      state.overtime.state = race.overtimeState;
      for (const exit of state.exits) exit.open = !race.timeIsUp;
    }
    for (let team = 0; team < this.teams.length; team++) {
      const shown = this.teams[team];
      shown.points = race.points(team);
      shown.score = displayScore(race, team);
      shown.waiting = course.waiting(team);
      shown.out = course.out(team);
      shown.nuked = race.hasNuked(team);
      for (let skill = 0; skill < skillNames.length; skill++) {
        const left = course.skillsLeft(team, skill);
        if (this.skillsShown[team * skillNames.length + skill] === left) continue;
        this.skillsShown[team * skillNames.length + skill] = left;
        shown.skills.set(skillNames[skill], left);
      }
    }
  }
}

function withGadgets<T extends PositionState | TeamState>(shown: T, position: Seating["positions"][number]): T {
  shown.hatches.push(...position.hatches);
  shown.exits.push(...position.exits);
  return shown;
}
