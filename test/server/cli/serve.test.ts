import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import type { MapEntry } from "../../../shared/protocol/http.js";
import { runCli } from "../../support/cli.js";
import { describeWithReference, LIX_DIR } from "../../support/reference.js";
import { serveInProcess } from "../../support/served.js";
import { plainClient, until } from "../../support/server.js";

const data = mkdtempSync(join(tmpdir(), "lixrace-test-"));
afterAll(() => rmSync(data, { recursive: true, force: true }));

test("each wrong setting is named, by its flag and its variable, and no secret is shown", async () => {
  const env = { LIXRACE_SECRET: "hunter2", LIXRACE_TRUST_PROXY: "the proxy" };
  const { status, stderr } = await runCli(["serve", "--port", "80a", "--public-url", "example.org"], { env });
  expect(status).toBe(2);
  for (const named of ["--port (LIXRACE_PORT)", "--public-url", "LIXRACE_SECRET", "LIXRACE_TRUST_PROXY"]) {
    expect(stderr).toContain(named);
  }
  expect(stderr).not.toContain("hunter2");
});

test("a port in use is named", async () => {
  const first = await serveInProcess(["--data", data]);
  onTestFinished(() => void first.kill());
  const { port } = new URL(first.url);
  const second = await runCli(["serve", "--port", port, "--data", join(data, "second")]);
  expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining(`port ${port} on 127.0.0.1 is in use`) });
  expect(await first.kill("SIGTERM")).toBe(0);
});

test.each([
  { map: "lixrace/six-ways", shows: /^5 +\w+ +2 +1$/m },
  { map: "lixrace/overland-sprint", shows: /^1 +\w+ +\d/m },
])("the demo races bots on $map, and shows the seating, scores, overtime and winner", async ({ map, shows }) => {
  const { status, stdout } = await runCli(["demo", "--map", map, "--speed", "6"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(shows);
  expect(stdout).toMatch(/overtime idle[\s\S]*overtime over[\s\S]*\nWinner/);
});

test("the demo names an unknown map", async () => {
  const { status, stderr } = await runCli(["demo", "--map", "nowhere"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("nowhere")]);
});

describeWithReference("serve with Lix's folder", () => {
  test("runs a match on each of the 18 race maps, with 2 and with 8 colors", async () => {
    const server = await serveInProcess(["--lix", LIX_DIR, "--data", data, "--countdown-ticks", "0"]);
    onTestFinished(() => void server.kill());
    const all: MapEntry[] = await (await fetch(`${server.url}/api/maps`)).json();
    const races = all.filter(({ id }) => id.startsWith("network/races/"));
    expect([all.filter(({ id }) => !id.startsWith("lixrace/")).length, races.length]).toEqual([1864, 18]);

    const play = async ({ id }: MapEntry, colors: number) => {
      const { room, got, token } = await plainClient(server.url, "create", "match", { map: id });
      for (let bots = 1; bots < colors; bots++) room.send("addBot", {});
      room.send("ready", { ready: true });
      await until(() => room.state.teams.get("red")?.out > 0, 50);
      room.send("end", {});
      const [result] = await until(() => got("result").length > 0 && got("result"), 50);
      expect(result.standings).toHaveLength(colors);
      expect(server.log).toContainEqual(expect.objectContaining({ matchId: result.matchId, phase: "running" }));
      expect(JSON.stringify(server.log)).not.toContain(token);
      await room.leave();
    };
    await Promise.all(races.flatMap((map) => [play(map, 2), play(map, 8)]));
  });
});
