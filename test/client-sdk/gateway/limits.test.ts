import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "../../../client-sdk/gateway/gateway.js";
import { LixraceClient } from "../../../client-sdk/sdk/index.js";
import { scratchFolders } from "../../support/map-files.js";
import { startTestServer, until } from "../../support/server.js";
import { describeWithLibenet } from "./libenet.js";
import { connectLix, LANES, lixFiles, TOKEN } from "./play.js";

const lixDir = scratchFolders()(lixFiles());

async function start(settings = {}) {
  const server = await startTestServer({ lix: lixDir, gatewayToken: TOKEN, ...settings });
  const gateway = await startGateway({ url: server.url, port: 0, token: TOKEN });
  onTestFinished(async () => {
    await gateway.close();
    await server.close();
  });
  const lix = (name, from = "127.0.0.1") => connectLix(gateway.port, lixDir, 1, name, { link: { from } });
  return { lix, sdk: new LixraceClient(server.url, { anonymous: true }) };
}

describeWithLibenet("Lix's client", () => {
  test("is held to the limits of its own address, and not to the gateway's", async () => {
    const { lix } = await start({ limitLoopback: true, roomsPerAddress: 1, connectionsPerAddress: 2 });
    const [first, second, third] = await Promise.all(["A", "B", "C"].map((name) => lix(name, "127.0.0.2")));
    const other = await lix("Other", "127.0.0.3");
    const code = await first.opens();
    await second.asks("/private", /One address may have 1 rooms/);
    await second.joins(code);
    await third.asks(`/join ${code}`, /One address may have 2 connections/);
    expect(await other.opens()).not.toBe(code);
    expect(await other.joins(code)).toBe(code);
  });

  test("enters the room that it clicks, also after more rooms have come and gone than Lix has numbers", async () => {
    const { lix, sdk } = await start({ roomsMax: 1000 });
    const red = await lix("Red");
    const open = (name) => sdk.create({ name, map: LANES, simulate: false });
    const lasting = await open("Lasting");
    const entryOf = (name) => until(() => red.rooms?.find((entry) => entry.name === `${name}: Lanes`));
    const { room: lastingNumber } = await entryOf("Lasting");
    for (const wave of [1, 2]) {
      const passing = [];
      while (passing.length < 130) passing.push(await open(`Wave ${wave}`));
      await until(() => red.rooms.filter(({ name }) => name.startsWith(`Wave ${wave}`)).length === passing.length);
      await Promise.all(passing.map((match) => match.leave()));
      await until(() => red.rooms.length === 1);
    }
    const latest = await open("Latest");
    onTestFinished(() => Promise.all([lasting.leave(), latest.leave()]).then(() => {}));
    expect((await entryOf("Lasting")).room).toBe(lastingNumber);
    const { room } = await entryOf("Latest");
    expect(room).toBeLessThanOrEqual(254);
    red.enter(room);
    expect(await red.arrives()).toBe(latest.state.code);
  });
});
