// A process that owns two matches, and then stands still until the file `wake` appears in its data folder.
import { existsSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { Store } from "../../../server/store/store.js";
import { begin, input } from "./samples.js";

const [dataDir, databaseUrl] = process.argv.slice(2);
const say = (value: unknown) => writeSync(1, `${JSON.stringify(value)}\n`);

const store = await Store.open({ dataDir, databaseUrl, logger: pino({ level: "silent" }) });
const logs = ["a", "b"].map((matchId) => begin(store, { matchId }).log);
for (const log of logs) log.append(input(1));
while (!logs.every((log) => log.durableInputs === 1)) await sleep(10);
say("durable");

const giveUpAt = Date.now() + 100_000;
while (!existsSync(join(dataDir, "wake")) && Date.now() < giveUpAt) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
}
say(logs.map((log) => Boolean(log.fault)));

for (const log of logs) log.append(input(2));
const claimedOwn = (await store.claimOrphans()).length;
while (!logs.every((log) => log.lost || (log.durableInputs === 2 && !log.fault))) await sleep(10);
say({ claimedOwn, lost: ["a", "b"].filter((_, index) => logs[index].lost) });
await store.close();
