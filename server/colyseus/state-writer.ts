import { isDeepStrictEqual } from "node:util";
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
import { type Match, type MatchStatus, tagOfMember } from "../match/index.js";

/** Copies a match into its synchronized state. Writing a value that is there already sends nothing. */
export class StateWriter {
  readonly state: MatchState = new MatchState({ map: new MapState(), overtime: new OvertimeStatus() });
  /** Whether the match ran before the latest update, and still does. */
  keepsRunning = false;
  private revision = -1;
  private seatingKey = "";
  private teams: TeamState[] = [];
  /** The teams' counts, in the order of writing. Comparing them in the state would cost a tick of the physics. */
  private readonly counts: number[] = [];
  private countsCompared = 0;

  update(match: Match): void {
    const { state } = this;
    const { progress } = match;
    if (match.revision !== this.revision) {
      const { status } = match;
      this.revision = match.revision;
      this.updateRoom(status);
      this.updateGroup(status);
      this.updatePlayers(status);
      this.updateSeating(status);
      if (!progress) state.overtime.ticksLeft = status.options.solo ? 0 : status.map.course.info.overtimeTicks;
    }
    this.keepsRunning = match.phase === "running" && state.phase === "running";
    state.phase = match.phase;
    if (!progress) return;
    state.countdown = progress.countdown;
    state.pauseReason = progress.pauseReason;
    state.checksumTick = progress.checked.tick;
    state.checksum = progress.checked.checksum;
    if (this.teams.length === 0) this.addTeams(progress.course);
    this.updateRace(progress.course);
  }

  private updateRoom({ matchId, options, map, unratedReason = "", botSearch }: MatchStatus): void {
    const { state } = this;
    const { solo, grace } = options;
    state.assign({ matchId, isPrivate: options.private, solo, grace, rated: unratedReason === "", unratedReason });
    state.botSearch = Math.floor(botSearch * 100);
    state.map.assign({ ...map.ref, botsKnowRoute: courseKind(map.course.kind).botsKnowRoute(map.routes) });
  }

  private updateGroup({ group: { code, round, locked = false, reserved, bars, playlist } }: MatchStatus): void {
    const { state } = this;
    state.assign({ code, round, locked, reserved: reserved !== undefined, playlistPlayed: playlist?.played ?? 0 });
    for (const id of [...state.barred.keys()]) {
      if (!bars.some((bar) => bar.id === id)) state.barred.delete(id);
    }
    for (const { id, name } of bars) if (!state.barred.has(id)) state.barred.set(id, name);
    const maps = playlist?.maps ?? [];
    if (isDeepStrictEqual([...state.playlist], maps)) return;
    state.playlist.clear();
    state.playlist.push(...maps);
  }

  private updatePlayers({ members }: MatchStatus): void {
    const { players } = this.state;
    const ids = new Set(members.map(({ id }) => id));
    for (const id of [...players.keys()]) {
      if (!ids.has(id)) players.delete(id);
    }
    for (const member of members) {
      const { id, name, color, spectator, ready, connected, bot, handicap, wins, playerId = "" } = member;
      const player = players.get(id) ?? new PlayerState({ handicap: new HandicapState(), tag: tagOfMember(member) });
      player.name = name;
      player.color = spectator ? "" : color;
      player.spectator = spectator;
      player.ready = ready;
      player.connected = connected;
      player.host = member.isHost;
      player.bot = bot !== undefined;
      player.botLevel = bot ?? "";
      player.wins = wins;
      player.playerId = playerId;
      player.handicap.lix = handicap.lix.join("/");
      player.handicap.skills = handicap.skills.join("/");
      player.handicap.score = handicap.score.join("/");
      player.handicap.delay = handicap.delay;
      if (!players.has(id)) players.set(id, player);
    }
  }

  private updateSeating({ map, colorCount }: MatchStatus): void {
    const { hatchCount, exitCount } = map.course.info;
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
    this.countsCompared = 0;
    for (let team = 0; team < this.teams.length; team++) {
      const shown = this.teams[team];
      if (this.isNew(race.points(team))) shown.assign({ points: race.points(team), score: displayScore(race, team) });
      if (this.isNew(course.waiting(team))) shown.waiting = course.waiting(team);
      if (this.isNew(course.out(team))) shown.out = course.out(team);
      if (this.isNew(Number(race.hasNuked(team)))) shown.nuked = race.hasNuked(team);
      for (let skill = 0; skill < skillNames.length; skill++) {
        const left = course.skillsLeft(team, skill);
        if (this.isNew(left)) shown.skills.set(skillNames[skill], left);
      }
    }
  }

  /** Whether the next count differs from what it was in the last update. */
  private isNew(count: number): boolean {
    const place = this.countsCompared++;
    if (this.counts[place] === count) return false;
    this.counts[place] = count;
    return true;
  }
}

function withGadgets<T extends PositionState | TeamState>(shown: T, position: Seating["positions"][number]): T {
  shown.hatches.push(...position.hatches);
  shown.exits.push(...position.exits);
  return shown;
}
