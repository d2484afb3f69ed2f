import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type Client, CloseCode, ErrorCode } from "@colyseus/core";
import type { Logger } from "pino";
import { FINAL_CLOSES, type FinalClose } from "../../shared/protocol/messages.js";
import type { MatchState } from "../../shared/protocol/state.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import { Refusal } from "../refusal.js";
import type { Outlet } from "./audience.js";
import { Connections } from "./connections.js";
import { type Admission, forClient, GatedRoom } from "./gated-room.js";
import type { Hall, HallRoom } from "./hall.js";
import type { SavedMatch } from "./journal.js";
import { type Listing, listingOf } from "./listing.js";
import { Match } from "./match.js";
import { Mirror } from "./mirror.js";
import type { RoomNotes, RoomPlan } from "./setup.js";

/** Only the server builds these: a client's own options never get this far. */
export type RoomOrigin = { readonly plan: RoomPlan } | { readonly saved: SavedMatch; readonly map: LoadedMap };

/** Connects a `Match` to Colyseus's sockets, state and listing. */
export class MatchRoom extends GatedRoom<{ state: MatchState; metadata: Listing }> implements HallRoom {
  override autoDispose = false;
  private readonly mirror = new Mirror();
  private readonly connections = new Connections();
  private hall!: Hall;
  private logger!: Logger;
  private match!: Match;
  private isOpen = false;
  private listedAs = "";
  private publishIsQueued = false;
  private advanceIsQueued = false;

  get phase(): string | undefined {
    return this.isOpen ? this.match.phase : undefined;
  }

  get clientCount(): number {
    return this.connections.size;
  }

  override async onCreate({ hall, ...origin }: RoomOrigin & { hall: Hall }): Promise<void> {
    this.hall = hall;
    this.logger = hall.logger;
    this.stopTimers();
    try {
      if ("plan" in origin) await this.create(origin.plan);
      else await this.rebuild(origin.saved, origin.map);
    } catch (error) {
      if (!(error instanceof Refusal)) this.logger.error({ err: error }, "could not create a room");
      hall.rooms.delete(this);
      throw forClient(error);
    }
    this.mirror.update(this.match);
    this.state = this.mirror.state;
    this.metadata = listingOf(this.roomId, this.match);
    this.onMessage("*", (client, type, payload: unknown) => this.receive(client, `${type}`, payload));
    this.isOpen = true;
    this.logger.info({ map: this.match.map.ref.id }, "plan" in origin ? "room opened" : "room rebuilt");
  }

  override onJoin(client: Client, _options: unknown, admission: Admission): void {
    const { sessionId } = client;
    const older = this.connections.get(sessionId);
    try {
      this.watch(client, admission, this.hall);
      this.connections.set(sessionId, client);
      this.match.join(sessionId, admission.arrival);
      // The newcomer's first state should have the newcomer in it.
      this.mirror.update(this.match);
    } catch (error) {
      if (older) this.connections.set(sessionId, older);
      else this.connections.delete(sessionId);
      if (!(error instanceof Refusal)) this.fail(error);
      throw forClient(error, ErrorCode.AUTH_FAILED);
    }
    older?.leave(FINAL_CLOSES["seat/replaced"].code);
  }

  override onLeave(client: Client, code?: number): void {
    if (this.connections.get(client.sessionId) !== client) return;
    this.connections.delete(client.sessionId);
    this.guard(() => this.match.leave(client.sessionId, code === CloseCode.CONSENTED));
  }

  /** A match that is still in play stays in the journal, for the next process. */
  override onBeforeShutdown(): void {
    if (this.isOpen) this.match.run?.play.log.release();
    this.close(CloseCode.SERVER_SHUTDOWN);
  }

  override onDispose(): void {
    this.isOpen = false;
    this.hall.rooms.delete(this);
  }

  advance(): void {
    if (!this.isOpen) return;
    try {
      if (this.match.advance()) this.outlet.wake();
    } catch (error) {
      this.fail(error);
    }
  }

  private async create({ mapId, rules, group }: RoomPlan): Promise<void> {
    const { hall } = this;
    const refusal = hall.refusalOfRooms();
    if (refusal) throw refusal;
    hall.rooms.add(this);
    const matchId = randomUUID();
    this.logger = hall.logger.child({ matchId, roomId: this.roomId });
    const map = await hall.services.loadMap(mapId);
    this.match = new Match({ matchId, roomId: this.roomId, map, rules, group }, hall.services, this.outlet);
  }

  private async rebuild(saved: SavedMatch, map: LoadedMap): Promise<void> {
    const { matchId, roomId } = saved.header;
    const notes = saved.header.room as RoomNotes;
    this.roomId = roomId;
    this.hall.rooms.add(this);
    this.logger = this.hall.logger.child({ matchId, roomId });
    const setup = { matchId, roomId, map, rules: notes.rules, group: notes.group };
    this.match = new Match(setup, this.hall.services, this.outlet);
    for (const _ of this.match.rebuild(saved, notes)) await nextTurn();
  }

  private readonly outlet: Outlet = {
    send: this.connections.send.bind(this.connections),
    publish: (when) => {
      if (when === "now") this.publish();
      else if (!this.publishIsQueued) setImmediate(() => this.publishIsQueued && this.guard(() => this.publish()));
      this.publishIsQueued = when === "soon";
    },
    wake: () => {
      if (this.advanceIsQueued) return;
      this.advanceIsQueued = true;
      setImmediate(() => {
        this.advanceIsQueued = false;
        this.advance();
      });
    },
    disconnect: (id, why) => this.connections.get(id)?.leave(FINAL_CLOSES[why].code),
    close: (why: FinalClose | "lost") => {
      this.logger.info({ why }, "room closed");
      this.close(why === "lost" ? CloseCode.MAY_TRY_RECONNECT : FINAL_CLOSES[why].code);
    },
  };

  private receive(client: Client, type: string, payload: unknown): void {
    if (this.connections.get(client.sessionId) !== client) return;
    this.guard(() => this.match.receive(client.sessionId, type, payload)?.catch((error) => this.fail(error)));
  }

  private publish(): void {
    const { match } = this;
    this.publishIsQueued = false;
    this.mirror.update(match);
    this.broadcastPatch();
    const version = `${match.revision} ${match.phase}`;
    if (version === this.listedAs) return;
    this.listedAs = version;
    const metadata = listingOf(this.roomId, match);
    if (isDeepStrictEqual(metadata, this.metadata)) return;
    this.setMatchmaking({ metadata }).catch((err) => this.logger.warn({ err }, "could not update the room's listing"));
  }

  private guard(work: () => unknown): void {
    try {
      if (this.isOpen) work();
    } catch (error) {
      this.fail(error);
    }
  }

  /** An error ends this room alone. Its journal goes too, or every rebuild would meet the same error. */
  private fail(error: unknown): void {
    this.logger.error({ err: error }, "room failed");
    if (this.isOpen) this.match.run?.play.log.discard();
    this.close(FINAL_CLOSES["room/failed"].code);
  }

  private close(code: number): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.disconnect(code).catch((err) => this.logger.warn({ err }, "could not close the room"));
  }
}
