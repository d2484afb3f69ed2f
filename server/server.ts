import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server as HttpServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { defineRoom, defineServer, matchMaker } from "@colyseus/core";
import { Encoder } from "@colyseus/schema";
import { type Logger, pino } from "pino";
import { LIST_ROOM, MATCH_ROOM } from "../shared/protocol/messages.js";
import { drawPermutation, TICKS_PER_SECOND } from "../shared/race/index.js";
import { takeMembership } from "./cluster/membership.js";
import { createApp } from "./http/app.js";
import { allowsOrigin } from "./http/callers.js";
import { asRefusal } from "./http/rooms.js";
import { createTransport } from "./http/sockets.js";
import { MapLibrary } from "./maps/library.js";
import { type Clock, systemClock } from "./match/clock.js";
import { Hall } from "./match/hall.js";
import { ListRoom } from "./match/list-room.js";
import { recoverMatches } from "./match/recovery.js";
import { MatchRoom } from "./match/room.js";
import type { MatchObserver, MatchServices } from "./match/setup.js";
import { CONFIRMED_TICKS, type ConfirmedTick, Metrics } from "./metrics.js";
import { readSettings, SettingError, type Settings } from "./settings.js";
import { Store } from "./store/store.js";

// Room for the state of a full room. Colyseus would grow it by itself, but with a warning on the console.
Encoder.BUFFER_SIZE = 40 * 1024;

/** Longer than a proxy's or a client's own, so that the server never closes a connection that they are about to use. */
const KEEP_ALIVE_MS = 75_000;
const LEAVE_WAIT_MS = 3000;

/** What only a program that embeds the server can set, and no client. */
export interface ServerHooks {
  /** `systemClock(10)` plays ten times as fast, and a `ManualClock` only when told to. */
  readonly clock?: Clock;
  /** The starting position of each color, in color order. By default uniform, from a cryptographic source. */
  readonly drawPermutation?: (colorCount: number) => readonly number[];
  readonly logger?: Logger;
}

export type ServerOptions = Partial<Settings> & ServerHooks;

export interface RunningServer {
  /** Where it listens: `http://127.0.0.1:2567`. */
  readonly url: string;
  readonly port: number;
  /** Takes no new rooms, and waits up to `drainSeconds` for the matches in play. */
  drain(): Promise<void>;
  /** Stops at once. Matches in play stay in the journal, for the next server on the same database. */
  close(): Promise<void>;
}

/** Colyseus's matchmaker is global, so a process can run one server at a time. */
export async function startServer(options: ServerOptions = {}): Promise<RunningServer> {
  const { clock = systemClock(), drawPermutation: draw = drawFairly, logger: givenLogger, ...given } = options;
  const settings = readSettings(given);
  const logger = givenLogger ?? pino({ level: settings.logLevel });
  const metrics = new Metrics();
  const cleanUps: (() => unknown)[] = [];
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> =>
    (closing ??= (async () => {
      for (const cleanUp of cleanUps.reverse()) await cleanUp();
    })());

  try {
    const { data: dataDir, databaseUrl, secret, retentionDays } = settings;
    const onJournalDelay = (seconds: number): void => metrics.journalDelay.observe(seconds);
    const store = await Store.open({ dataDir, databaseUrl, secret, retentionDays, logger, onJournalDelay });
    cleanUps.push(() => store.close());
    const library = MapLibrary.open({ lixDir: settings.lix, mapsDir: settings.maps, archive: store.maps, logger });
    cleanUps.push(() => library.close());

    const services: MatchServices = {
      clock,
      journal: store.journal,
      timing: { ...settings, idleTicks: settings.idleSeconds * TICKS_PER_SECOND },
      observer: observe(metrics, logger),
      drawPermutation: draw,
      drawSeed: () => randomInt(2 ** 31),
      loadMap: (id) => library.load(id),
      openRoom: (plan) =>
        matchMaker.createRoom(MATCH_ROOM, { plan }).then(
          ({ roomId }) => roomId,
          (error) => Promise.reject(asRefusal(error) ?? error),
        ),
    };
    const hall = new Hall({
      services,
      limits: settings,
      logger,
      onTickWork: (seconds) => metrics.tickWork.observe(seconds),
      onTickLateness: (seconds) => metrics.tickLateness.observe(seconds),
    });
    cleanUps.push(hall.stop);

    const membership = await takeMembership(settings, hall, logger);
    const http = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
    const colyseus = defineServer({
      rooms: {
        [MATCH_ROOM]: defineRoom(MatchRoom, { hall } as never).filterBy(["openTo", "mapId"]),
        [LIST_ROOM]: defineRoom(ListRoom, { hall }),
      },
      transport: createTransport(http, { ...settings, allowsOrigin: (request) => allowsOrigin(request, settings) }),
      ...membership.colyseus,
      logger: logger.child({ part: "colyseus" }),
      greet: false,
      gracefullyShutdown: false,
    });
    cleanUps.push(async () => {
      const left = Promise.allSettled([membership.leave(), colyseus.gracefullyShutdown(false)]);
      // While Redis is down, neither ends.
      await Promise.race([left, sleep(LEAVE_WAIT_MS, undefined, { ref: false })]);
      http.close().closeAllConnections();
    });
    await listen(http, colyseus.listen(settings.port, settings.host), settings);
    // Colyseus's own routes have no limits, so express takes every request, matchmaking too.
    http
      .removeAllListeners("request")
      .on("request", createApp({ settings, hall, store, library, metrics, membership }));
    await membership.announce();
    const stopRecovering = recoverMatches(store, library, logger);
    cleanUps.push(stopRecovering);

    const { port } = http.address() as AddressInfo;
    const drain = async (): Promise<void> => {
      hall.draining = true;
      stopRecovering();
      const deadline = performance.now() + settings.drainSeconds * 1000;
      while (hall.matchesInPlay > 0 && performance.now() < deadline && !closing) await sleep(100);
    };
    return { url: `http://${hostInUrl(settings.host)}:${port}`, port, drain, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function drawFairly(colorCount: number): number[] {
  return drawPermutation(colorCount, (limit) => randomInt(limit));
}

function observe(metrics: Metrics, logger: Logger): MatchObserver {
  return {
    inputAccepted(late) {
      metrics.inputs.inc();
      if (late) metrics.lateInputs.inc();
    },
    tickConfirmed(matchId, lateSeconds) {
      if (CONFIRMED_TICKS.hasSubscribers) CONFIRMED_TICKS.publish({ matchId, lateSeconds } satisfies ConfirmedTick);
    },
    rejected: (code) => metrics.rejected.inc({ code }),
    desync(matchId) {
      metrics.desyncs.inc();
      logger.warn({ matchId }, "a replica reported a wrong checksum");
    },
    phaseChanged(matchId, phase, reason) {
      if (phase === "finished") metrics.matches.inc();
      logger.info({ matchId, phase, reason }, "phase changed");
    },
  };
}

/** On a port that is in use, Colyseus's own promise never settles. */
async function listen(http: HttpServer, listening: Promise<void>, { host, port }: Settings): Promise<void> {
  try {
    await Promise.all([listening, once(http, "listening")]);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE") throw new SettingError(`port ${port} on ${host} is in use. Pick another with --port.`);
    throw new SettingError(`cannot listen on --host ${host} and --port ${port}: ${message}`);
  }
}

function hostInUrl(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "localhost";
  return host.includes(":") ? `[${host}]` : host;
}
