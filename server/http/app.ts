import cors from "cors";
import express, { type Express } from "express";
import type { Logger } from "pino";
import type { ServerInfo } from "../../shared/protocol/http.js";
import { PROTOCOL_VERSION } from "../../shared/protocol/messages.js";
import type { MapLibrary } from "../maps/library.js";
import type { Metrics } from "../metrics.js";
import { Refusal } from "../refusal.js";
import type { LocalHost } from "../rooms/host.js";
import type { LiveRooms } from "../rooms/operator.js";
import type { Scheduler } from "../rooms/scheduler.js";
import type { Store } from "../store/store.js";
import { VERSION } from "../version.js";
import { adminRoutes } from "./admin.js";
import { allowsOrigin, ipOf, isLoopback } from "./callers.js";
import { answerErrors, unknownRoute } from "./errors.js";
import { historyRoutes } from "./history.js";
import { mapRoutes } from "./maps.js";
import { playerRoutes } from "./players.js";
import { type RoomRouteOptions, roomRoutes } from "./rooms.js";
import { webRoutes } from "./web.js";

export interface AppParts extends RoomRouteOptions {
  readonly logger: Logger;
  readonly store: Store;
  readonly library: MapLibrary;
  readonly metrics: Metrics;
  readonly scheduler: Scheduler;
  readonly host: LocalHost;
  readonly rooms: LiveRooms;
  /** The hook of a program that embeds the server. */
  readonly express?: (app: Express) => unknown;
}

export async function createApp(parts: AppParts): Promise<Express> {
  const { settings, logger, store, library, metrics, cluster, scheduler, host } = parts;
  const { publicUrl, defaultMap } = settings;
  const info: ServerInfo = {
    version: VERSION,
    protocol: PROTOCOL_VERSION,
    publicUrl,
    loopback: isLoopback(publicUrl === undefined ? settings.host : new URL(publicUrl).hostname),
    hasLixMaps: settings.lix !== undefined,
    defaultMap,
    lixPort: settings.lixPort ?? settings.gatewayPort,
  };

  const app = express();
  app.disable("x-powered-by");
  app.set("trust proxy", settings.trustProxy);
  await parts.express?.(app);

  app.get("/healthz", (_, response) => void response.json({ ok: true }));
  app.get("/readyz", (_, response) => {
    const reason = scheduler.draining ? "The server is about to stop." : (store.fault ?? cluster.fault);
    response.status(reason === undefined ? 200 : 503).json({ ok: reason === undefined, reason });
  });
  app.get("/metrics", async (_, response) => {
    response.type(metrics.contentType).send(await metrics.report(scheduler.counts, host.clientCount));
  });

  app.use(["/api", "/matchmake"], (request, response, next) => {
    response.set("x-content-type-options", "nosniff");
    if (allowsOrigin(request, settings)) return next();
    throw new Refusal("origin/refused", "Pages of that site may not use this server. See --allowed-origins.");
  });
  // Colyseus's SDK asks with credentials, though the server sets no cookie.
  app.use(["/api", "/matchmake"], cors({ origin: true, credentials: true, maxAge: 3600 }));
  app.get("/api/info", (request, response) => {
    // A gateway with a wrong token learns of it here, as it starts.
    ipOf(request, settings);
    response.json(info);
  });
  app.use("/api/admin", adminRoutes(parts));
  app.use(roomRoutes(parts), historyRoutes(parts), playerRoutes(parts));
  app.use(mapRoutes({ library, settings, players: store.players }));
  app.use("/api", unknownRoute);
  app.use(webRoutes());
  app.use(answerErrors(logger));
  return app;
}
