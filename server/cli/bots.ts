import { availableParallelism } from "node:os";
import { SingleBar } from "cli-progress";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type LoadTest, type Progress, runLoadTest } from "../../client-sdk/load/load-test.js";
import type { LoadReport } from "../../client-sdk/load/report.js";
import { type Spread, spreadOf } from "../../client-sdk/load/timings.js";
import { LixraceError } from "../../client-sdk/sdk/index.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";
import { wholeNumber } from "./numbers.js";
import { printable, printLines, tableLines } from "./terminal.js";

/** About what one process can play without lag of its own. */
const CLIENTS_PER_PROCESS = 500;
const ROOMS_OPENED_PER_SECOND = 5;
const LOG_LINE_EVERY_MS = 5000;

type Derived = "rampSeconds" | "processes" | "inputsPerMinute" | "dropsPerHour" | "thin" | "replicas";

interface BotsFlags extends Omit<LoadTest, Derived> {
  readonly thin?: number;
  readonly replicas?: number;
  readonly ramp?: number;
  readonly processes?: number;
  readonly pace: number;
  readonly drops: number;
  readonly json?: boolean;
}

export function define(command: Command): void {
  const token = new Option("--operator-token <TOKEN>", "lifts the limits for one address, and hides the matches");
  command
    .description("load-test a server with bots that play whole matches")
    .requiredOption("--url <URL>", "the server, which must be yours to test")
    .option("--rooms <N>", "rooms that play at the same time", wholeNumber(1, 100_000), 10)
    .option("--players <N>", "players in each room; 1 plays time trials", wholeNumber(1, 8), 8)
    .option("--seconds <N>", "how long to play, before the last matches are ended", wholeNumber(1, 86_400), 60)
    .option("--map <ID>", "a map of either kind (default: the server's own)")
    .option("--ramp <SECONDS>", "open the rooms over this time (default: 5 rooms a second)", wholeNumber(0, 86_400))
    .option("--match-seconds <N>", "end a match after this long, and play again", wholeNumber(1, 1800), 45)
    .option("--pace <N>", "inputs a minute from each player", wholeNumber(0, 1200), 30)
    .option("--drops <N>", "times an hour that each client drops and comes back", wholeNumber(0, 3600), 12)
    .option("--spectators <SHARE>", "the share of clients that only watch", share(0.9), 0.1)
    .option("--thin <SHARE>", "the share of clients that are sent views (default: 0.05)", share(1))
    .option("--replicas <SHARE>", "the share that run the rules and check every checksum (default: 0.1)", share(1))
    .option("--identities <SHARE>", "the share that play as stored players, and so are rated", share(1), 1)
    .option("--bot-rooms <SHARE>", "the share of rooms in which a bot of the server has a seat", share(1), 0.1)
    .option("--returns <SHARE>", "the share of rematches before which the group leaves and comes back", share(1), 0.2)
    .option("--away-seconds <N>", "how long such a group is gone", wholeNumber(0, 86_400), 35)
    .option("--autoplay", "let the built-in bot play the replicas' seats, to win", false)
    .option("--processes <N>", "processes to spread the rooms over (default: by their number)", wholeNumber(1, 256))
    .addOption(token.env("LIXRACE_OPERATOR_TOKEN"))
    .option("--json", "print the report as one JSON object")
    .action(bots);
}

function share(most: number): (text: string) => number {
  return (text) => {
    const [, digits, percent] = /^(\d+\.?\d*|\.\d+)(%?)$/.exec(text) ?? [];
    const value = Number(digits) / (percent ? 100 : 1);
    if (value <= most) return value;
    throw new InvalidArgumentError(`Expected a share from 0 to ${most}, such as 0.25 or 25%.`);
  };
}

function testOf(flags: BotsFlags): LoadTest {
  const { rooms, players, seconds, spectators, ramp, pace, drops, ...given } = flags;
  const thin = flags.thin ?? Math.min(0.05, 1 - (flags.replicas ?? 0));
  const replicas = flags.replicas ?? Math.min(0.1, 1 - thin);
  if (thin + replicas > 1 + Number.EPSILON) {
    throw new CommandFailure("--thin and --replicas add up to more than all clients", EXIT_WRONG_CALL);
  }
  if (ramp !== undefined && ramp > seconds) {
    throw new CommandFailure("--ramp is longer than --seconds, so some rooms would never open", EXIT_WRONG_CALL);
  }
  const processesWanted = Math.ceil((rooms * players) / (1 - spectators) / CLIENTS_PER_PROCESS);
  return {
    ...{ ...given, rooms, players, seconds, spectators, thin, replicas },
    operatorToken: flags.operatorToken || undefined,
    inputsPerMinute: pace,
    dropsPerHour: drops,
    rampSeconds: ramp ?? Math.min(rooms / ROOMS_OPENED_PER_SECOND, seconds / 2),
    processes: flags.processes ?? Math.min(processesWanted, availableParallelism()),
  };
}

async function bots(flags: BotsFlags): Promise<void> {
  const test = testOf(flags);
  const interrupt = new AbortController();
  // A second signal ends the process at once.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupt.abort());
  const bar = new SingleBar({
    format: "{bar} {status}",
    barsize: 12,
    noTTYOutput: true,
    notTTYSchedule: LOG_LINE_EVERY_MS,
  });
  const show = (progress: Progress): void => {
    const status = statusOf(progress);
    if (bar.isActive) bar.update(Math.min(progress.seconds, test.seconds), { status });
    else bar.start(test.seconds, progress.seconds, { status });
  };
  try {
    const report = await runLoadTest(test, show, interrupt.signal).finally(() => bar.stop());
    printLines(flags.json ? [JSON.stringify(report)] : reportLines(report));
    printLines(adviceOn(report), process.stderr);
    if (!report.ok) process.exitCode = EXIT_FAILED;
  } catch (error) {
    if (!(error instanceof LixraceError)) throw error;
    const isWrongCall = error.code === "map/unknown" || error.code === "options/invalid";
    throw new CommandFailure(printable(error.message), isWrongCall ? EXIT_WRONG_CALL : EXIT_FAILED);
  }
}

function statusOf({ seconds, total: { counts, errors }, latest }: Progress): string {
  const faults = Object.values(errors).reduce((sum, count) => sum + count, counts.desyncs);
  const p99 = spreadOf(latest.lateness)?.p99 ?? "-";
  return `${Math.round(seconds)} s: ${counts.playing} playing, ${counts.matches} finished, p99 ${p99} ms late, ${faults} errors`;
}

function reportLines(report: LoadReport): string[] {
  const listed = (amounts: object): string =>
    Object.entries(amounts)
      .map(([name, amount]) => `${name} ${amount}`)
      .join(", ") || "none";
  const times = (name: string, spread: Spread | null): string[] => [
    name,
    ...[spread?.median, spread?.p99, spread?.worst].map((milliseconds) => `${milliseconds ?? "-"}`),
  ];
  return [
    ...tableLines([
      ["rooms", `${report.rooms}`],
      ["clients", `${report.clients}`],
      ["matches finished", `${report.matchesFinished} in ${report.seconds} s`],
      ["of them", `${report.ratedMatches} rated, ${report.botMatches} with a bot`],
      ["groups that came back", `${report.returns}`],
      ["inputs", `${report.inputs}`],
      ["late inputs", `${report.lateInputs}`],
      ["drops on purpose", `${report.drops}`],
      ["desyncs", `${report.desyncs} in ${report.checksums} checksums`],
      ["errors", listed(report.errors)],
      ["bytes a second to each", listed(report.bytesPerSecond)],
    ]),
    "",
    ...tableLines([
      ["milliseconds", "median", "p99", "worst"],
      times("join", report.joinMs),
      times("input to answer", report.answerMs),
      times("tick lateness", report.tickLatenessMs),
      times("the bots' own lag", report.ownLagMs),
    ]),
  ];
}

function adviceOn({ botsAreBottleneck, errors }: LoadReport): string[] {
  const advice: string[] = [];
  if (botsAreBottleneck) {
    advice.push(
      "The bots were the bottleneck, so these times are not the server's alone. " +
        "Give them more --processes or another machine, or lower --replicas.",
    );
  }
  if (Object.keys(errors).some((code) => code.startsWith("limit/"))) {
    advice.push("The server held the bots to its limits for one address. Its --operator-token lifts them.");
  }
  return advice;
}
