import cors from "cors";
import express, { type Express } from "express";
import type { ServerInfo } from "../../shared/protocol/http.js";
import { PROTOCOL_VERSION } from "../../shared/protocol/messages.js";
import type { Membership } from "../cluster/membership.js";
import type { MapLibrary } from "../maps/library.js";
import type { Hall } from "../match/hall.js";
import type { Metrics } from "../metrics.js";
import { Refusal } from "../refusal.js";
import type { Settings } from "../settings.js";
import type { Store } from "../store/store.js";
import { VERSION } from "../version.js";
import { allowsOrigin, isLoopback } from "./callers.js";
import { answerErrors, unknownRoute } from "./errors.js";
import { historyRoutes } from "./history.js";
import { mapRoutes } from "./maps.js";
import { playerRoutes } from "./players.js";
import { roomRoutes } from "./rooms.js";
import { webRoutes } from "./web.js";

export interface AppParts {
  readonly settings: Settings;
  readonly hall: Hall;
  readonly store: Store;
  readonly library: MapLibrary;
  readonly metrics: Metrics;
  readonly membership: Membership;
}

export function createApp({ settings, hall, store, library, metrics, membership }: AppParts): Express {
  const { publicUrl, defaultMap } = settings;
  const info: ServerInfo = {
    version: VERSION,
    protocol: PROTOCOL_VERSION,
    publicUrl,
    loopback: isLoopback(publicUrl === undefined ? settings.host : new URL(publicUrl).hostname),
    hasLixMaps: settings.lix !== undefined,
    defaultMap,
  };

  const app = express();
  app.disable("x-powered-by");
  app.set("trust proxy", settings.trustProxy);

  app.get("/healthz", (_, response) => void response.json({ ok: true }));
  app.get("/readyz", (_, response) => {
    const reason = hall.draining ? "The server is about to stop." : (store.fault ?? membership.fault);
    response.status(reason === undefined ? 200 : 503).json({ ok: reason === undefined, reason });
  });
  app.get("/metrics", async (_, response) => {
    response.type(metrics.contentType).send(await metrics.report([...hall.rooms]));
  });

  app.use(["/api", "/matchmake"], (request, response, next) => {
    response.set("x-content-type-options", "nosniff");
    if (allowsOrigin(request, settings)) return next();
    throw new Refusal("origin/refused", "Pages of that site may not use this server. See --allowed-origins.");
  });
  // Colyseus's SDK asks with credentials, though the server sets no cookie.
  app.use(["/api", "/matchmake"], cors({ origin: true, credentials: true, maxAge: 3600 }));
  app.get("/api/info", (_, response) => void response.json(info));
  app.use(roomRoutes({ settings, hall, store, membership }));
  app.use(mapRoutes({ library, settings, players: store.players }));
  app.use(historyRoutes({ settings, store, library }), playerRoutes({ settings, store, library }));
  app.use("/api", unknownRoute);
  app.use(webRoutes());
  app.use(answerErrors(hall.logger));
  return app;
}
