// A thread in which bots think. It works in short turns, and reads its messages between them.
import { parentPort } from "node:worker_threads";
import { LRUCache } from "lru-cache";
import { courseKind } from "../../shared/courses.js";
import type { CourseMap } from "../../shared/race/index.js";
import { giveWayToTicks } from "../priority.js";
import { Forecast } from "./forecast.js";
import type { Order, PackedMap, Report } from "./messages.js";
import { OpeningSearch } from "./openings.js";
import { BotPlayers } from "./players.js";

/** A turn gives this long to the matches' bots, and as long to the searches that a start waits for. */
const TURN_MS = 5;
const WORK_PER_THOUGHT = 500;
const REPORT_EVERY_MS = 150;
/** A search under way holds tens of megabytes, so the others wait. */
const SEARCHES_AT_ONCE = 2;
const SHARED_MAP_BYTES_MAX = 16 << 20;

interface Match {
  readonly forecast: Forecast;
  leadTicks: number;
}

interface Search {
  readonly openings: OpeningSearch;
  reportedAt: number;
}

const maps = new LRUCache<string, CourseMap>({ maxSize: SHARED_MAP_BYTES_MAX });
const matches = new Map<number, Match>();
const searches = new Map<number, Search>();
/** The matches whose bots may have work to do, in the order of their turns. */
const thinking = new Set<number>();
let isTurnDue = false;

const report = (message: Report): void => parentPort?.postMessage(message);

giveWayToTicks();
parentPort?.on("message", (order: Order) => {
  guarded(order.id, () => obey(order));
  askForTurn();
});

function obey(order: Order): void {
  const { id } = order;
  if (order.type === "search") {
    searches.set(id, { openings: new OpeningSearch(unpack(order.map), order.routes, order.colorCount), reportedAt: 0 });
  } else if (order.type === "play") {
    const map = unpack(order.map);
    const course = map.restore(order.seats.lineup, order.course);
    matches.set(id, { forecast: new Forecast(course, new BotPlayers(map, order.seats)), leadTicks: 0 });
  } else if (order.type === "tick") {
    const match = matches.get(id);
    if (!match) return;
    match.forecast.confirm(order.played);
    match.leadTicks = order.leadTicks;
  } else {
    drop(id);
  }
}

function unpack({ kind, hash, packed }: PackedMap): CourseMap {
  const map = maps.get(hash) ?? courseKind(kind).unpack(packed);
  maps.set(hash, map, { size: packed.length });
  return map;
}

function drop(id: number): void {
  for (const tasks of [matches, searches, thinking]) tasks.delete(id);
}

/** A fault ends only the search or the bots that it comes from. */
function guarded(id: number, work: () => void): void {
  try {
    work();
  } catch (error) {
    drop(id);
    report({ id, type: "failed", error });
  }
}

function askForTurn(): void {
  if (!isTurnDue) setImmediate(takeTurn);
  isTurnDue = true;
}

function takeTurn(): void {
  isTurnDue = false;
  let hasDecided = false;
  for (const [id, match] of matches) {
    guarded(id, () => {
      hasDecided = decide(id, match) || hasDecided;
    });
  }
  think();
  search();
  if (hasDecided || thinking.size + searches.size > 0) askForTurn();
}

/** Returns whether there was a tick to decide. A match that is far behind gets the rest in later turns. */
function decide(id: number, { forecast, leadTicks }: Match): boolean {
  const end = performance.now() + TURN_MS / matches.size;
  let inputs = forecast.decideNext(leadTicks);
  if (!inputs) return false;
  thinking.add(id);
  for (; inputs; inputs = performance.now() < end ? forecast.decideNext(leadTicks) : undefined) {
    if (inputs.length > 0) report({ id, type: "inputs", inputs });
    forecast.players.think(WORK_PER_THOUGHT);
  }
  return true;
}

function think(): void {
  const end = performance.now() + TURN_MS;
  // One that is added again comes round again.
  for (const id of thinking) {
    if (performance.now() > end) return;
    thinking.delete(id);
    guarded(id, () => {
      if (matches.get(id)?.forecast.players.think(WORK_PER_THOUGHT)) thinking.add(id);
    });
  }
}

/** What a start waits for comes first. Better runs than that are sought only in time that no match wants. */
function search(): void {
  const awaited = [...searches].filter(([, { openings }]) => openings.progress < 1);
  const chosen = awaited.length > 0 || thinking.size > 0 ? awaited : [...searches];
  for (const [id, task] of chosen.slice(0, SEARCHES_AT_ONCE)) {
    guarded(id, () => {
      const { openings } = task;
      const wasAwaited = openings.progress < 1;
      openings.step();
      const isNews = openings.isFinished || (wasAwaited && openings.progress === 1);
      if (!isNews && performance.now() < task.reportedAt + REPORT_EVERY_MS) return;
      task.reportedAt = performance.now();
      report({ id, type: "found", findings: openings.findings });
      if (openings.isFinished) drop(id);
    });
  }
  // Those that no start waits for make room for new ones.
  const spare = [...searches].filter(([id]) => !awaited.some(([other]) => other === id));
  for (const [id] of spare.slice(0, -SEARCHES_AT_ONCE)) drop(id);
}
