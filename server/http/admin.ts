import { isIP } from "node:net";
import express, { type Request, type RequestHandler, type Router } from "express";
import type { Logger } from "pino";
import { RateLimiterMemory } from "rate-limiter-flexible";
import { z } from "zod";
import { type GroupDetails, NOTICE_LENGTH_MAX } from "../../shared/protocol/admin.js";
import { CHAT_LENGTH_MAX, parseGroupCode } from "../../shared/protocol/messages.js";
import { line, MAP_ID, NAME } from "../../shared/protocol/requests.js";
import { PLAYER_COLORS } from "../../shared/race/index.js";
import { parse } from "../parse.js";
import { Refusal } from "../refusal.js";
import type { LiveRooms } from "../rooms/operator.js";
import type { Settings } from "../settings.js";
import type { Store } from "../store/store.js";
import { bearerOf, ipOf, networkOf, showsSecret } from "./callers.js";
import { key, limit, parseQuery } from "./query.js";

const BODY_BYTES_MAX = 16 * 1024;
const GUESSES_PER_ADDRESS = { points: 10, duration: 60 };
const BAN_MINUTES_MAX = 100 * 365 * 24 * 60;
const RESERVED_HOURS_DEFAULT = 7 * 24;
const RESERVED_HOURS_MAX = 365 * 24;

const someText = (text: z.ZodType<string, string>): z.ZodType<string, string> =>
  text.refine((given) => given !== "", "Expected some text");
const ID = someText(line(200));
const ADDRESS = line(100)
  .transform((address) => address.replace(/\/64$/, ""))
  .refine((address) => isIP(address) !== 0, "Expected an IP address")
  .transform(networkOf);

const NEW_BAN = z
  .strictObject({
    kind: z.enum(["ban", "mute"]),
    player: ID.optional(),
    address: ADDRESS.optional(),
    minutes: z.number().positive().max(BAN_MINUTES_MAX),
    reason: line(CHAT_LENGTH_MAX).default(""),
  })
  .refine(({ player, address }) => player ?? address, "Name a player or an address");
const RESERVED_ROOM = z.strictObject({
  map: MAP_ID,
  players: z
    .array(ID)
    .min(2)
    .max(PLAYER_COLORS.length)
    .refine((ids) => new Set(ids).size === ids.length, "A player is named twice"),
  hours: z.int().min(1).max(RESERVED_HOURS_MAX).default(RESERVED_HOURS_DEFAULT),
});
const NOTICE = z.strictObject({ text: someText(line(NOTICE_LENGTH_MAX)) });
const RENAMING = z.strictObject({ name: someText(NAME), fixed: z.boolean().default(true) });
const PAGE = z.object({ limit: limit(200, 1000), before: key("must be an entry's id").optional() });
const SEARCH = z.object({ q: key("must be a player's id, or the start of a name") });

export interface AdminRouteOptions {
  readonly settings: Settings;
  readonly store: Store;
  readonly rooms: LiveRooms;
  readonly logger: Logger;
}

/** All that lies below `/api/admin`. Without the admin token's setting, there is nothing. */
export function adminRoutes({ settings, store, rooms, logger }: AdminRouteOptions): Router {
  const router = express.Router();
  if (settings.adminToken === undefined) return router;
  const { moderation } = store;

  /** The action has happened, so a database that fails now leaves only the log's line of it. */
  async function audit(request: Request, action: string, details: Readonly<Record<string, unknown>>): Promise<void> {
    const entry = { action, address: ipOf(request, settings), details };
    logger.info(entry, "an operator acted");
    await moderation.audit(entry).catch((err) => logger.error({ err, action }, "could not add to the audit list"));
  }

  async function playerOf(id: string): Promise<{ id: string; name: string }> {
    const found = (await moderation.findPlayers(id)).find((player) => player.id === id);
    if (!found) throw new Refusal("player/unknown", `Nobody has the id "${id}".`);
    return { id, name: found.name };
  }

  /** `remove` says whether there was such a thing. */
  function removal(list: string, action: string, remove: (id: string) => Promise<boolean>): void {
    router.delete(`/${list}/:id`, async (request: Request<{ id: string }>, response) => {
      const id = parse(ID, request.params.id, "http/bad-path");
      if (!(await remove(id))) throw new Refusal("admin/unknown", `There is no "${id}" among the ${list}.`);
      await audit(request, action, { id });
      response.sendStatus(204);
    });
  }

  function reading(path: string, read: (request: Request) => Promise<unknown>): void {
    router.get(path, async (request, response) => void response.json(await read(request)));
  }

  router.use(onlyAdmins(settings, logger), express.json({ limit: BODY_BYTES_MAX, type: () => true }));
  router.get("/", (_, response) => void response.sendStatus(204));

  reading("/rooms", () => rooms.list());
  reading("/rooms/:code", async ({ params }): Promise<GroupDetails> => {
    const code = codeOf(`${params.code}`);
    const [room, matches] = await Promise.all([rooms.find(code), store.history.ofGroup(code)]);
    if (!room && matches.length === 0 && !(await store.groups.find(code))) throw unknownGroup();
    return { code, room, matches };
  });
  router.post("/rooms", async (request, response) => {
    const { map, players, hours } = parse(RESERVED_ROOM, request.body, "http/bad-body");
    const code = await rooms.openReserved(map, await Promise.all(players.map(playerOf)), hours);
    await audit(request, "open room", { code, map, players });
    response.status(201).json({ code });
  });
  router.delete("/rooms/:code", async (request, response) => {
    const code = codeOf(request.params.code);
    if (!(await rooms.close(code))) throw unknownGroup();
    await audit(request, "close room", { code });
    response.sendStatus(204);
  });
  router.post("/notices", async (request, response) => {
    const { text } = parse(NOTICE, request.body, "http/bad-body");
    await rooms.notice(text);
    await audit(request, "notice", { text });
    response.sendStatus(204);
  });

  reading("/bans", () => moderation.bans());
  router.post("/bans", async (request, response) => {
    const { kind, ...wish } = parse(NEW_BAN, request.body, "http/bad-body");
    const name = wish.player && (await playerOf(wish.player)).name;
    const ban = await moderation.ban({ kind, ...wish });
    await audit(request, kind, { id: ban.id, name, ...wish });
    await rooms.enforce(ban);
    response.status(201).json(ban);
  });
  removal("bans", "lift ban", async (id) => {
    const ban = await moderation.liftBan(id);
    if (ban) await rooms.lift(ban);
    return ban !== undefined;
  });

  reading("/players", (request) => moderation.findPlayers(parseQuery(SEARCH, request).q));
  router.patch("/players/:id", async (request, response) => {
    const { name, fixed } = parse(RENAMING, request.body, "http/bad-body");
    const { id, name: before } = await playerOf(parse(ID, request.params.id, "http/bad-path"));
    await moderation.renamePlayer(id, name, fixed);
    await audit(request, "rename", { player: id, before, name, fixed });
    await rooms.rename(id, name);
    response.sendStatus(204);
  });

  removal("matches", "remove match", (id) => moderation.removeMatch(id));
  removal("records", "remove record", (id) => moderation.removeRecord(id));
  reading("/uploads", (request) => moderation.uploads(parseQuery(PAGE, request)));
  removal("uploads", "remove upload", (hash) => moderation.removeUpload(hash));

  reading("/reports", (request) => moderation.reports(parseQuery(PAGE, request)));
  removal("reports", "dismiss report", (id) => moderation.dismissReport(id));
  reading("/audit", (request) => moderation.auditList(parseQuery(PAGE, request)));
  reading("/failed-matches", () => moderation.setAsideMatches());
  router.get("/failed-matches/:id", async (request, response) => {
    const journal = await moderation.setAsideJournal(parse(ID, request.params.id, "http/bad-path"));
    if (!journal) throw new Refusal("admin/unknown", "No failed match has that id.");
    response.type("json").end(journal);
  });
  return router;
}

/** An address that has used up its guesses is refused whatever it shows, or it could go on guessing. */
function onlyAdmins(settings: Settings, logger: Logger): RequestHandler {
  const guesses = new RateLimiterMemory(GUESSES_PER_ADDRESS);
  return async (request, response, next) => {
    response.set("Cache-Control", "no-store");
    const shown = bearerOf(request);
    if (shown === undefined) throw new Refusal("admin/invalid", "Send the admin token as a bearer token.");
    const address = networkOf(ipOf(request, settings));
    await guesses.consume(address).catch(() => {
      throw new Refusal("limit/requests", "Too many wrong tokens from this address. Wait a minute.");
    });
    if (!showsSecret(shown, settings.adminToken)) {
      logger.warn({ address }, "a wrong admin token was shown");
      throw new Refusal("admin/invalid");
    }
    await guesses.reward(address);
    next();
  };
}

function codeOf(text: string): string {
  const code = parseGroupCode(text);
  if (code === undefined) throw unknownGroup();
  return code;
}

function unknownGroup(): Refusal {
  return new Refusal("room/unknown", "No group has that code.");
}
