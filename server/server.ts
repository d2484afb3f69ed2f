import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Express } from "express";
import pTimeout from "p-timeout";
import { type Logger, pino } from "pino";
import { drawPermutation, TICKS_PER_SECOND } from "../shared/race/index.js";
import { openBotService } from "./bots/service.js";
import { ColyseusServer } from "./colyseus/server.js";
import { createApp } from "./http/app.js";
import { allowsOrigin } from "./http/callers.js";
import { MapLibrary } from "./maps/library.js";
import type { MatchServices } from "./match/index.js";
import { Metrics } from "./metrics.js";
import { observe } from "./observer.js";
import { type Clock, systemClock, watchIdle } from "./rooms/clock.js";
import { type Cluster, SoleProcess } from "./rooms/cluster.js";
import { LocalHost } from "./rooms/host.js";
import { ConnectionLimit } from "./rooms/limits.js";
import { Matchmaker } from "./rooms/matchmaker.js";
import { LiveRooms } from "./rooms/operator.js";
import { Recovery } from "./rooms/recovery.js";
import { Scheduler } from "./rooms/scheduler.js";
import { readSettings, type Settings } from "./settings.js";
import { type Authenticate, type OnResult, Store } from "./store/store.js";

/** While the database or Redis is down, leaving them in order never ends. */
const LEAVE_WAIT = { milliseconds: 3000, message: false } as const;
const STOP_NOTICE = "The server is about to restart. Your room and your match will be there when it is back.";

/** What only a program that embeds the server can set, and no client. */
export interface ServerHooks {
  /** Puts the site's own login in the place of guest identities. */
  readonly authenticate?: Authenticate;
  /** Called at least once for each stored match. */
  readonly onResult?: OnResult;
  /** Adds routes and middleware, which come before the server's own. */
  readonly express?: (app: Express) => unknown;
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
  /** Tells everyone of the coming stop, takes no new rooms, and waits up to `drainSeconds` for the matches in play. */
  drain(): Promise<void>;
  /** Stops at once. Groups and matches in play stay stored, for the next server on the same database. */
  close(): Promise<void>;
}

type CleanUp = () => unknown;

/** Colyseus's matchmaker is global, so a process can run one server at a time. */
export async function startServer(options: ServerOptions = {}): Promise<RunningServer> {
  const cleanUps: CleanUp[] = [];
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> =>
    (closing ??= (async () => {
      for (const cleanUp of cleanUps.reverse()) await cleanUp();
    })());
  try {
    return { ...(await assemble(options, cleanUps)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Starts the parts, and adds to `cleanUps` how to stop each. */
async function assemble(options: ServerOptions, cleanUps: CleanUp[]): Promise<Omit<RunningServer, "close">> {
  const {
    authenticate,
    onResult,
    express,
    clock = systemClock(),
    drawPermutation: draw,
    logger: log,
    ...given
  } = options;
  const settings = readSettings(given);
  const logger = log ?? pino({ level: settings.logLevel });
  const metrics = new Metrics();

  const onJournalDelay = (seconds: number): void => metrics.journalDelay.observe(seconds);
  const store = await Store.open({
    ...settings,
    dataDir: settings.data,
    logger,
    authenticate,
    onResult,
    onJournalDelay,
  });
  cleanUps.push(() => store.close());
  const library = MapLibrary.open({
    lixDir: settings.lix,
    mapsDir: settings.maps,
    archive: store.maps,
    logger,
    mapsInUse: () => host.maps,
  });
  const bots = openBotService({ threads: settings.botThreads, logger });
  cleanUps.push(() => Promise.all([library.close(), bots.close()]));
  const cluster = await openCluster(settings, logger);
  cleanUps.push(() => pTimeout(cluster.leave(), LEAVE_WAIT));

  const scheduler = new Scheduler({
    clock,
    limits: settings,
    msWithoutIdle: watchIdle(),
    onTickWork: (seconds) => metrics.tickWork.observe(seconds),
    onTickLateness: (seconds) => metrics.tickLateness.observe(seconds),
  });
  const connections = new ConnectionLimit(settings.connectionsPerAddress);
  const recovered = (): Promise<void> => recovery.firstPass;
  const matchmaker = new Matchmaker({ settings, store, cluster, connections, logger, recovered });
  const colyseus = new ColyseusServer({
    settings,
    logger,
    limit: connections,
    allowsOrigin: (request) => allowsOrigin(request, settings),
    publicRooms: () => matchmaker.publicRooms(),
  });
  cleanUps.push(scheduler.stop, () => pTimeout(colyseus.close(), LEAVE_WAIT));
  const services: MatchServices = {
    clock,
    journal: store.journal,
    bots,
    timing: { ...settings, idleTicks: settings.idleSeconds * TICKS_PER_SECOND },
    observer: observe(metrics, logger),
    dateNow: Date.now,
    cpuMs,
    isOverloaded: () => scheduler.isOverloaded,
    drawPermutation: draw ?? drawFairly,
    drawSeed: () => randomInt(2 ** 31),
    loadMap: (id, address) => library.load(id, address),
    checkMap: (id, address) => library.details(id, address),
    openNextRoom: (record, fromRoomId, address) => matchmaker.openNextRoom(record, fromRoomId, address),
    report: (report) => store.moderation.addReport(report),
  };
  const host: LocalHost = new LocalHost({
    ...{ services, scheduler, cluster, logger },
    groups: store.groups,
    moderation: store.moderation,
    name: settings.nodeName ?? cluster.processId,
    openSockets: (room) => colyseus.openSockets(room),
    notifyList: (text) => colyseus.notifyList(text),
  });
  const recovery = new Recovery(store, library, host, logger);
  cleanUps.push(() => {
    scheduler.draining = true;
    recovery.stop();
    return pTimeout(host.shutDown(), LEAVE_WAIT);
  });

  const app = await createApp({
    ...{ settings, logger, store, library, metrics, cluster, scheduler, host, matchmaker, express },
    rooms: new LiveRooms(cluster, matchmaker, store, services),
    reserveList: (address) => colyseus.reserveList(address),
  });
  const port = await colyseus.listen(app);
  await cluster.join(host);
  recovery.start();

  const drain = async (): Promise<void> => {
    if (!scheduler.draining) await host.notify(STOP_NOTICE);
    scheduler.draining = true;
    recovery.stop();
    const deadline = performance.now() + settings.drainSeconds * 1000;
    while (scheduler.matchesInPlay > 0 && performance.now() < deadline) await sleep(100);
  };
  return { url: `http://${hostInUrl(settings.host)}:${port}`, port, drain };
}

async function openCluster(settings: Settings, logger: Logger): Promise<Cluster> {
  if (settings.redisUrl === undefined) return new SoleProcess();
  const { joinCluster } = await import("./colyseus/cluster/redis.js");
  return joinCluster(settings.redisUrl, logger);
}

function drawFairly(colorCount: number): number[] {
  return drawPermutation(colorCount, (limit) => randomInt(limit));
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

function hostInUrl(host: string): string {
  if (host === "0.0.0.0" || host === "::") return "localhost";
  return host.includes(":") ? `[${host}]` : host;
}
