import { randomBytes } from "node:crypto";
import { Agent, request } from "node:http";
import { connect, type Socket } from "node:net";
import { json } from "node:stream/consumers";
import { getMessageBytes, Protocol } from "@colyseus/core";

const OPCODES = { binary: 0x2, pong: 0xa };
const END_OF_HEAD = "\r\n\r\n";

/** As often as the transport pings its clients. */
const PONG_EVERY_MS = 3000;

const agent = new Agent({ keepAlive: true });
const discarded = Buffer.alloc(64 * 1024);

type Reservation = Record<"processId" | "roomId" | "sessionId", string> & { publicAddress?: string };

/** A player that sends what the SDK would, and reads what it is sent without decoding it. Even `ws` costs too much. */
export class LightClient {
  private constructor(
    readonly sessionId: string,
    readonly socket: Socket,
  ) {
    // Stands for the answer to the transport's ping, which this client never sees.
    const pongs = setInterval(() => this.frame(OPCODES.pong, new Uint8Array()), PONG_EVERY_MS);
    socket.on("close", () => clearInterval(pongs));
  }

  /** As a new player. `route` is `joinById/ROOM` or `create/match`. */
  static async enter(url: string, route: string, options: object = {}): Promise<LightClient> {
    const { token: identity } = await post<{ token: string }>(`${url}/api/identity`, {});
    const reservation = await post<Reservation>(`${url}/matchmake/${route}`, { ...options, identity });
    const { processId, roomId, sessionId, publicAddress } = reservation;
    const { hostname: host, port } = new URL(publicAddress ? `http://${publicAddress}` : url);
    return new Promise((resolve, reject) => {
      let greeting: string | undefined = "";
      const callback = (length: number): boolean => {
        if (greeting === undefined) return true;
        greeting += discarded.toString("latin1", 0, length);
        // What follows the head of the answer is the room's welcome.
        if (!greeting.split(END_OF_HEAD)[1]) return true;
        greeting = undefined;
        client.frame(OPCODES.binary, Uint8Array.of(Protocol.JOIN_ROOM));
        resolve(client);
        return true;
      };
      const socket = connect({ host, port: Number(port), noDelay: true, onread: { buffer: discarded, callback } });
      const client = new LightClient(sessionId, socket);
      socket.on("error", reject).on("close", () => reject(new Error("the room's socket closed")));
      const head = [
        `GET /${processId}/${roomId}?sessionId=${sessionId} HTTP/1.1`,
        `Host: ${host}:${port}`,
        "Connection: Upgrade",
        "Upgrade: websocket",
        "Sec-WebSocket-Version: 13",
        `Sec-WebSocket-Key: ${randomBytes(16).toString("base64")}`,
      ];
      socket.write(head.join("\r\n") + END_OF_HEAD);
    });
  }

  send(type: string, payload: object): void {
    this.frame(OPCODES.binary, getMessageBytes.raw(Protocol.ROOM_DATA, type, payload));
  }

  /** A whole WebSocket frame of under 126 bytes, masked with zeros. */
  private frame(opcode: number, payload: Uint8Array): void {
    this.socket.write(Buffer.concat([Uint8Array.of(0x80 | opcode, 0x80 | payload.length, 0, 0, 0, 0), payload]));
  }
}

function post<Answer>(url: string, body: object): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", agent, headers: { "content-type": "application/json" } };
    request(url, options, (response) => {
      if (response.statusCode === 200) resolve(json(response) as Promise<Answer>);
      else reject(new Error(`${url} gave the status ${response.resume().statusCode}`));
    })
      .on("error", reject)
      .end(JSON.stringify(body));
  });
}
