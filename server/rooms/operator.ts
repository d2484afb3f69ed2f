import type { AdminRoom, Ban } from "../../shared/protocol/admin.js";
import { GRACE_TICKS_DEFAULT } from "../../shared/protocol/messages.js";
import { type MatchServices, reservedGroup } from "../match/index.js";
import { Refusal } from "../refusal.js";
import type { Store } from "../store/store.js";
import type { Cluster, RoomHost } from "./cluster.js";
import { newRoomId } from "./host.js";
import type { Matchmaker } from "./matchmaker.js";
import { drawCode, writeRecord } from "./stored-groups.js";

const LONG_AGO = new Date(0).toISOString();

/** What an operator does to the rooms, in whichever process they run. */
export class LiveRooms {
  constructor(
    private readonly cluster: Cluster,
    private readonly matchmaker: Matchmaker,
    private readonly store: Store,
    private readonly maps: Pick<MatchServices, "loadMap">,
  ) {}

  async list(): Promise<AdminRoom[]> {
    return (await this.askAll((host) => host.describe())).flat();
  }

  async find(code: string): Promise<AdminRoom | undefined> {
    const listing = await this.matchmaker.liveRoom(code);
    return listing && (await this.cluster.hostOf(listing.processId).describe(listing.entry.roomId))[0];
  }

  /** Stores the group, whose room opens when the first player comes. Returns its code. */
  async openReserved(mapId: string, players: readonly { id: string; name: string }[], hours: number): Promise<string> {
    await this.maps.loadMap(mapId, undefined);
    const options = { private: false, solo: false, grace: GRACE_TICKS_DEFAULT, loadTest: false };
    for (;;) {
      const group = reservedGroup(drawCode(), players);
      const json = writeRecord({ mapId, options, group });
      if (await this.store.groups.create(group.code, newRoomId(), json, hours)) return group.code;
    }
  }

  /** Ends a group for good. False if there is none. */
  async close(code: string): Promise<boolean> {
    const listing = await this.matchmaker.liveRoom(code);
    if (listing) {
      await this.cluster.hostOf(listing.processId).shut(listing.entry.roomId);
      return true;
    }
    const row = await this.store.groups.find(code);
    if (row && (await this.store.hasUnfinishedRoom(row.roomId))) throw new Refusal("room/recovering");
    await this.store.groups.remove(code);
    return row !== undefined;
  }

  async notice(text: string): Promise<void> {
    await this.askAll((host) => host.notify(text));
  }

  async enforce(ban: Ban): Promise<void> {
    if (ban.kind === "mute") await this.enforceMutes();
    else await this.askAll((host) => host.enforce(ban));
  }

  async lift(ban: Ban): Promise<void> {
    if (ban.kind === "ban") return;
    await this.askAll((host) => host.enforce({ ...ban, until: LONG_AGO }));
    await this.enforceMutes();
  }

  async rename(playerId: string, name: string): Promise<void> {
    await this.askAll((host) => host.rename(playerId, name));
  }

  /** Several can apply to one person, and the longest must come last. */
  private async enforceMutes(): Promise<void> {
    const mutes = (await this.store.moderation.bans()).filter(({ kind }) => kind === "mute");
    mutes.sort((a, b) => a.until.localeCompare(b.until));
    await this.askAll(async (host) => {
      for (const mute of mutes) await host.enforce(mute);
    });
  }

  /** A process that does not answer is left out: its rooms will be rebuilt, and their people checked again. */
  private async askAll<T>(ask: (host: RoomHost) => Promise<T>): Promise<T[]> {
    const answers = await Promise.allSettled(this.cluster.hosts().map(ask));
    if (this.cluster.fault !== undefined) throw new Refusal("room/unavailable", this.cluster.fault);
    return answers.flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []));
  }
}
