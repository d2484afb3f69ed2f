import { type Request, Router } from "express";
import { z } from "zod";
import type { MatchDetails } from "../../shared/protocol/http.js";
import type { Recording } from "../../shared/race/index.js";
import type { MapSource } from "../maps/format.js";
import { Refusal } from "../refusal.js";
import { isKey } from "../store/keys.js";
import type { Store } from "../store/store.js";

const MATCHES_DEFAULT = 20;
const MATCHES_MAX = 100;
const RECORDS_DEFAULT = 100;
const RECORDS_MAX = 500;
const FILE_NAME_PART_MAX = 60;

export interface HistoryOptions {
  readonly store: Store;
  writeReplay(source: MapSource, recording: Recording): Promise<{ bytes: Uint8Array; extension: string }>;
}

function wholeNumber(max: number, error: string): z.ZodType<number> {
  return z
    .string({ error })
    .regex(/^\d+$/, { error })
    .transform(Number)
    .pipe(z.int({ error }).min(1, { error }).max(max, { error }));
}

function limit(byDefault: number, max: number): z.ZodType<number> {
  return wholeNumber(max, `must be a whole number from 1 to ${max}`).default(byDefault);
}

function key(error: string): z.ZodType<string> {
  return z.string({ error }).refine(isKey, { error });
}

const AFTER_ERROR = "must be the matchId of a record";

const pageQuery = z.object({
  limit: limit(MATCHES_DEFAULT, MATCHES_MAX),
  before: wholeNumber(Number.MAX_SAFE_INTEGER, "must be the `next` of an earlier page").optional(),
});

const recordQuery = z.object({
  limit: limit(RECORDS_DEFAULT, RECORDS_MAX),
  map: z.string({ error: "must be one map's hash or id" }).optional(),
  player: key("must be one player's id").optional(),
  after: key(AFTER_ERROR).optional(),
});

/** An empty value counts as none, which is how a form sends a field that was left blank. */
function parseQuery<T>(schema: z.ZodType<T>, { query }: Request): T {
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(query).filter(([, value]) => value !== "")));
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw badQuery(String(path[0]), message);
}

function badQuery(name: string, message: string): Refusal {
  return new Refusal("http/bad-query", `"${name}" ${message}`);
}

/** Only letters, digits and hyphens, whatever the map's author called it. */
function replayName({ map, matchId }: MatchDetails): string {
  const words = (text: string): string[] => text.slice(0, FILE_NAME_PART_MAX).match(/[A-Za-z0-9]+/g) ?? [];
  return ["lixrace", ...words(map.title.normalize("NFKD").replace(/\p{M}/gu, "")), ...words(matchId)].join("-");
}

/** Finished matches, their replays, records and guest identities. */
export function historyRoutes(options: HistoryOptions): Router {
  const { history, maps, players } = options.store;
  const router = Router();

  async function findMatch(matchId: string): Promise<MatchDetails> {
    const json = await history.detailsJson(matchId);
    if (!json) throw unknownMatch();
    return JSON.parse(Buffer.from(json).toString());
  }

  router.get("/api/matches", async (request, response) => {
    response.json(await history.page(parseQuery(pageQuery, request)));
  });

  router.get("/api/matches/:id", async (request, response) => {
    response.json(await findMatch(request.params.id));
  });

  router.get("/api/matches/:id/replay", async (request, response) => {
    const match = await findMatch(request.params.id);
    const map = await maps.find(match.map.hash);
    if (!map) throw unknownMatch();
    const { bytes, extension } = await options.writeReplay(map.source, { lineup: match.lineup, inputs: match.inputs });
    response.attachment(replayName(match) + extension).type("application/octet-stream");
    response.send(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  });

  router.get("/api/records", async (request, response) => {
    const records = await history.records(parseQuery(recordQuery, request));
    if (!records) throw badQuery("after", AFTER_ERROR);
    response.json(records);
  });

  router.post("/api/identity", async (request, response) => {
    response.set("Cache-Control", "no-store").json(await players.signIn(request, {}));
  });

  return router;
}

function unknownMatch(): Refusal {
  return new Refusal("match/unknown", "no finished match has this id");
}
