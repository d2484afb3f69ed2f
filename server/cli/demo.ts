import { randomInt } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import {
  autoplay,
  LixraceClient,
  LixraceError,
  type Match,
  type MatchResult,
  PLAYER_COLORS,
  TICKS_PER_SECOND,
} from "../../client-sdk/sdk/index.js";
import { systemClock } from "../rooms/clock.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";
import { wholeNumber } from "./numbers.js";
import { startOrExplain } from "./serve.js";
import { printable } from "./terminal.js";

interface DemoFlags {
  readonly map?: string;
  readonly colors?: number;
  readonly speed: number;
  readonly lix?: string;
  readonly maps?: string;
}

const COLORS_LEAST = 4;

export function define(command: Command): void {
  command
    .description("start a server and watch bots race over real sockets")
    .option("--map <ID>", "the map, such as lixrace/six-ways or lixrace/port-run")
    .option("--colors <N>", "how many bots race", wholeNumber(2, PLAYER_COLORS.length))
    .option("--speed <N>", "play this many times as fast", wholeNumber(1, 20), 2)
    .action(demo);
}

async function demo(flags: DemoFlags): Promise<void> {
  const data = await mkdtemp(join(tmpdir(), "lixrace-demo-"));
  const { lix, maps, speed } = flags;
  try {
    const server = await startOrExplain(() => ({
      port: 0,
      data,
      lix,
      maps,
      logLevel: "silent",
      clock: systemClock(speed),
    }));
    await race(server.url, flags).finally(() => server.close());
  } catch (error) {
    if (!(error instanceof LixraceError)) throw error;
    throw new CommandFailure(printable(error.message), error.code === "map/unknown" ? EXIT_WRONG_CALL : EXIT_FAILED);
  } finally {
    await rm(data, { recursive: true, force: true });
  }
}

async function race(url: string, flags: DemoFlags): Promise<void> {
  const client = new LixraceClient(url, { anonymous: true });
  const map = await client.api.map(flags.map ?? (await client.api.info()).defaultMap);
  const routes = await client.api.routes(map.hash);
  const colors = flags.colors ?? (map.players > 1 ? map.players : COLORS_LEAST);
  const host = await client.create({ map: map.id, name: "Bot 1" });
  const bots = [host];
  try {
    while (bots.length < colors) bots.push(await client.join(host.roomId, { name: `Bot ${bots.length + 1}` }));
    console.log(printable(`${map.title} by ${map.author || "an unknown author"} (${map.id}), ${colors} colors`));
    console.log(`Watch in a browser at ${url}, with the code ${host.state.code}.\n`);
    for (const bot of bots) {
      autoplay(bot, { routes, seed: randomInt(2 ** 31), everyMs: 1000 / TICKS_PER_SECOND / flags.speed / 2 });
      bot.ready();
    }
    await host.until(() => host.state.teams.size > 0);
    showSeating(host);
    showChanges(host);
    const [result] = await Promise.all(bots.map((bot) => bot.finished()));
    showResult(result);
  } finally {
    await Promise.all(bots.map((bot) => bot.leave()));
  }
}

function showSeating({ state }: Match): void {
  console.log("position  color   hatches  exits");
  for (const [color, { position, hatches, exits }] of [...state.teams].sort(
    ([, a], [, b]) => a.position - b.position,
  )) {
    console.log(`${`${position}`.padEnd(10)}${color.padEnd(8)}${hatches.join(",").padEnd(8)} ${exits.join(",")}`);
  }
  console.log();
}

function showChanges(match: Match): void {
  const say = (text: string): void => console.log(`tick ${`${match.state.tick}`.padStart(5)}  ${text}`);
  let shown = "";
  match.on("state", () => {
    const { teams, overtime } = match.state;
    const scores = [...teams].map(([color, { points }]) => `${color} ${points}`).join("  ");
    const seconds = Math.ceil(overtime.ticksLeft / TICKS_PER_SECOND / 5) * 5;
    const line = `${scores}  | overtime ${overtime.state === "running" ? `running, ${seconds} s left` : overtime.state}`;
    if (line !== shown) say(line);
    shown = line;
  });
}

function showResult({ finalTick, standings }: MatchResult): void {
  console.log(`\nOver at tick ${finalTick}.`);
  for (const { rank, color, points } of standings) console.log(`${rank}. ${color.padEnd(8)}${points}`);
  const winners = standings.filter(({ rank, points }) => rank === 1 && points > 0).map(({ color }) => color);
  if (winners.length === 0) console.log("Winner: nobody scored");
  else console.log(winners.length === 1 ? `Winner: ${winners[0]}` : `Winners, in a tie: ${winners.join(", ")}`);
}
