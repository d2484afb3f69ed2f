import type { Logger } from "pino";
import { type BotLevel, type Course, type Input, inColorOrder, type Lineup, NUKE } from "../../shared/race/index.js";
import type { LoadedMap } from "../maps/loaded-map.js";
import type { BotSearch, BotService, MatchBots } from "../match/bots.js";
import type { PackedMap, Report } from "./messages.js";
import { newCache, searchKey } from "./openings.js";
import type { BotSeats } from "./players.js";
import { BotThread, type Task } from "./thread.js";

/** Bots decide this far ahead of the confirmed tick, so that a thread can be held up that long at no cost. */
const LEAD_MS = 500;
const LEAD_TICKS = { least: 7, most: 150 };
/** An input is handed over this early, so that clients, which run ahead of the confirmed tick, predict it. */
const HANDOVER_TICKS = 5;
/** After this many failures the bots of a match resign. */
const FAILURES_MAX = 3;
const PROGRESS_STEPS = 20;

export interface BotServiceOptions {
  /** The process's whole budget: all bots and searches take turns in these. */
  readonly threads: number;
  readonly logger: Logger;
}

/** A search and the lobbies that wait for it. */
interface SharedSearch {
  progress: number;
  readonly listeners: Set<{ readonly onProgress: () => void }>;
  stop(): void;
}

export function openBotService(options: BotServiceOptions): BotService & { close(): Promise<void> } {
  return new ThreadedBots(options);
}

class ThreadedBots implements BotService {
  private readonly threads: readonly BotThread[];
  private readonly cache = newCache();
  private readonly searches = new Map<string, SharedSearch>();

  constructor({ threads, logger }: BotServiceOptions) {
    this.threads = Array.from({ length: threads }, () => new BotThread(logger));
  }

  prepare(map: LoadedMap, colorCount: number, onProgress: () => void): BotSearch {
    const key = searchKey(map.ref.hash, colorCount);
    if (this.cache.get(key)?.progress === 1 && !this.searches.has(key)) return { progress: 1, cancel: () => {} };
    const search = this.searches.get(key) ?? this.search(key, map, colorCount);
    const listener = { onProgress };
    this.searches.set(key, search);
    search.listeners.add(listener);
    return {
      get progress(): number {
        return search.progress;
      },
      cancel: () => {
        if (!search.listeners.delete(listener) || search.listeners.size > 0) return;
        search.stop();
        this.searches.delete(key);
      },
    };
  }

  start(map: LoadedMap, lineup: Lineup, levels: readonly (BotLevel | undefined)[], seed: number): MatchBots {
    const key = searchKey(map.ref.hash, inColorOrder(lineup.players.map(({ color }) => color)).length);
    const openings = this.cache.get(key)?.openings ?? [];
    return new RemoteBots(this.leastBusy, map, { lineup, levels, seed, routes: map.routes, openings });
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.close()));
  }

  private get leastBusy(): BotThread {
    return this.threads.reduce((best, thread) => (thread.load < best.load ? thread : best));
  }

  private search(key: string, map: LoadedMap, colorCount: number): SharedSearch {
    const thread = this.leastBusy;
    const search: SharedSearch = { progress: 0, listeners: new Set(), stop: () => thread.send({ id, type: "stop" }) };
    const show = (progress: number): void => {
      if (progress <= search.progress) return;
      search.progress = progress;
      for (const { onProgress } of [...search.listeners]) onProgress();
    };
    const id = thread.add({
      hear: (report) => {
        if (report.type !== "found") return;
        this.cache.set(key, report.findings);
        show(Math.floor(report.findings.progress * PROGRESS_STEPS) / PROGRESS_STEPS);
      },
      lose: () => show(1),
    });
    thread.send({ id, type: "search", map: pack(map), routes: map.routes, colorCount });
    return search;
  }
}

/** The tick's side of a match's bots: it passes each tick on to their thread, and holds their inputs until they are due. */
class RemoteBots implements MatchBots, Task {
  private id?: number;
  private inputs: Input[] = [];
  private failures = 0;
  private isStopped = false;
  /** When the latest ticks were confirmed. A match's clock may run at any speed. */
  private readonly tickTimes: number[] = [];

  constructor(
    private readonly thread: BotThread,
    private readonly map: LoadedMap,
    private readonly seats: BotSeats,
  ) {}

  decide(course: Course, played: readonly Input[]): readonly Input[] {
    if (this.isStopped) return [];
    if (this.failures >= FAILURES_MAX) return this.resign(course);
    const { thread, seats, tickTimes } = this;
    const now = performance.now();
    tickTimes.push(now);
    while (tickTimes[0] < now - LEAD_MS || tickTimes.length > LEAD_TICKS.most) tickTimes.shift();
    if (this.id === undefined) {
      this.id = thread.add(this);
      thread.send({ id: this.id, type: "play", map: pack(this.map), seats, course: course.serialize() });
    } else {
      thread.send({ id: this.id, type: "tick", played, leadTicks: Math.max(LEAD_TICKS.least, tickTimes.length) });
    }
    const { tick } = course.race;
    // An assignment that comes too late would be another move. The bot sees that it is missing, and plans again.
    const due = this.inputs.filter((input) => input.tick <= tick + HANDOVER_TICKS);
    this.inputs = this.inputs.slice(due.length);
    return due.filter((input) => input.tick > tick || input.action.type === "nuke");
  }

  stop(): void {
    this.isStopped = true;
    if (this.id !== undefined) this.thread.send({ id: this.id, type: "stop" });
  }

  hear(report: Report): void {
    if (report.type === "inputs") this.inputs.push(...report.inputs);
  }

  /** The next tick starts them afresh. */
  lose(): void {
    this.id = undefined;
    this.inputs = [];
    this.failures++;
  }

  /** But for those whose nuke would end the match for a person too. */
  private resign({ race }: Course): Input[] {
    const { lineup, levels } = this.seats;
    this.isStopped = true;
    return race.setup.teams.flatMap(({ color }) => {
      const numbers = lineup.players.filter((player) => player.color === color).map(({ number }) => number);
      return numbers.every((number) => levels[number])
        ? [{ tick: race.tick + 1, player: numbers[0], action: NUKE }]
        : [];
    });
  }
}

function pack({ ref, course }: LoadedMap): PackedMap {
  return { kind: course.kind, hash: ref.hash, packed: course.pack() };
}
