import type { RequestType } from "../../shared/protocol/requests.js";
import { Refusal } from "../refusal.js";
import type { Attendance } from "./attendance.js";
import type { Clients } from "./clients.js";
import type { Game } from "./game.js";
import { type Group, type Member, playersMaxOf, tagOfMember } from "./group.js";
import type { RoomOptions } from "./header.js";
import { type Handlers, type Lobby, type LobbyRequest, needHost } from "./lobby.js";
import type { Phases } from "./phases.js";
import { perSecond } from "./rate-limits.js";
import { nextOfPlaylist, nextRound } from "./series.js";
import type { MatchServices } from "./services.js";

export interface RoomRequestParts {
  readonly matchId: string;
  readonly roomId: string;
  readonly options: RoomOptions;
  readonly group: Group;
  readonly clients: Clients;
  readonly attendance: Attendance;
  readonly phases: Phases;
  readonly lobby: Lobby;
  readonly services: MatchServices;
  game(): Game | undefined;
  /** Bars a member, and puts them out. */
  expel(member: Member): void;
}

/** The requests that are not the lobby's alone. */
export class RoomRequests {
  /** The room of the rematch. */
  movedTo: string | undefined;
  private moving: Promise<void> | undefined;
  /** For all spectators together, as a snapshot of a crowded map is large. */
  private readonly spectatorSnapshots = perSecond(30, 10);

  constructor(private readonly parts: RoomRequestParts) {}

  readonly handlers: Handlers<Exclude<RequestType, LobbyRequest>> = {
    ping: (sender, { sent }) => {
      const { phases, clients, services } = this.parts;
      phases.readTime();
      clients.tell(sender.id, "pong", { sent, clock: phases.clock, rate: phases.clockRuns ? services.clock.rate : 0 });
    },

    active: () => {},

    snapshot: (sender, { desync, played }) => {
      const { attendance, services, matchId } = this.parts;
      const game = this.needGame();
      attendance.visitOf(sender).limits.snapshots.spend(services.clock.now());
      if (sender.spectator) this.spectatorSnapshots.spend(services.clock.now());
      if (desync) services.observer.desync(matchId);
      game.catchUp(sender, played);
    },

    chat: (sender, { text }) => {
      const { attendance, clients, group, services } = this.parts;
      const { limits, mutedUntil = 0 } = attendance.visitOf(sender);
      if (services.dateNow() < mutedUntil) throw new Refusal("player/muted", "An operator has muted you for a while.");
      limits.chat.spend(services.clock.now());
      clients.tellAll("chat", group.say(sender, text));
    },

    report: async (sender, { player, reason }) => {
      const { attendance, group, services } = this.parts;
      const member = group.away.find(({ id }) => id === player) ?? group.find(player);
      if (member === sender) throw new Refusal("player/self", "You cannot report yourself.");
      if (member.bot) throw new Refusal("player/bot", "A bot cannot be reported.");
      attendance.visitOf(sender).limits.reports.spend(services.clock.now());
      const [reporter, reported] = [sender, member].map((each) => {
        const { name, playerId, network } = attendance.personOf(each);
        return { name, tag: tagOfMember(each), playerId, address: network };
      });
      await services.report({ code: group.facts.code, reporter, reported, reason, chat: group.facts.chat });
    },

    lock: (sender, { locked }) => {
      needHost(this.parts.attendance, sender);
      this.parts.group.update({ locked });
    },

    unbar: (sender, { player }) => {
      needHost(this.parts.attendance, sender);
      this.parts.group.unbar(player);
    },

    kick: (sender, { player }) => {
      const { attendance, group, lobby, expel } = this.parts;
      needHost(attendance, sender);
      const member = group.find(player);
      if (member === sender) throw new Refusal("player/self", "To go yourself, leave the room.");
      if (member.bot) lobby.needOpen();
      const isRival = !member.spectator && (sender.spectator || member.color !== sender.color);
      if (isRival) this.cutShort(sender, false);
      expel(member);
    },

    end: (sender) => {
      needHost(this.parts.attendance, sender);
      if (this.needGame().result) throw new Refusal("phase/not-running", "The match has ended already.");
      this.cutShort(sender, true);
    },

    rematch: async (sender, { map }) => {
      const { phases, group, lobby, attendance, services } = this.parts;
      if (phases.phase !== "finished") throw new Refusal("phase/not-finished", "A rematch comes after the result.");
      const usual = nextOfPlaylist(group.facts) ?? lobby.map.ref.id;
      if (sender.spectator || (map !== undefined && map !== usual)) needHost(attendance, sender);
      if (!this.moving) attendance.visitOf(sender).limits.mapLoads.spend(services.clock.now());
      this.moving ??= this.moveOn(sender, map ?? usual).catch((error) => {
        this.moving = undefined;
        throw error;
      });
      await this.moving;
    },
  };

  needGame(): Game {
    const game = this.parts.game();
    if (!game) throw new Refusal("phase/not-running", "The match has not begun.");
    return game;
  }

  private cutShort(host: Member, nukesAll: boolean): void {
    this.parts.game()?.interrupt({ ending: "host", nukesAll, ratesNobody: host.spectator }, host);
  }

  private async moveOn(sender: Member, mapId: string): Promise<void> {
    const { roomId, options, group, attendance, clients, services } = this.parts;
    const stays = ({ id }: Member): boolean => attendance.isAround(group.find(id));
    const next = nextRound(group.save(), mapId, playersMaxOf(options), stays);
    const { address } = attendance.visitOf(sender);
    this.movedTo = await services.openNextRoom({ mapId, options, group: next }, roomId, address);
    clients.tellAll("moved", { roomId: this.movedTo });
  }
}
