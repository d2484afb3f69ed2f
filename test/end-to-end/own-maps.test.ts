import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { autoplay, LixraceClient, type Match } from "../../client-sdk/sdk/index.js";
import { systemClock } from "../../server/index.js";
import { PROJECT_ROOT, runCli } from "../support/cli.js";
import { startTestServer, type TestServer, until } from "../support/server.js";

const maps = mkdtempSync(join(tmpdir(), "lixrace-maps-"));
const downloads = mkdtempSync(join(tmpdir(), "lixrace-downloads-"));
let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ maps, clock: systemClock(4), countdownTicks: 0 });
});
afterAll(async () => {
  await server.close();
  for (const folder of [maps, downloads]) rmSync(folder, { recursive: true });
});

describe.concurrent.each([
  { name: "first-steps", extension: ".txt", title: /^(\$ENGLISH ).*/m },
  { name: "overland-sprint", extension: ".yaml", title: /^(title: ).*/m },
])("a map of one's own, made from $name", ({ name, extension, title }) => {
  const bundled = readFileSync(join(PROJECT_ROOT, "maps", name + extension), "utf8");
  const titled = (text: string) => bundled.replace(title, `$1${text}`);

  async function playByBot(match: Match) {
    const { api } = new LixraceClient(server.url);
    const routes = await api.routes((await api.map(`lixrace/${name}`)).hash);
    autoplay(match, { level: "hard", routes, everyMs: 8 });
    match.ready();
    await match.until(() => match.phase === "running");
  }

  async function verifyReplay(url: string) {
    const answer = await fetch(url);
    const file = join(downloads, /filename="?([^";]+)/.exec(answer.headers.get("content-disposition")!)![1]);
    writeFileSync(file, Buffer.from(await answer.arrayBuffer()));
    const { status, stdout } = await runCli(["verify", file, "--json"]);
    return { status, ...JSON.parse(stdout) };
  }

  test("is played as it was when the match began, and its replay is confirmed after the file is gone", async () => {
    const client = new LixraceClient(server.url);
    const [file, id] = [join(maps, `my ${name}${extension}`), `local/my ${name}`];
    const offeredTitle = async () => (await client.api.maps({ q: id })).find((map) => map.id === id)?.title;
    writeFileSync(file, titled("First"));
    await until(async () => (await offeredTitle()) === "First", 50);
    const match = await client.create({ map: id, name: "#SIZE_X 1\n! 1 0 NUKE 0" });
    match.addBot("easy");
    await playByBot(match);

    writeFileSync(file, titled("Second"));
    await until(async () => (await offeredTitle()) === "Second", 50);
    const { matchId, finalTick, standings } = await match.finished();
    expect(match.state.map.title).toBe("First");
    match.rematch();
    await match.until(() => match.state.map.title === "Second");
    await match.leave();

    rmSync(file);
    await until(async () => (await offeredTitle()) === undefined, 50);
    expect((await client.api.matches()).matches).toContainEqual(expect.objectContaining({ matchId, standings }));
    const saved = ["red", "orange"].map((color) => standings.find((standing) => standing.color === color)?.points);
    expect(await verifyReplay(client.api.replayUrl(matchId))).toMatchObject({
      status: 0,
      final_tick: finalTick,
      saved,
    });
  });

  test("is uploaded, and a time trial on it is a record with its replay, unless it had a handicap", async () => {
    const [client, handicapped] = [new LixraceClient(server.url), new LixraceClient(server.url)];
    const file = Buffer.from(titled("Uploaded")).toString("base64");
    const { id, hash } = await client.api.uploadMap({ name: `mine${extension}`, file });
    const trials = [
      await client.create({ map: id, solo: true, name: "Ann" }),
      await handicapped.create({ map: id, solo: true, handicap: { score: "1/2" } }),
    ];
    const [{ matchId, solvedTick }, other] = await Promise.all(
      trials.map(async (trial) => {
        await playByBot(trial);
        await trial.until(() => trial.confirmed?.race.solvedTick !== undefined);
        void trial.nuke();
        return trial.finished().finally(() => trial.leave());
      }),
    );
    const records = await client.api.records({ map: hash });
    expect(other.solvedTick).toBeGreaterThan(0);
    expect(records).toMatchObject([{ player: (await client.identity()).id, name: "Ann", ticks: solvedTick, matchId }]);
    expect(await verifyReplay(client.api.baseUrl + records[0].replay)).toMatchObject({ status: 0, ok: true });
  });
});
