import express, { type Request, type RequestHandler, Router } from "express";
import { RateLimiterMemory } from "rate-limiter-flexible";
import { z } from "zod";
import type { RecoveryKey } from "../../shared/protocol/http.js";
import { NAME } from "../../shared/protocol/requests.js";
import type { Visitor } from "../players/players.js";
import { Refusal } from "../refusal.js";
import type { Account } from "../store/sql/accounts.js";
import { callerOf } from "./callers.js";
import type { HistoryParts } from "./history.js";
import { badQuery, key, limit, parseQuery } from "./query.js";

const SECONDS_PER_HOUR = 3600;
/** Enough for a school behind one address. It also bounds the guesses at a link code. */
const IDENTITY_CHANGES_PER_HOUR = 1000;
const BODY_BYTES_MAX = 1024;

const AFTER_ERROR = "must be the id of a player on the leaderboard";
const RATINGS_QUERY = z.object({ limit: limit(50, 200), after: key(AFTER_ERROR).optional() });
const SIGN_IN = z.object({ link: z.string().optional(), recoveryKey: z.string().optional() });
const RENAME = z.object({ name: NAME.refine((name) => name !== "", "A name cannot be empty") });

function parseBody<T>(schema: z.ZodType<T>, { body }: Request): T {
  const parsed = schema.safeParse(body ?? {});
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new Refusal("http/bad-body", path.length > 0 ? `${path.join(".")}: ${message}.` : `${message}.`);
}

/** Players' public pages, and what a player does with their own identity. */
export function playerRoutes({ settings, store: { players, profiles } }: HistoryParts): Router {
  const router = Router();

  function hourlyLimit(points: number, what: string): RequestHandler {
    const limiter = new RateLimiterMemory({ points, duration: SECONDS_PER_HOUR });
    return async (request, response, next) => {
      const { address } = callerOf(request, settings);
      if (address === undefined) return next();
      await limiter.consume(address).catch(({ msBeforeNext }) => {
        response.set("Retry-After", String(Math.ceil(msBeforeNext / 1000)));
        throw new Refusal("limit/requests", `An address may make ${points} ${what} an hour.`);
      });
      next();
    };
  }

  function visitorOf(request: Request): Visitor {
    const { token, network } = callerOf(request, settings);
    return { request, token, address: network };
  }

  const asker = (request: Request): Promise<Account> => players.identify(visitorOf(request));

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
    response.json(await players.signIn(request, parseBody(SIGN_IN, request)));
  });

  router.patch("/api/identity", async (request, response) => {
    response.json(await players.ownProfile(await players.rename(visitorOf(request), parseBody(RENAME, request).name)));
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

  return router;
}

function known<T>(found: T | undefined): T {
  if (found === undefined) throw new Refusal("player/unknown");
  return found;
}
