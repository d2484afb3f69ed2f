import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express from "express";
import { pino } from "pino";
import { answerErrors, unknownRoute } from "../../server/http/errors.js";
import { mapRoutes } from "../../server/http/maps.js";
import { MapLibrary, type MapLibraryOptions } from "../../server/maps/library.js";
import { readSettings, type Settings } from "../../server/settings.js";
import { Store } from "../../server/store/store.js";

const ROOMY_LIMITS = { uploadBytesMax: 2 ** 20, uploadsPerHour: 1000, uploadTotalBytesMax: 2 ** 30 };

export function openStore(dataDir: string) {
  return Store.open({ dataDir, logger: pino({ level: "silent" }) });
}

/** A library whose log is kept. */
export function openLibrary(options: Omit<MapLibraryOptions, "logger">) {
  const log: Record<string, unknown>[] = [];
  const logger = pino({}, { write: (line) => log.push(JSON.parse(line)) });
  return { library: MapLibrary.open({ ...options, logger }), log };
}

/** The map routes alone, listening on loopback. Unlike whole servers, several can run in one process. */
export async function serveMaps(library: MapLibrary, { players }: Store, limits: Partial<Settings> = {}) {
  const settings = readSettings({ ...ROOMY_LIMITS, ...limits });
  const app = express()
    .set("trust proxy", "loopback")
    .use(mapRoutes({ library, players, settings }), unknownRoute, answerErrors(pino({ level: "silent" })));
  const server = app.listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const call = async (path: string, init?: RequestInit) => {
    const response = await fetch(url + path, init);
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, bytes, body: isJson && JSON.parse(`${bytes}`) };
  };
  return {
    url,
    get: (path: string, headers = {}) => call(path, { headers }),
    post: (path: string, body: BodyInit, headers = {}) => call(path, { method: "POST", body, headers }),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export type MapServer = Awaited<ReturnType<typeof serveMaps>>;
