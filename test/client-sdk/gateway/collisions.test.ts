import { cpSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "../../../client-sdk/gateway/gateway.js";
import { LixraceClient } from "../../../client-sdk/sdk/index.js";
import { ManualClock } from "../../../server/index.js";
import { scratchFolders } from "../../support/map-files.js";
import { startTestServer, until } from "../../support/server.js";
import { describeWithLibenet } from "./libenet.js";
import { connectLix, lixFiles, steadyClock } from "./play.js";

const SPEED = 6;
const folder = scratchFolders();
const lixDir = folder(lixFiles());

describeWithLibenet("Lix's client", () => {
  test("gets no early nuke in a time trial (SG3), and not again one that it has applied itself (NET61)", async () => {
    const clock = new ManualClock();
    const server = await startTestServer({ lix: lixDir, clock, countdownTicks: 0 });
    const gateway = await startGateway({ url: server.url, port: 0 });
    onTestFinished(async () => {
      await gateway.close();
      await server.close();
    });
    const sdk = new LixraceClient(server.url, { anonymous: true });
    const red = await connectLix(gateway.port, lixDir, SPEED, "Red");
    /** Moves the clock one tick at a time until the match runs, and leaves it there. */
    async function start(code: string) {
      const watcher = await sdk.join(code, { spectator: true, simulate: false });
      onTestFinished(() => watcher.leave());
      const starting = red.starts();
      await watcher.until(() => watcher.phase !== "lobby");
      clock.advance(1);
      return { watcher, game: await starting };
    }

    red.say("/trial lanes");
    const trial = await start(await red.arrives());
    await until(() => red.own !== 0);
    red.click({ type: "nuke" }, 50);
    await red.hears(/no nuke before tick 61/);
    expect(trial.game.inputs).toEqual([]);

    red.leaveGame();
    red.say("/private");
    const code = await red.arrives();
    const bea = await sdk.join(code, { color: "blue", simulate: false });
    onTestFinished(() => bea.leave());
    bea.ready();
    const { watcher, game } = await start(code);
    await until(() => red.own !== 0);
    const accepted = new Promise((resolve) => watcher.on("input", resolve));
    // As if the spare number were still on its way.
    const spare = red.own;
    red.own = 0;
    red.click({ type: "nuke" }, 5);
    red.own = spare;
    await accepted;
    await bea.act({ type: "nuke" }, 6);
    await until(() => {
      clock.advance(5);
      return watcher.result;
    });
    const { inputs } = await red.finishes(game, sdk);
    expect(inputs.map(({ tick }) => tick)).toEqual([5, 6]);
    expect(red.chat.join()).not.toContain("did not count");
  });

  test("is told of a long pause and of a lost input after a restart, and each time finds back into the match", async () => {
    const [data, earlierData] = [folder(), folder()];
    const settings = { lix: lixDir, clock: steadyClock(SPEED), countdownTicks: 15, secret: "the same each time" };
    let server = await startTestServer({ ...settings, data });
    const { url, port } = server;
    const gateway = await startGateway({ url, port: 0 });
    onTestFinished(async () => {
      await gateway.close();
      await server.close();
    });
    const red = await connectLix(gateway.port, lixDir, SPEED, "Red");
    const sdk = new LixraceClient(url, { anonymous: true });
    const code = await red.opens();
    const [bea, cal] = await Promise.all(["Bea", "Cal"].map((name) => sdk.join(code, { name, color: "blue" })));
    onTestFinished(() => bea.leave());
    for (const match of [bea, cal]) await match.request("ready", { ready: true });
    await red.starts();
    await red.assigns("builder", 0);
    await until(() => red.game.inputs.length === 1 && bea.state.tick > red.game.inputs[0].tick);

    await server.close();
    cpSync(data, earlierData, { recursive: true });
    await red.hears(/The server is gone/);
    await red.hears(/Lix cannot pause/);
    await sleep(5000);
    server = await startTestServer({ ...settings, data, port });
    await red.hears(/your game is ahead of it.*Esc and press Ready/);
    red.leaveGame();
    const second = await red.starts();
    await until(() => second.inputs.length === 1);

    // Cal's client would give its input again, so it goes.
    await cal.until(() => cal.phase === "running" && cal.connection === "connected");
    await cal.assign(0, "digger");
    await until(() => second.inputs.length === 2);
    await server.close();
    await cal.leave();
    server = await startTestServer({ ...settings, data: earlierData, port });
    await red.hears(/an input that did not count/);
    await bea.until(() => bea.phase === "running" && bea.connection === "connected");
    await bea.assign(1, "climber");
    red.leaveGame();
    const third = await red.starts();
    red.say("/end");
    const { inputs } = await red.finishes(third, sdk);
    expect(inputs.flatMap(({ action }) => action.skill ?? [])).toEqual(["builder", "climber"]);
  });
});
