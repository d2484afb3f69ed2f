import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { AdminClient, LixraceClient } from "../../../client-sdk/sdk/index.js";
import { describeWithLibenet } from "../../client-sdk/gateway/libenet.js";
import { connectLix, lixFiles } from "../../client-sdk/gateway/play.js";
import { runCli, spawnCli } from "../../support/cli.js";
import { scratchFolders } from "../../support/map-files.js";
import { serveInProcess } from "../../support/served.js";
import { until } from "../../support/server.js";

const ADMIN_TOKEN = "the operator's token";
const folder = scratchFolders();
const lixDir = folder(lixFiles());

async function freeUdpPort() {
  const socket = createSocket("udp4");
  await once(socket.bind(0, "127.0.0.1"), "listening");
  const { port } = socket.address();
  await once(socket.close(), "close");
  return port;
}

describeWithLibenet("the gateway's commands", () => {
  test("serve --lix-port and gateway lead to one room, explain a wrong call, and say goodbye", async () => {
    const lixPort = await freeUdpPort();
    const flags = ["--data", folder(), "--lix", lixDir, "--admin-token", ADMIN_TOKEN, "--lix-port", `${lixPort}`];
    const server = await serveInProcess(flags);
    onTestFinished(async () => void (await server.kill()));
    await until(() => server.log.some(({ msg }) => msg === "listening for Lix"));
    expect(await new LixraceClient(server.url).api.info()).toMatchObject({ lixPort });

    const gateway = spawnCli(["gateway", "--url", server.url, "--port", "0"]);
    onTestFinished(() => void gateway.kill("SIGKILL"));
    const [line] = await once(createInterface({ input: gateway.stdout }), "line");
    const red = await connectLix(lixPort, lixDir, 1, "Red");
    const blue = await connectLix(JSON.parse(line).port, lixDir, 1, "Blue");
    await blue.joins(await red.opens());
    await until(() => red.person("Blue"));

    // The server trusts the gateway beside it with no token given.
    await new AdminClient(server.url, ADMIN_TOKEN).ban({ address: "127.0.0.2", kind: "ban", minutes: 1, reason: "x" });
    const banned = await connectLix(lixPort, lixDir, 1, "Banned", { link: { from: "127.0.0.2" } });
    await banned.asks("/private", /banned/i);

    const [taken, mistrusted] = await Promise.all([
      runCli(["gateway", "--url", server.url, "--port", `${lixPort}`]),
      runCli(["gateway", "--url", server.url, "--port", "0", "--gateway-token", "not the server's token"]),
    ]);
    expect(taken).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`UDP port ${lixPort} on 127.0.0.1 is in use`),
    });
    expect(mistrusted).toMatchObject({ status: 1, stderr: expect.stringContaining("gateway token") });

    gateway.kill("SIGTERM");
    expect(await once(gateway, "exit")).toEqual([0, null]);
    await until(() => !red.person("Blue"));
    expect(await server.kill("SIGINT")).toBe(0);
    for (const client of [red, blue]) {
      await client.hears(/The server is stopping/);
      await until(() => !client.isConnected());
    }
  });
});
