import { type Request, type Response, Router } from "express";
import { z } from "zod";
import type { MatchSummary } from "../../shared/protocol/http.js";
import type { MapLibrary } from "../maps/library.js";
import { Refusal } from "../refusal.js";
import type { Settings } from "../settings.js";
import type { Store } from "../store/store.js";
import { AnswerBudget } from "./answer-budget.js";
import { callerOf } from "./callers.js";
import { badQuery, key, limit, parseQuery, wholeNumber } from "./query.js";

const FILE_NAME_PART_MAX = 60;
const AFTER_ERROR = "must be the matchId of a record";
const PLAYER = key("must be one player's id").optional();

const PAGE_QUERY = z.object({
  limit: limit(20, 100),
  before: wholeNumber(Number.MAX_SAFE_INTEGER, "must be the `next` of an earlier page").optional(),
  player: PLAYER,
});

const RECORD_QUERY = z.object({
  limit: limit(100, 500),
  map: z.string({ error: "must be one map's hash or id" }).optional(),
  player: PLAYER,
  after: key(AFTER_ERROR).optional(),
});

export interface HistoryParts {
  readonly settings: Settings;
  readonly store: Store;
  readonly library: MapLibrary;
}

/** Finished matches, their replays, and records. */
export function historyRoutes({ settings, store: { history, players }, library }: HistoryParts): Router {
  const router = Router();
  const budget = new AnswerBudget();

  /** A match may be many megabytes, which pass this thread as bytes and are never parsed on it. */
  async function sendMatch(
    request: Request<{ id: string }>,
    response: Response,
    read: () => Promise<Uint8Array>,
  ): Promise<void> {
    const { address } = callerOf(request, settings);
    await budget.send(response, address, known(await history.inputBytes(request.params.id)), read);
  }

  router.get("/api/matches", async (request, response) => {
    const query = parseQuery(PAGE_QUERY, request);
    let own = false;
    if (query.player !== undefined) {
      own = (await players.recognize({ request, token: callerOf(request, settings).token }))?.id === query.player;
      response.set("Cache-Control", "no-store");
    }
    response.json(await history.page({ ...query, own }));
  });

  router.get("/api/matches/:id", (request, response) =>
    sendMatch(request, response, async () => {
      const gzipped = request.acceptsEncodings("gzip") === "gzip";
      const body = known(await history.detailsJson(request.params.id, { gzipped }));
      response.type("json").vary("Accept-Encoding");
      if (gzipped) response.set("Content-Encoding", "gzip");
      return body;
    }),
  );

  router.get("/api/matches/:id/replay", (request, response) =>
    sendMatch(request, response, async () => {
      const summary = known(await history.summary(request.params.id));
      const json = known(await history.detailsJson(request.params.id));
      const { bytes, extension } = await library.replays.write(summary.map, json);
      response.attachment(replayName(summary) + extension).type("application/octet-stream");
      return bytes;
    }),
  );

  router.get("/api/records", async (request, response) => {
    const records = await history.records(parseQuery(RECORD_QUERY, request));
    if (!records) throw badQuery("after", AFTER_ERROR);
    response.json(records);
  });

  return router;
}

function known<T>(found: T | undefined): T {
  if (found === undefined) throw new Refusal("match/unknown", "no finished match has this id");
  return found;
}

/** Only letters, digits and hyphens, whatever the map's author called it. */
function replayName({ map, matchId }: MatchSummary): string {
  const words = (text: string): string[] => text.slice(0, FILE_NAME_PART_MAX).match(/[A-Za-z0-9]+/g) ?? [];
  return ["lixrace", ...words(map.title.normalize("NFKD").replace(/\p{M}/gu, "")), ...words(matchId)].join("-");
}
