import express, { type Request, type RequestHandler, Router } from "express";
import { z } from "zod";
import type { RecoveryKey } from "../../shared/protocol/http.js";
import { NAME } from "../../shared/protocol/requests.js";
import { type Lineup, NO_HANDICAP } from "../../shared/race/index.js";
import { parse } from "../parse.js";
import type { Visitor } from "../players/players.js";
import { Refusal } from "../refusal.js";
import type { StoredPlayer } from "../store/sql/accounts.js";
import { callerOf } from "./callers.js";
import type { HistoryParts } from "./history.js";
import { badQuery, key, limit, parseQuery } from "./query.js";
import { HourlyLimit, UploadLimiter } from "./upload-limiter.js";

/** Enough for a school behind one address. It also bounds the guesses at a link code. */
const IDENTITY_CHANGES_PER_HOUR = 1000;
const BODY_BYTES_MAX = 1024;
const PRACTICE_RUNS_PER_HOUR = 120;
const PRACTICE_BYTES_MAX = 512 * 1024;

const AFTER_ERROR = "must be the id of a player on the leaderboard";
const RATINGS_QUERY = z.object({ limit: limit(50, 200), after: key(AFTER_ERROR).optional() });
const PRACTICE_QUERY = z.object({ map: z.string({ error: "must be one map's id" }) });
const SIGN_IN = z.object({ link: z.string().optional(), recoveryKey: z.string().optional() });
const RENAME = z.object({ name: NAME.refine((name) => name !== "", "A name cannot be empty") });

/** Players' public pages, and what a player does with their own identity. */
export function playerRoutes({ settings, store, library }: HistoryParts): Router {
  const { players, profiles } = store;
  const router = Router();
  const practiceBodies = new UploadLimiter(16 * PRACTICE_BYTES_MAX);

  function hourlyLimit(count: number, what: string): RequestHandler {
    const hourly = new HourlyLimit(count);
    return async (request, response, next) => {
      const seconds = await hourly.spend(callerOf(request, settings).address);
      if (seconds === undefined) return next();
      response.set("Retry-After", String(seconds));
      throw new Refusal(
        "limit/requests",
        `An address may send ${count} ${what} an hour. Try again in ${seconds} seconds.`,
      );
    };
  }

  function visitorOf(request: Request): Visitor {
    const { token, network } = callerOf(request, settings);
    return { request, token, address: network };
  }

  const asker = (request: Request): Promise<StoredPlayer> => players.identify(visitorOf(request));

  router.get("/api/players/:id", async (request, response) => {
    response.json(known(await profiles.find(request.params.id)));
  });

  router.get("/api/players/:id/ratings", async (request, response) => {
    response.json(known(await profiles.ratings(request.params.id)));
  });

  router.get("/api/ratings", async (request, response) => {
    const leaders = await profiles.leaders(parseQuery(RATINGS_QUERY, request));
    if (!leaders) throw badQuery("after", AFTER_ERROR);
    response.json(leaders);
  });

  router.use("/api/identity", (_, response, next) => {
    response.set("Cache-Control", "no-store");
    next();
  });

  router.get("/api/identity", async (request, response) => {
    response.json(await players.ownProfile(await asker(request)));
  });

  router.get("/api/identity/solved", async (request, response) => {
    response.json(await profiles.solved((await asker(request)).id));
  });

  router.get("/api/identity/uploads", async (request, response) => {
    response.json(await profiles.uploads((await asker(request)).id));
  });

  // Whatever its content type, or a link code sent as a form would silently make a new player.
  const json = express.json({ limit: BODY_BYTES_MAX, type: () => true, strict: false, inflate: false });
  router.use("/api/identity", hourlyLimit(IDENTITY_CHANGES_PER_HOUR, "changes of identities"), json);

  router.post("/api/identity", async (request, response) => {
    response.json(await players.signIn(request, parse(SIGN_IN, request.body, "http/bad-body")));
  });

  router.patch("/api/identity", async (request, response) => {
    const { name } = parse(RENAME, request.body, "http/bad-body");
    response.json(await players.ownProfile(await players.rename(visitorOf(request), name)));
  });

  router.delete("/api/identity", async (request, response) => {
    await players.delete(await asker(request));
    response.status(204).end();
  });

  router.post("/api/identity/links", async (request, response) => {
    response.json(await players.newLink(await asker(request)));
  });

  router.post("/api/identity/recovery-key", async (request, response) => {
    response.json({ recoveryKey: await players.newRecoveryKey(await asker(request)) } satisfies RecoveryKey);
  });

  router.post("/api/identity/sign-out", async (request, response) => {
    response.json(await players.signOutOthers(await asker(request)));
  });

  router.post("/api/practice", hourlyLimit(PRACTICE_RUNS_PER_HOUR, "practice runs"), async (request, response) => {
    const { address } = callerOf(request, settings);
    const mapId = parseQuery(PRACTICE_QUERY, request).map;
    const { id: playerId, name } = await players.admitPlayer(visitorOf(request));
    const lineup: Lineup = { players: [{ number: 0, name, color: "garden", handicap: NO_HANDICAP }], permutation: [0] };
    await practiceBodies.read(response, { address, bytesMax: PRACTICE_BYTES_MAX }, async ({ bytes }) => {
      const map = await library.load(mapId, address);
      const run = await library.replays.playPractice(map, lineup, bytes);
      response.json(await store.keepPractice({ ...run, playerId, lineup }, map));
    });
  });

  return router;
}

function known<T>(found: T | undefined): T {
  if (found === undefined) throw new Refusal("player/unknown");
  return found;
}
