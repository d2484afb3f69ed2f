import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { type Request, type Response, Router } from "express";
import type { MapEntry, MapFilter } from "../../shared/protocol/http.js";
import { PLAYER_COLORS } from "../../shared/race/index.js";
import { ROUTES_NAME } from "../maps/content.js";
import { KIND_NAMES } from "../maps/formats.js";
import type { ContentFile } from "../maps/jobs.js";
import type { MapLibrary } from "../maps/library.js";
import { quoted } from "../maps/refusals.js";
import { Refusal } from "../refusal.js";
import { UploadGate } from "./upload-gate.js";

export interface UploadLimits {
  /** The largest body of one upload. */
  readonly uploadBytesMax: number;
  /** For each address, maps and replays together. */
  readonly uploadsPerHour: number;
  /** For all uploads that the archive keeps. */
  readonly uploadTotalBytesMax: number;
}

const SEARCH_LENGTH_MAX = 200;
const IMMUTABLE = "public, max-age=31536000, immutable";

export function mapRoutes({
  library,
  uploadBytesMax,
  uploadsPerHour,
  uploadTotalBytesMax,
}: { readonly library: MapLibrary } & UploadLimits): Router {
  const router = Router();
  const gate = new UploadGate(uploadBytesMax, uploadsPerHour);
  // The unfiltered list is the same array until a map changes, so it is compressed once.
  const compressedLists = new WeakMap<readonly MapEntry[], Promise<ContentFile>>();

  router.get("/api/maps", async (request, response) => {
    const entries = await library.list(parseFilter(request));
    const list = compressedLists.get(entries) ?? compress(JSON.stringify(entries));
    compressedLists.set(entries, list);
    await send(response, await list, "json", "no-cache");
  });

  router.get("/api/maps/*id", async (request, response) => {
    const details = await library.details(request.params.id.join("/"));
    response.set("Cache-Control", "no-cache").json(details);
  });

  router.get("/api/map-reports", async (_request, response) => {
    await send(response, await compress(JSON.stringify(await library.reports())), "json", "no-cache");
  });

  router.get("/api/content/:hash/*name", async (request, response) => {
    const name = request.params.name.join("/");
    const file = await library.content.file(request.params.hash, name);
    // Names may come from an upload, so they never choose a type that a browser would run.
    const type = /\.(png|json)$/i.exec(name)?.[1] ?? "bin";
    // The hash does not cover the routes.
    await send(response, file, type, name === ROUTES_NAME ? "no-cache" : IMMUTABLE);
  });

  router.post("/api/maps", async (request, response) => {
    const details = await gate.admit(request, response, (body) => library.uploads.addMap(body, uploadTotalBytesMax));
    response.status(201).json(details);
  });

  router.post("/api/replays", async (request, response) => {
    const opened = await gate.admit(request, response, (body) => library.uploads.openReplay(body, uploadTotalBytesMax));
    await send(response, await compress(opened), "json", "no-store");
  });

  return router;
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

async function compress(text: string): Promise<ContentFile> {
  return { bytes: await promisify(gzip)(text), gzipped: true };
}

async function send(response: Response, { bytes, gzipped }: ContentFile, type: string, caching: string): Promise<void> {
  const asItIs = !gzipped || response.req.acceptsEncodings("gzip") === "gzip";
  const body = asItIs ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : await promisify(gunzip)(bytes);
  if (gzipped) response.vary("Accept-Encoding");
  if (gzipped && asItIs) response.set("Content-Encoding", "gzip");
  // Left to itself, express would hash megabytes on the tick's thread for each request.
  if (caching === IMMUTABLE) response.set("ETag", `W/"${body.length}"`);
  response.type(type).set("Cache-Control", caching).send(body);
}
