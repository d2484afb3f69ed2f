import express, { type Request, type Router } from "express";
import { RateLimiterMemory } from "rate-limiter-flexible";
import type { RoomEntry } from "../../shared/protocol/http.js";
import { LIST_ROOM, MATCH_ROOM, parseGroupCode } from "../../shared/protocol/messages.js";
import { MATCHMAKE_OPTIONS } from "../../shared/protocol/requests.js";
import { unknownRoomName } from "../colyseus/refusals.js";
import { parse } from "../parse.js";
import { Refusal } from "../refusal.js";
import type { Cluster, Reservation } from "../rooms/cluster.js";
import { checkProtocol, type Matchmaker } from "../rooms/matchmaker.js";
import { ownTurn } from "../rooms/own-turn.js";
import type { Settings } from "../settings.js";
import { type Caller, callerOf } from "./callers.js";

const OPTIONS_BYTES_MAX = 8 * 1024;
/** Enough for 50 players who all try to come back at once, and far too few to guess a code. */
const REQUESTS_PER_ADDRESS = { points: 1000, duration: 10 };

type MatchmakeRequest = Request<{ method: string; target: string }>;

export interface RoomRouteOptions {
  readonly settings: Settings;
  readonly cluster: Cluster;
  readonly matchmaker: Matchmaker;
  reserveList(address: string | undefined): Promise<Reservation>;
}

/** The matchmaking that Colyseus's SDKs call, and the list of rooms. */
export function roomRoutes({ settings, cluster, matchmaker, reserveList }: RoomRouteOptions): Router {
  const requests = new RateLimiterMemory(REQUESTS_PER_ADDRESS);

  async function limitedCaller(request: Request): Promise<Caller> {
    if (cluster.fault !== undefined) throw new Refusal("room/unavailable", cluster.fault);
    const caller = callerOf(request, settings);
    if (caller.address === undefined) return caller;
    await requests.consume(caller.address).catch(() => {
      throw new Refusal("limit/requests", "Too many requests from this address. Wait a few seconds.");
    });
    return caller;
  }

  async function reserve(request: MatchmakeRequest): Promise<Reservation> {
    const { method, target } = request.params;
    const caller = await limitedCaller(request);
    await ownTurn();
    const options = parse(MATCHMAKE_OPTIONS, request.body, "options/invalid");
    checkProtocol(options);
    const applicant = { ...caller, options, request };
    const isJoin = method === "join" || method === "joinOrCreate";
    if (method === "joinById") return matchmaker.joinById(target, applicant);
    if (method === "reconnect" || options.seat !== undefined) {
      throw new Refusal("options/invalid", "To get a seat back, call joinById with its token as the seat option.");
    }
    if (target === LIST_ROOM && isJoin) return reserveList(caller.address);
    if (target === MATCH_ROOM && isJoin) return matchmaker.quickMatch(applicant, method === "joinOrCreate");
    if (target === MATCH_ROOM && method === "create") return matchmaker.create(applicant);
    throw unknownRoomName([MATCH_ROOM, LIST_ROOM]);
  }

  const router = express.Router();
  router.post(
    "/matchmake/:method/:target",
    express.json({ limit: OPTIONS_BYTES_MAX }),
    async (request: MatchmakeRequest, response) => void response.json(await reserve(request)),
  );
  router.get("/api/rooms", async (request, response) => {
    await limitedCaller(request);
    response.json(await matchmaker.publicRooms());
  });
  router.get("/api/rooms/:code", async (request, response) => {
    const { address } = await limitedCaller(request);
    const code = parseGroupCode(request.params.code);
    if (code === undefined) throw new Refusal("room/unknown", "A group's code has six letters and digits.");
    const { entry, memberTags } = await matchmaker.roomOfGroup(code, address);
    response.set("Cache-Control", "no-store").json({ ...entry, tags: memberTags } satisfies RoomEntry);
  });
  return router;
}
