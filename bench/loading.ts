// What it costs to get from a map's files to play, beside the release. Both sides are whole `lixrace` processes.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import type { LixraceClient, MapEntry } from "../client-sdk/sdk/index.js";
import { isLixId } from "../server/maps/map-files.js";
import { packagePath } from "../server/paths.js";
import type { LixMapContent } from "../shared/lix/index.js";
import type { Benchmark, BenchSetup, Harness } from "./harness.js";
import { ratioAtMost, valueAtMost } from "./row.js";

const VERIFY_TRIES = 3;
const FIRST_ROOM_TRIES = 3;
const MAPS = 50;
const COMMAND = "dist/server/cli/main.js";
const SDK = "dist/client-sdk/sdk/index.js";
/** Loaded into a process, it writes what the whole of it has used to descriptor 3. */
const USAGE_REPORTER = `import { writeSync } from "node:fs"; import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** The checkouts whose builds are compared: this one, and the release. */
function sidesOf({ release = "" }: BenchSetup): string[] {
  return [packagePath("."), release];
}

function start(harness: Harness, args: readonly string[]): ChildProcess {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore", "pipe"] });
  const closed = once(child, "close");
  const kill = (): boolean => child.kill("SIGKILL");
  // An interrupted run ends without its clean-ups.
  process.on("exit", kill);
  harness.afterward(() => {
    process.off("exit", kill);
    return kill() && closed;
  });
  return child;
}

async function runVerify(
  harness: Harness,
  side: string,
  paths: readonly string[],
): Promise<{ seconds: number; megabytes: number; output: string }> {
  const reporter = ["--import", `data:text/javascript,${encodeURIComponent(USAGE_REPORTER)}`];
  const child = start(harness, [...reporter, join(side, COMMAND), "verify", ...paths, "--lix", `${harness.setup.lix}`]);
  const [output, usage] = await Promise.all([1, 3].map((descriptor) => text(child.stdio[descriptor] as Readable)));
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(usage);
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6, output };
}

export const verify: Benchmark = {
  name: "verify",
  lacks: ({ lix, release, conformance }) =>
    lix && release && conformance && existsSync(join(conformance, "proofs"))
      ? undefined
      : "--lix, --release and the proofs",
  async measure(harness) {
    const proofs = join(`${harness.setup.conformance}`, "proofs");
    const replays = readdirSync(proofs, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".txt"));
    const paths = harness.size([proofs], [join(proofs, replays[0])]);
    const [ours, theirs]: Awaited<ReturnType<typeof runVerify>>[][] = [[], []];
    const [ourSide, theirSide] = sidesOf(harness.setup);
    while (ours.length < harness.size(VERIFY_TRIES, 1)) {
      ours.push(await runVerify(harness, ourSide, paths));
      theirs.push(await runVerify(harness, theirSide, paths));
    }
    const [value, baseline] = [ours, theirs].map((runs) => Math.min(...runs.map(({ seconds }) => seconds)));
    const [peak, theirPeak] = [ours, theirs].map((runs) => Math.max(...runs.map(({ megabytes }) => megabytes)));
    const note = `baseline: the release; ${ours[0].output.trimEnd().split("\n").at(-1)}`;
    const fault = ours[0].output === theirs[0].output ? undefined : "the release prints other verdicts";
    return [
      { name: "verify", value, baseline, unit: "s of CPU", target: ratioAtMost(0.45), note, fault },
      { name: "verify/memory", value: peak, baseline: theirPeak, unit: "MB", target: valueAtMost(200), note },
    ];
  },
};

/** Gives a client of that side's own SDK, once the maps are indexed, whose cost is no part of the figure. */
async function serve(harness: Harness, side: string): Promise<LixraceClient> {
  const sdk: { LixraceClient: typeof LixraceClient } = await import(pathToFileURL(join(side, SDK)).href);
  const settings = ["--port", "0", "--data", harness.folder(), "--lix", `${harness.setup.lix}`];
  const child = start(harness, [join(side, COMMAND), "serve", ...settings, "--busy-lateness-ms", "0"]);
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout as Readable)
      .on("line", (line) => line.includes('"msg":"listening"') && resolve(JSON.parse(line).url))
      .on("close", () => reject(new Error(`the server of ${side} did not start`)));
  });
  const client = new sdk.LixraceClient(url, { anonymous: true });
  await client.api.maps();
  return client;
}

/** Fetches what the page does before it draws: the rules' bytes, `map.json` and the pictures but the steel mask. */
async function msUntilDrawable(client: LixraceClient, map: string): Promise<number> {
  const began = performance.now();
  const match = await client.create({ map, simulate: false });
  const { hash } = match.state.map;
  const fetchFile = async (name: string): Promise<Buffer> => {
    const response = await fetch(client.api.contentUrl(hash, name));
    if (!response.ok) throw new Error(`${name} of ${map} got status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  };
  const fetchPictures = async (): Promise<unknown> => {
    const { land, gadgets }: LixMapContent = JSON.parse(`${await fetchFile("map.json")}`);
    const names = new Set([land, ...gadgets.map(({ sheet }) => sheet.file)]);
    return Promise.all([...names].map(fetchFile));
  };
  try {
    await Promise.all([fetchFile("pack"), fetchPictures()]);
    return performance.now() - began;
  } finally {
    await match.leave();
  }
}

/** Spread evenly over the ids, with the largest map at the end. */
function pickMaps(entries: readonly MapEntry[], count: number, largest: string): string[] {
  const ids = entries.map(({ id }) => id).filter((id) => isLixId(id) && id !== largest);
  ids.sort();
  return [...Array.from({ length: count - 1 }, (_, at) => ids[Math.floor((at * ids.length) / (count - 1))]), largest];
}

export const firstRoom: Benchmark = {
  name: "first-room",
  lacks: ({ lixInUse, release }) => (lixInUse && release ? undefined : "--lix and --release"),
  async measure(harness) {
    const count = harness.size(MAPS, 2);
    const least = [0, 1].map(() => Array.from({ length: count }, () => Number.POSITIVE_INFINITY));
    for (let attempt = 0; attempt < harness.size(FIRST_ROOM_TRIES, 1); attempt++) {
      const clients = await Promise.all(sidesOf(harness.setup).map((side) => serve(harness, side)));
      const maps = pickMaps(await clients[0].api.maps(), count, harness.setup.largestMap);
      // A server's very first room mostly measures how its code is loaded.
      for (const client of clients) await msUntilDrawable(client, "lixrace/first-steps");
      for (const [at, map] of maps.entries()) {
        for (const [side, client] of clients.entries()) {
          least[side][at] = Math.min(least[side][at], await msUntilDrawable(client, map));
        }
      }
      await harness.clear();
      harness.setup.say(`first-room: try ${attempt + 1} is done`);
    }
    const [ours, theirs] = least.map((times) => times.toSorted((a, b) => a - b));
    const note = `baseline: the release, on ${count} of Lix's maps with the largest among them`;
    const row = { unit: "ms", target: ratioAtMost(0.5), note };
    return [
      { name: "first-room", value: ours[count >> 1], baseline: theirs[count >> 1], ...row },
      { name: "first-room/worst", value: ours[count - 1], baseline: theirs[count - 1], ...row },
    ];
  },
};
