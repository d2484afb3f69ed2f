import { guessAction } from "../client-sdk/load/guess.js";
import { type Match, SeededRandom, TICKS_PER_SECOND } from "../client-sdk/sdk/index.js";
import {
  type Benchmark,
  type Harness,
  type Server,
  USUAL_INPUT_EVERY_SECONDS,
  USUAL_PLAYERS,
  USUAL_SECONDS,
} from "./harness.js";
import { valueAtMost, valueUnder } from "./row.js";

const ROUND_TICKS = USUAL_INPUT_EVERY_SECONDS * TICKS_PER_SECOND;
/** The grace, and the ticks since the last patch. */
const UNSEEN_TICKS_MAX = 8;

/** A server whose clock stands unless it is moved, and which nukes for nobody who has left. */
function standingServer(harness: Harness): Promise<Server> {
  return harness.server({ countdownTicks: 0, absentTicks: 27_000, messagesPerSecond: 10_000 }, 0);
}

/** Plays usual matches as fast as the server can, round by round. Returns the seats of each. */
async function playByHand(harness: Harness, server: Server, rooms: number, seconds: number): Promise<Match[][]> {
  const random = new SeededRandom(rooms);
  const groups: Match[][] = [];
  while (groups.length < rooms) groups.push(await harness.lobby(server.url, harness.setup.usualMap, USUAL_PLAYERS));
  const seats = groups.flat();
  const untilAll = (holds: (seat: Match) => boolean): Promise<unknown> =>
    Promise.all(seats.map((seat) => seat.until(() => seat.result !== undefined || holds(seat))));
  for (const [host] of groups) host.ready();
  await untilAll(({ phase }) => phase !== "lobby");
  for (let tick = ROUND_TICKS; tick <= seconds * TICKS_PER_SECOND; tick += ROUND_TICKS) {
    await server.call("advance", ROUND_TICKS);
    await untilAll(({ state }) => state.tick >= tick - UNSEEN_TICKS_MAX);
    await Promise.all(seats.map((seat) => seat.act(guessAction(seat.state, seat.me?.color ?? "", random))));
  }
  return groups;
}

export const memory: Benchmark = {
  name: "memory",
  async measure(harness) {
    const [first, further, seconds] = harness.size([10, 30, USUAL_SECONDS], [1, 2, 4]);
    const holdingsWith = async (rooms: number): Promise<number> => {
      const server = await standingServer(harness);
      const seats = (await playByHand(harness, server, rooms, seconds)).flat();
      await Promise.all(seats.map((seat) => seat.leave()));
      return (await server.call("holdings")).bytes;
    };
    const bareHoldingsWith = async (rooms: number): Promise<number> => {
      const bare = await harness.bareServer();
      for (let room = 0; room < rooms; room++) {
        const seats = await harness.lobby(bare.url, "", USUAL_PLAYERS);
        await Promise.all(seats.map((seat) => seat.leave()));
      }
      return (await bare.call("holdings")).bytes;
    };
    const kilobytesEach = async (bytesWith: (rooms: number) => Promise<number>): Promise<number> => {
      const few = await bytesWith(first);
      return ((await bytesWith(first + further)) - few) / further / 1000;
    };
    const [value, baseline] = await Promise.all([kilobytesEach(holdingsWith), kilobytesEach(bareHoldingsWith)]);
    const note = "heap and buffers at the end of the two minutes; baseline: the bare room";
    return [{ name: "memory", value, baseline, unit: "KB", target: valueAtMost(400), note }];
  },
};

export const catchUp: Benchmark = {
  name: "catch-up",
  async measure(harness) {
    const server = await standingServer(harness);
    const [[host]] = await playByHand(harness, server, 1, harness.size(600, 4));
    const watch = async (): Promise<number> => {
      const began = performance.now();
      const spectator = await harness.join(server.url, host.roomId, { spectator: true, simulate: true });
      await spectator.until(() => (spectator.confirmed?.race.tick ?? -1) >= host.state.tick);
      return performance.now() - began;
    };
    const [value, baseline] = [await watch(), await watch()];
    const note = `a spectator joins at tick ${host.state.tick} and fetches the map; baseline: one that has the map`;
    return [{ name: "catch-up", value, baseline, unit: "ms", target: valueUnder(1000), note }];
  },
};
