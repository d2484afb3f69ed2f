import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Client, defineRoom, defineServer, Room } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import type { Clock } from "../server/index.js";
import { MATCH_ROOM } from "../shared/protocol/messages.js";
import { MapState, MatchState, OvertimeStatus } from "../shared/protocol/state.js";

const rooms = new Set<BareRoom>();

/** No game: one field changes in each tick. It says just enough for the SDK to stay, and drops what it is sent. */
class BareRoom extends Room<{ state: MatchState }> {
  override autoDispose = false;

  override onCreate(): void {
    // Colyseus's own timers are off, as they are in lixrace's rooms.
    this.setTimestep(() => {}, 2 ** 30);
    this.patchRate = null;
    const parts = { map: new MapState(), overtime: new OvertimeStatus() };
    this.state = new MatchState({ phase: "running", code: this.roomId, ...parts });
    this.onMessage("*", () => {});
    rooms.add(this);
  }

  override onJoin(client: Client): void {
    client.send("seat", { token: "" });
  }
}

/** The baseline: Colyseus as it comes, with rooms that tick together by the clock. Returns its address. */
export async function startBareServer(clock: Clock): Promise<string> {
  const server = createServer({ keepAliveTimeout: 0 });
  await defineServer({
    rooms: { [MATCH_ROOM]: defineRoom(BareRoom) },
    transport: new WebSocketTransport({ server }),
    express: (app) => void app.post("/api/identity", (_, response) => void response.json({ id: "", token: "" })),
    greet: false,
    gracefullyShutdown: false,
  }).listen(0, "127.0.0.1");
  clock.onTick(() => {
    const tick = Math.floor(clock.now());
    for (const room of rooms) {
      room.state.tick = tick;
      room.broadcastPatch();
    }
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
