import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Client, defineRoom, defineServer, matchMaker } from "@colyseus/core";
import express from "express";
import { MATCH_ROOM } from "../../../shared/protocol/messages.js";
import { MapState, MatchState, OvertimeStatus } from "../../../shared/protocol/state.js";
import { createTransport } from "../../http/sockets.js";
import { systemClock } from "../../match/clock.js";
import { GatedRoom } from "../../match/gated-room.js";
import { keysOf, newSeatToken, withTicket } from "../../match/seat-keys.js";
import { readSettings } from "../../settings.js";

const rooms = new Set<BareRoom>();

/** No game: one field changes in each tick. It says just enough for the SDK to stay, and drops what it is sent. */
class BareRoom extends GatedRoom<{ state: MatchState }> {
  override autoDispose = false;

  override onCreate(): void {
    this.stopTimers();
    this.state = new MatchState({ phase: "running", map: new MapState(), overtime: new OvertimeStatus() });
    this.onMessage("*", () => {});
    rooms.add(this);
  }

  override onJoin(client: Client): void {
    client.send("seat", { token: "" });
  }
}

/** The baseline: lixrace's own transport and clock around bare rooms. Returns its address. */
export async function startBareServer(onTick: (roomId: string, lateSeconds: number) => void): Promise<string> {
  const http = createServer({ keepAliveTimeout: 0 });
  await defineServer({
    rooms: { [MATCH_ROOM]: defineRoom(BareRoom) },
    transport: createTransport(http, { ...readSettings({}), allowsOrigin: () => true }),
    greet: false,
    gracefullyShutdown: false,
  }).listen(0, "127.0.0.1");
  const app = express().post("/matchmake/:method/:target", async ({ params: { method, target } }, response) => {
    const { ticket, sessionId } = keysOf(newSeatToken());
    const auth = { ip: "", headers: new Headers(), req: { sessionId } };
    const seat = await (method === "create" ? matchMaker.create : matchMaker.joinById)(target, {}, auth);
    response.json({ ...seat, processId: withTicket(seat.processId ?? "", ticket) });
  });
  http.removeAllListeners("request").on("request", app);

  const clock = systemClock();
  let lastTick = Math.floor(clock.now());
  clock.onTick(() => {
    const due = Math.floor(clock.now());
    for (const room of rooms) {
      room.state.tick = due;
      room.broadcastPatch();
      for (let tick = lastTick + 1; tick <= due; tick++) onTick(room.roomId, (clock.now() - tick) / clock.rate);
    }
    lastTick = due;
  });
  return `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
}
