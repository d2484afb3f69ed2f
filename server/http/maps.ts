import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { createGunzip, gzip } from "node:zlib";
import { type Request, type Response, Router } from "express";
import type { MapEntry, MapFilter } from "../../shared/protocol/http.js";
import { PLAYER_COLORS } from "../../shared/race/index.js";
import { KIND_NAMES, REPLAY_BYTES_MAX } from "../maps/formats.js";
import type { ContentFile } from "../maps/jobs.js";
import { type MapLibrary, ROUTES_NAME } from "../maps/library.js";
import type { Uploader } from "../maps/loaded-map.js";
import { quoted } from "../maps/refusals.js";
import type { Players } from "../players/players.js";
import { Refusal } from "../refusal.js";
import type { Settings } from "../settings.js";
import { callerOf } from "./callers.js";
import { HourlyLimit, UploadLimiter } from "./upload-limiter.js";

export interface MapRouteParts {
  readonly library: MapLibrary;
  readonly settings: Settings;
  readonly players: Pick<Players, "admit">;
}

const SEARCH_LENGTH_MAX = 200;
const IMMUTABLE = "public, max-age=31536000, immutable";
const REPLAYS_PER_HOUR = 1200;

export function mapRoutes({ library, players, settings }: MapRouteParts): Router {
  const { uploadBytesMax, uploadsPerHour, uploadTotalBytesMax: totalBytesMax } = settings;
  const router = Router();
  const bodies = new UploadLimiter(2 * Math.max(uploadBytesMax, REPLAY_BYTES_MAX));
  const uploads = new HourlyLimit(uploadsPerHour);
  const replays = new HourlyLimit(REPLAYS_PER_HOUR);
  // The new levels inside replays have a count of their own, so that watching uses up no uploads.
  const levelsOfReplays = new HourlyLimit(uploadsPerHour);
  // The unfiltered list is the same array until a map changes, so it is compressed once.
  const compressedLists = new WeakMap<readonly MapEntry[], Promise<ContentFile>>();

  router.get("/api/maps", async (request, response) => {
    const entries = await library.list(parseFilter(request));
    const list = compressedLists.get(entries) ?? compress(JSON.stringify(entries));
    compressedLists.set(entries, list);
    await send(response, await list, "json", "no-cache");
  });

  router.get("/api/maps/*id", async (request, response) => {
    const details = await library.details(request.params.id.join("/"), callerOf(request, settings).address);
    response.set("Cache-Control", "no-cache").json(details);
  });

  router.get("/api/map-reports", async (_request, response) => {
    await send(response, await compress(JSON.stringify(await library.reports())), "json", "no-cache");
  });

  router.get("/api/content/:hash/*name", async (request, response) => {
    const name = request.params.name.join("/");
    const file = await library.content(request.params.hash, name, callerOf(request, settings).address);
    // Names may come from an upload, so they never choose a type that a browser would run.
    const type = /\.(png|json)$/i.exec(name)?.[1] ?? "bin";
    // The hash does not cover the routes.
    await send(response, file, type, name === ROUTES_NAME ? "no-cache" : IMMUTABLE);
  });

  router.get("/api/tiles.zip", async (_request, response) => {
    const bytes = await library.tilesZip();
    await send(response.attachment("lixrace-tiles.zip"), { bytes, gzipped: false }, "zip", "no-cache");
  });

  router.post("/api/maps", async (request, response) => {
    const { address, network, token } = callerOf(request, settings);
    await limitRate(uploads, address, response, "upload", "files");
    const playerId = (await players.admit({ request, token, address: network })).player?.id;
    const details = await bodies.read(response, { address, bytesMax: uploadBytesMax }, (body) =>
      library.upload(body, { totalBytesMax, address, network, playerId }),
    );
    response.status(201).json(details);
  });

  router.post("/api/replays", async (request, response) => {
    const { address, network } = callerOf(request, settings);
    await limitRate(replays, address, response, "open", "replays");
    const sender = async (): Promise<Uploader | undefined> =>
      (await levelsOfReplays.spend(address)) === undefined ? { totalBytesMax, address, network } : undefined;
    const opened = await bodies.read(response, { address, bytesMax: REPLAY_BYTES_MAX }, async (body) =>
      compress(await library.replays.open(body, sender)),
    );
    await send(response, opened, "json", "no-store");
  });

  return router;
}

async function limitRate(
  limit: HourlyLimit,
  address: string | undefined,
  response: Response,
  verb: string,
  things: string,
): Promise<void> {
  const seconds = await limit.spend(address);
  if (seconds === undefined) return;
  response.set("Retry-After", String(seconds));
  const message = `an address may ${verb} ${limit.count} ${things} an hour; try again in ${seconds} seconds`;
  throw new Refusal("upload/too-often", message);
}

function parseFilter(request: Request): MapFilter {
  const [kind, players, q] = ["kind", "players", "q"].map((name) => {
    const value = request.query[name];
    if (value !== undefined && typeof value !== "string") throw badFilter(`${name} may be given only once`);
    // A form sends its empty fields too.
    return value || undefined;
  });
  if (kind !== undefined && !KIND_NAMES.includes(kind)) {
    throw badFilter(`kind must be ${KIND_NAMES.join(" or ")}, not ${quoted(kind)}`);
  }
  if (players !== undefined && !PLAYER_COLORS.some((_, index) => String(index + 1) === players)) {
    throw badFilter(`players must be a whole number from 1 to ${PLAYER_COLORS.length}, not ${quoted(players)}`);
  }
  if (q !== undefined && q.length > SEARCH_LENGTH_MAX)
    throw badFilter(`q may have at most ${SEARCH_LENGTH_MAX} characters`);
  return { kind, players: players === undefined ? undefined : Number(players), q };
}

function badFilter(message: string): Refusal {
  return new Refusal("maps/bad-filter", message);
}

async function compress(content: string | Uint8Array): Promise<ContentFile> {
  return { bytes: await promisify(gzip)(content), gzipped: true };
}

async function send(response: Response, { bytes, gzipped }: ContentFile, type: string, caching: string): Promise<void> {
  const body = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  response.type(type).set("Cache-Control", caching);
  if (gzipped) response.vary("Accept-Encoding");
  if (gzipped && response.req.acceptsEncodings("gzip") !== "gzip") {
    // Inflated only as fast as it is read. A reader that leaves is no fault.
    await pipeline(Readable.from(body), createGunzip(), response).catch(() => {});
    return;
  }
  if (gzipped) response.set("Content-Encoding", "gzip");
  // Left to itself, express would hash megabytes on the tick's thread for each request.
  if (caching !== "no-cache") response.set("ETag", `W/"${body.length}"`);
  response.send(body);
}
