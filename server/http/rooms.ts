import { randomInt } from "node:crypto";
import { type AuthContext, ErrorCode, matchMaker } from "@colyseus/core";
import express, { type NextFunction, type Request, type Response, type Router } from "express";
import { RateLimiterMemory } from "rate-limiter-flexible";
import {
  GROUP_CODE_ALPHABET,
  GROUP_CODE_LENGTH,
  LIST_ROOM,
  MATCH_ROOM,
  PROTOCOL_VERSION,
  parseGroupCode,
  splitCode,
  withCode,
} from "../../shared/protocol/messages.js";
import { MATCHMAKE_OPTIONS, type MatchmakeOptions as RoomOptions } from "../../shared/protocol/requests.js";
import { routeTo } from "../cluster/address.js";
import type { Membership } from "../cluster/membership.js";
import type { Admission } from "../match/gated-room.js";
import { newGroup } from "../match/group.js";
import type { Hall } from "../match/hall.js";
import { allListings, type Listing, publicRooms, roomOfCode } from "../match/listing.js";
import { parse } from "../match/requests.js";
import { keysOf, newSeatToken, withTicket } from "../match/seat-keys.js";
import type { RoomPlan } from "../match/setup.js";
import { Refusal } from "../refusal.js";
import type { Settings } from "../settings.js";
import type { Store } from "../store/store.js";
import { type Caller, callerOf } from "./callers.js";
import { ownTurn } from "./turnstile.js";

const OPTIONS_BYTES_MAX = 8 * 1024;
/** Enough for 50 players who all try to come back at once, and far too few to guess a code. */
const REQUESTS_PER_ADDRESS = { points: 1000, duration: 10 };

type Reservation = Awaited<ReturnType<typeof matchMaker.create>>;

export interface RoomRouteOptions {
  readonly settings: Settings;
  readonly hall: Hall;
  readonly store: Store;
  readonly membership: Membership;
}

/** Colyseus's matchmaking, behind the checks that its own route lacks, and the list of rooms. */
export function roomRoutes({ settings, hall, store, membership }: RoomRouteOptions): Router {
  const requests = new RateLimiterMemory(REQUESTS_PER_ADDRESS);
  /** By address: rooms that are being created, and so are not listed yet. */
  const creating = new Map<string, number>();

  async function pacedCaller(request: Request): Promise<Caller> {
    if (membership.fault !== undefined) throw new Refusal("room/unavailable", membership.fault);
    const caller = callerOf(request, settings);
    if (caller.address === undefined) return caller;
    await requests.consume(caller.address).catch(() => {
      throw new Refusal("limit/requests", "Too many requests from this address. Wait a few seconds.");
    });
    return caller;
  }

  async function admit(options: RoomOptions, { address }: Caller): Promise<Admission> {
    const { protocol = PROTOCOL_VERSION, identity, seat, name, color, handicap, spectator, view } = options;
    if (protocol !== PROTOCOL_VERSION) {
      const cure = protocol < PROTOCOL_VERSION ? "Reload the page, or update the client" : "The server needs an update";
      const message = `The client speaks protocol ${protocol} and the server ${PROTOCOL_VERSION}. ${cure}.`;
      throw new Refusal("protocol/version", message);
    }
    hall.needConnection(address);
    const guest = identity === undefined ? undefined : await store.identities.verify(identity);
    if (identity !== undefined && guest === undefined) {
      throw new Refusal("identity/invalid", "This server did not sign that identity.");
    }
    const token = seat ?? newSeatToken();
    const arrival = { token, returning: seat !== undefined, view, name, guest, color, handicap, spectator };
    return { sessionId: keysOf(token).sessionId, address, arrival };
  }

  async function planRoom(options: RoomOptions, { operator, address = "" }: Caller): Promise<RoomPlan> {
    const listings = await allListings();
    const owned = listings.filter(({ creator, entry }) => creator === address && entry.phase !== "finished");
    if (address !== "" && owned.length + (creating.get(address) ?? 0) > settings.roomsPerAddress) {
      throw new Refusal("limit/rooms", `One address may have ${settings.roomsPerAddress} rooms.`);
    }
    const { map = settings.defaultMap, solo, grace } = options;
    const rules = { private: options.private, solo, grace, loadTest: operator, creator: address };
    return { mapId: map, rules, group: newGroup(unusedCode(listings)) };
  }

  async function create(
    options: RoomOptions,
    caller: Caller,
    auth: AuthContext,
    orJoin: boolean,
  ): Promise<Reservation> {
    const { address = "" } = caller;
    creating.set(address, (creating.get(address) ?? 0) + 1);
    try {
      const plan = await planRoom(options, caller);
      if (!orJoin || options.private || options.solo) return await matchMaker.create(MATCH_ROOM, { plan }, auth);
      return await matchMaker.joinOrCreate(MATCH_ROOM, { plan, ...openLobbies(options, caller) }, auth);
    } finally {
      const left = (creating.get(address) ?? 1) - 1;
      if (left === 0) creating.delete(address);
      else creating.set(address, left);
    }
  }

  async function joinById(roomId: string, auth: AuthContext): Promise<Reservation> {
    if ((await matchMaker.getRoomById(roomId))?.name === MATCH_ROOM) return matchMaker.joinById(roomId, {}, auth);
    if (await store.hasUnfinishedRoom(roomId)) {
      throw new Refusal("room/recovering", "The room is being rebuilt. Try again in a moment.");
    }
    throw new Refusal("room/unknown", "No room has that id. It may have closed.", {
      status: ErrorCode.MATCHMAKE_INVALID_ROOM_ID,
    });
  }

  async function reserve(request: Request<{ method: string; target: string }>): Promise<Reservation> {
    const { method, target } = request.params;
    const caller = await pacedCaller(request);
    await ownTurn();
    const options = parse(MATCHMAKE_OPTIONS, request.body, "options/invalid");
    const admission = await admit(options, caller);
    const auth: AuthContext = { ip: request.ip, headers: new Headers(), req: admission };
    let reservation: Reservation;
    if (method === "joinById") {
      reservation = await joinById(target, auth);
    } else if (method === "reconnect" || options.seat !== undefined) {
      throw new Refusal("options/invalid", "To get a seat back, call joinById with its token as the seat option.");
    } else if (target === LIST_ROOM && (method === "join" || method === "joinOrCreate")) {
      reservation = await matchMaker.joinOrCreate(LIST_ROOM, {}, auth);
    } else if (target === MATCH_ROOM && method === "join") {
      reservation = await matchMaker.join(MATCH_ROOM, openLobbies(options, caller), auth);
    } else if (target === MATCH_ROOM && (method === "create" || method === "joinOrCreate")) {
      reservation = await create(options, caller, auth, method === "joinOrCreate");
    } else {
      const message = `The rooms here are "${MATCH_ROOM}" and "${LIST_ROOM}".`;
      throw new Refusal("room/unknown", message, { status: ErrorCode.MATCHMAKE_NO_HANDLER });
    }
    const { ticket } = keysOf(admission.arrival.token);
    return routeTo({ ...reservation, processId: withTicket(reservation.processId ?? "", ticket) });
  }

  const router = express.Router();
  router.post(
    "/matchmake/:method/:target",
    express.json({ limit: OPTIONS_BYTES_MAX }),
    async (request: Request<{ method: string; target: string }>, response: Response, next: NextFunction) => {
      try {
        response.json(await reserve(request));
      } catch (error) {
        const refusal = asRefusal(error);
        if (!refusal) return next(error);
        // Colyseus's SDKs read `error`, and show no more than that and the status.
        const { code, message, status } = refusal;
        response.status(status).json({ code, message, error: withCode(code, message) });
      }
    },
  );
  router.get("/api/rooms", async (request, response) => {
    await pacedCaller(request);
    response.json(await publicRooms());
  });
  router.get("/api/rooms/:code", async (request, response) => {
    await pacedCaller(request);
    const entry = await roomOfCode(parseGroupCode(request.params.code) ?? "");
    if (!entry) throw new Refusal("room/unknown", "No room has that code. Its group may have gone.");
    response.json(entry);
  });
  return router;
}

function openLobbies({ map }: RoomOptions, { operator }: Caller): Partial<Listing> {
  return { openTo: operator ? "load-tests" : "players", ...(map !== undefined && { mapId: map }) };
}

function unusedCode(listings: readonly Listing[]): string {
  const draw = (): string => GROUP_CODE_ALPHABET[randomInt(GROUP_CODE_ALPHABET.length)];
  const code = Array.from({ length: GROUP_CODE_LENGTH }, draw).join("");
  return listings.some(({ entry }) => entry.code === code) ? unusedCode(listings) : code;
}

/** What a room refused with, perhaps in another process, or what Colyseus's matchmaker did. */
export function asRefusal(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (!(error instanceof Error)) return undefined;
  const told = splitCode(error.message);
  if (told) return new Refusal(told.code, told.message, { status: ErrorCode.MATCHMAKE_UNHANDLED });
  if ("code" in error && error.code === ErrorCode.MATCHMAKE_INVALID_CRITERIA) {
    return new Refusal("room/unknown", "No lobby is open.", { status: error.code });
  }
  if (error.constructor.name === "SeatReservationError" || error.constructor.name === "ServerError") {
    return new Refusal("room/unavailable", "The room does not answer. Try again in a moment.");
  }
  return undefined;
}
