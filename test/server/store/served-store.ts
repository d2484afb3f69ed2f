import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express from "express";
import { pino } from "pino";
import type { TestContext } from "vitest";
import { answerErrors } from "../../../server/http/errors.js";
import { historyRoutes } from "../../../server/http/history.js";
import { playerRoutes } from "../../../server/http/players.js";
import { readSettings } from "../../../server/settings.js";
import type { StoreOptions } from "../../../server/store/store.js";
import type { Site } from "./support.js";

/** The routes of the history and the players alone. Unlike whole servers, several can run in one process. */
export async function serveStore(context: TestContext, site: Site, options: Partial<StoreOptions> = {}) {
  const store = await site.open(options);
  // A replay is what the route hands to the map library. Real ones are in the test of the backup.
  const library = { replays: { write: async (_, bytes) => ({ bytes, extension: ".txt" }) } };
  const parts = { store, library, settings: readSettings({}) };
  const server = express()
    .set("trust proxy", "loopback")
    .use(historyRoutes(parts), playerRoutes(parts), answerErrors(pino({ level: "silent" })))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  context.onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  /** `route` is a path, or a method and a path. */
  function ask(route: string, { token, body, headers }: { token?: string; body?: unknown; headers?: object } = {}) {
    const [path, method] = route.split(" ").reverse();
    return fetch(url + path, {
      method,
      headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  }
  const json = async (...call: Parameters<typeof ask>) => (await ask(...call)).json();
  return { store, url, ask, json };
}
